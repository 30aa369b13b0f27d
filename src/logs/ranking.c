#include "logs/ranking.h"

#include <math.h>

/* A template with this Susp is as common in passing logs as in failed ones. */
#define NEUTRAL_SUSP 0.5

static double line_susp(const LogRanking *ranking, LineId line)
{
    return log_set_susp(ranking->set, log_set_template(ranking->set, line));
}

bool log_ranking_is_rank_one(const LogRanking *ranking, LineId line)
{
    return log_set_template(ranking->set, line) != ID_NONE &&
           line_susp(ranking, line) >= ranking->top_susp;
}

static void add_line(LogRanking *ranking, LineId line, double score)
{
    RankedLine ranked = { line, (float)score };
    g_array_append_val(ranking->lines, ranked);
}

static int by_position(const void *left, const void *right)
{
    const RankedSegment *a = left, *b = right;
    return COMPARE(a->best, b->best);
}

static int by_context(const void *left, const void *right)
{
    const RankedSegment *a = left, *b = right;
    int order = COMPARE(b->segment->context, a->segment->context);
    return order ? order : by_position(left, right);
}

/* Lists the segments that hold a rank-1 line, in the order of @compare. */
static void rank_segments(LogRanking *ranking, GCompareFunc compare)
{
    const Segments *segments = ranking->segments;
    for (unsigned i = 0; i < segments->all->len; i++) {
        const Segment *segment = &g_array_index(segments->all, Segment, i);
        const LineId *lines = segment_lines(segments, segment);
        for (uint32_t at = 0; at < segment->length; at++) {
            if (log_ranking_is_rank_one(ranking, lines[at])) {
                RankedSegment ranked = { segment, lines[at] };
                g_array_append_val(ranking->ranked_segments, ranked);
                break;
            }
        }
    }
    g_array_sort(ranking->ranked_segments, compare);
}

/* Adds, in the order of the logs, the lines that are or are not of rank 1. */
static void add_lines_in_time(LogRanking *ranking, bool rank_one, double score_offset)
{
    const LogSet *set = ranking->set;
    for (unsigned i = 0; i < set->logs->len; i++) {
        const Log *log = set->logs->pdata[i];
        for (LineId line = log->first; log->failed && line < log->first + log->line_count; line++)
            if (log_set_template(set, line) != ID_NONE &&
                log_ranking_is_rank_one(ranking, line) == rank_one)
                add_line(ranking, line, rank_one * line_susp(ranking, line) + score_offset);
    }
}

static void rank_by_time(LogRanking *ranking)
{
    rank_segments(ranking, by_position);
    add_lines_in_time(ranking, true, 0);
}

static void rank_by_context(LogRanking *ranking)
{
    rank_segments(ranking, by_context);
    for (unsigned i = 0; i < ranking->ranked_segments->len; i++) {
        const Segment *segment = g_array_index(ranking->ranked_segments, RankedSegment, i).segment;
        const LineId *lines = segment_lines(ranking->segments, segment);
        for (uint32_t at = 0; at < segment->length; at++)
            if (log_ranking_is_rank_one(ranking, lines[at]))
                add_line(ranking, lines[at], segment->context);
    }
}

static void rank_by_cause(LogRanking *ranking)
{
    rank_by_context(ranking);
    add_lines_in_time(ranking, false, -1);
}

static const LogOrder orders[] = {
    { "cause", "the context order, then every other line", rank_by_cause },
    { "context", "rank-1 lines, those amid the most familiar lines first", rank_by_context },
    { "time", "rank-1 lines, in the order that they were logged", rank_by_time },
};

const LogOrder *log_order_at(size_t index)
{
    return index < G_N_ELEMENTS(orders) ? &orders[index] : NULL;
}

const LogOrder *log_order_find(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(orders); i++)
        if (g_str_equal(orders[i].name, name))
            return &orders[i];
    return NULL;
}

static double top_susp(const LogSet *set)
{
    double top = 0;
    for (uint32_t template = 0; template <drain_count(set->drain); template ++)
        top = fmax(top, log_set_susp(set, template));
    return top > NEUTRAL_SUSP ? top : HUGE_VAL;
}

LogRanking *log_ranking_new(LogSet *set, const LogOrder *order, Job *job, GError **error)
{
    g_autoptr(LogRanking) ranking = g_new(LogRanking, 1);
    *ranking = (LogRanking){
        .set = set,
        .segments = segments_cut(set, job, error),
        .order = order,
        .top_susp = top_susp(set),
        .lines = g_array_new(false, false, sizeof(RankedLine)),
        .ranked_segments = g_array_new(false, false, sizeof(RankedSegment)),
    };
    if (!ranking->segments)
        return NULL;

    order->rank(ranking);
    return g_steal_pointer(&ranking);
}

void log_ranking_free(LogRanking *ranking)
{
    g_array_unref(ranking->lines);
    g_array_unref(ranking->ranked_segments);
    g_clear_pointer(&ranking->segments, segments_free);
    log_set_free(ranking->set);
    g_free(ranking);
}

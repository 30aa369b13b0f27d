#include "logs/ranking.h"

#include <math.h>

/* A template with this Susp is as common in passing logs as in failed ones. */
#define NEUTRAL_SUSP 0.5

/* Scores are sorted as whole hundredths, by counting, so that the time stays linear. */
#define STEPS_PER_POINT 100
#define SCORE_STEPS (2 * CAUSE_SCORE_LIMIT * STEPS_PER_POINT)

static double line_susp(const LogRanking *ranking, LineId line)
{
    return log_set_susp(ranking->set, log_set_template(ranking->set, line));
}

bool log_ranking_stands_out(const LogRanking *ranking, LineId line)
{
    if (!log_set_is_event(ranking->set, line))
        return false;
    return ranking->order->is_scored ? cause_stands_out(ranking->scores, line)
                                     : line_susp(ranking, line) >= ranking->top_susp;
}

GArray *log_ranking_explain(const LogRanking *ranking, LineId line)
{
    GArray *terms = g_array_new(false, false, sizeof(CauseTerm));
    if (ranking->order->is_scored && log_set_template(ranking->set, line) != ID_NONE)
        cause_score(ranking->scores, line, terms);
    return terms;
}

static void add_line(LogRanking *ranking, LineId line, double score)
{
    g_array_append_vals(ranking->lines, &((RankedLine){ line, (float)score }), 1);
}

/* A segment ranks as its best line. */
static void rank_segments(LogRanking *ranking)
{
    const Segments *segments = ranking->segments;
    g_autofree bool *is_listed = g_new0(bool, segments->all->len + 1);
    for (unsigned i = 0; i < ranking->lines->len; i++) {
        RankedLine line = g_array_index(ranking->lines, RankedLine, i);
        if (!log_ranking_stands_out(ranking, line.line))
            continue;

        const Segment *segment = segments_holding(segments, line.line);
        bool *listed = &is_listed[segment - &g_array_index(segments->all, Segment, 0)];
        if (!*listed)
            g_array_append_vals(ranking->ranked_segments, &((RankedSegment){ segment, line }), 1);
        *listed = true;
    }
}

static void rank_by_time(LogRanking *ranking)
{
    const GArray *timeline = ranking->set->timeline;
    for (unsigned i = 0; i < timeline->len; i++) {
        LineId line = g_array_index(timeline, LineId, i);
        if (log_ranking_stands_out(ranking, line))
            add_line(ranking, line, line_susp(ranking, line));
    }
    rank_segments(ranking);
}

static int by_context(const void *left, const void *right)
{
    const RankedSegment *a = left, *b = right;
    return COMPARE(b->segment->context, a->segment->context);
}

static void rank_by_context(LogRanking *ranking)
{
    rank_by_time(ranking);
    g_array_sort(ranking->ranked_segments, by_context);
    g_array_set_size(ranking->lines, 0);
    for (unsigned i = 0; i < ranking->ranked_segments->len; i++) {
        RankedSegment *ranked = &g_array_index(ranking->ranked_segments, RankedSegment, i);
        const LineId *lines = segment_lines(ranking->segments, ranked->segment);
        ranked->best.score = (float)ranked->segment->context;
        for (uint32_t at = 0; at < ranked->segment->length; at++)
            if (log_ranking_stands_out(ranking, lines[at]))
                add_line(ranking, lines[at], ranked->segment->context);
    }
}

/* Equal scores stay in the order of time, since the first of a burst matters. */
static void rank_by_cause(LogRanking *ranking)
{
    const GArray *timeline = ranking->set->timeline;
    ranking->scores = cause_scores_new(ranking->set, ranking->segments);
    g_autofree uint16_t *steps = g_new(uint16_t, timeline->len + 1); /* below the highest score */
    g_autofree unsigned *starts = g_new0(unsigned, SCORE_STEPS + 1);
    for (unsigned i = 0; i < timeline->len; i++) {
        double score = cause_score(ranking->scores, g_array_index(timeline, LineId, i), NULL);
        steps[i] = (uint16_t)lround((CAUSE_SCORE_LIMIT - score) * STEPS_PER_POINT);
        g_assert(steps[i] < SCORE_STEPS);
        starts[steps[i] + 1]++;
    }
    for (unsigned step = 1; step < SCORE_STEPS; step++)
        starts[step] += starts[step - 1];

    g_array_set_size(ranking->lines, timeline->len);
    for (unsigned i = 0; i < timeline->len; i++)
        g_array_index(ranking->lines, RankedLine, starts[steps[i]]++) =
            (RankedLine){ g_array_index(timeline, LineId, i),
                          (float)(CAUSE_SCORE_LIMIT - (double)steps[i] / STEPS_PER_POINT) };
    rank_segments(ranking);
}

static const LogOrder orders[] = {
    { "cause", "every line, the likeliest cause first", rank_by_cause, true },
    { "context", "the most suspect lines, first those surrounded by normal ones", rank_by_context },
    { "time", "the most suspect lines, in the order that they were logged", rank_by_time },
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

const LogOrder *log_order_after(const LogOrder *order)
{
    return &orders[(size_t)(order - orders + 1) % G_N_ELEMENTS(orders)];
}

static double top_susp(const LogSet *set)
{
    double top = 0;
    for (unsigned i = 0; i < set->timeline->len && top < 1; i++) {
        LineId line = g_array_index(set->timeline, LineId, i);
        if (log_set_is_event(set, line))
            top = fmax(top, log_set_susp(set, log_set_template(set, line)));
    }
    return top > NEUTRAL_SUSP ? top : HUGE_VAL;
}

LogRanking *log_ranking_new(LogSet *set, const LogOrder *order, Job *job, GError **error)
{
    g_autoptr(LogRanking) ranking = g_atomic_rc_box_new(LogRanking);
    *ranking = (LogRanking){
        .set = set,
        .segments = segments_cut(set, order->is_scored, job, error),
        .order = order,
        .top_susp = top_susp(set),
        .lines = g_array_new(false, false, sizeof(RankedLine)),
        .ranked_segments = g_array_new(false, false, sizeof(RankedSegment)),
    };
    if (!ranking->segments || !job_step(job, "Ranking lines:", set->timeline->len, 0, error))
        return NULL;

    order->rank(ranking);
    if (!job_step(job, "Comparing with a passing run", 0, 0, error))
        return NULL;
    ranking->alignment = set->passed ? alignment_new(set) : NULL;
    ranking->missing = set->passed ? alignment_find_missing(ranking->alignment)
                                   : g_array_new(false, false, sizeof(Missing));
    return g_steal_pointer(&ranking);
}

static void log_ranking_clear(void *data)
{
    LogRanking *ranking = data;
    g_clear_pointer(&ranking->missing, g_array_unref);
    g_clear_pointer(&ranking->alignment, alignment_free);
    g_array_unref(ranking->lines);
    g_array_unref(ranking->ranked_segments);
    g_clear_pointer(&ranking->scores, cause_scores_free);
    g_clear_pointer(&ranking->segments, segments_free);
    log_set_free(ranking->set);
}

void log_ranking_free(LogRanking *ranking)
{
    g_atomic_rc_box_release_full(ranking, log_ranking_clear);
}

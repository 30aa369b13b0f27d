#include "logs/segments.h"

#include "logs/voting_experts.h"

/*
 * Appends each thread of @log as a sequence of @symbols, and its lines in that order to @lines,
 * which may be NULL. This is a counting sort, which keeps each thread in order.
 */
static void add_sequences(const LogSet *set, const Log *log, GArray *symbols, GArray *lines)
{
    typedef struct {
        uint32_t events, next_symbol, next_line;
    } Thread;

    g_autoptr(GArray) threads = g_array_new(false, true, sizeof(Thread));
    for (LineId line = log->first; line < log->end; line++) {
        unsigned number = log_set_facts(set, line)->thread;
        if (number >= threads->len)
            g_array_set_size(threads, number + 1);
        g_array_index(threads, Thread, number).events += log_set_is_event(set, line);
    }

    for (unsigned i = 0; i < threads->len; i++) {
        Thread *thread = &g_array_index(threads, Thread, i);
        if (!thread->events)
            continue;
        thread->next_symbol = symbols->len;
        g_array_set_size(symbols, symbols->len + thread->events + 1);
        g_array_index(symbols, uint32_t, symbols->len - 1) = SEQUENCE_END;
        if (lines) {
            thread->next_line = lines->len;
            g_array_set_size(lines, lines->len + thread->events);
        }
    }

    for (LineId line = log->first; line < log->end; line++) {
        if (!log_set_is_event(set, line))
            continue;
        Thread *thread = &g_array_index(threads, Thread, log_set_facts(set, line)->thread);
        g_array_index(symbols, uint32_t, thread->next_symbol++) = log_set_template(set, line) + 1;
        if (lines)
            g_array_index(lines, LineId, thread->next_line++) = line;
    }
}

double context_ranking(const LogSet *set, const LineId *lines, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += log_set_susp(set, log_set_template(set, lines[i]));
    return 1 - sum / (double)count;
}

static void add_segment(Segments *segments, const LogSet *set, Segment segment)
{
    const LineId *lines = segment_lines(segments, &segment);
    segment.context = context_ranking(set, lines, segment.length);
    g_array_append_val(segments->all, segment);
    for (uint32_t i = 0; i < segment.length; i++)
        segments->holders[lines[i] - segments->first] = segments->all->len;
}

static bool is_within_crash(const Segments *segments, const LogSet *set, uint32_t next)
{
    return next < segments->lines->len &&
           (log_set_facts(set, g_array_index(segments->lines, LineId, next))->cues & CUE_IN_CRASH);
}

Segments *segments_cut(const LogSet *set, bool keeps_crashes_whole, Job *job, GError **error)
{
    g_autoptr(Segments) segments = g_new0(Segments, 1);
    segments->lines = g_array_new(false, false, sizeof(LineId));
    segments->all = g_array_new(false, false, sizeof(Segment));

    /* The failed logs go first, so that their symbols and their lines run side by side. */
    g_autoptr(GArray) symbols = g_array_new(false, false, sizeof(uint32_t));
    for (int failed = 1; failed >= 0; failed--) {
        for (unsigned i = 0; i < set->logs->len; i++) {
            const Log *log = set->logs->pdata[i];
            if (log->failed == failed)
                add_sequences(set, log, symbols, failed ? segments->lines : NULL);
        }
    }

    const uint32_t *symbol = (const uint32_t *)(const void *)symbols->data;
    g_autofree bool *ends =
        voting_experts(symbol, symbols->len, drain_count(set->drain) + 1, job, error);
    if (!ends)
        return NULL;

    segments->first = set->first_failed;
    segments->holders = g_new0(uint32_t, set->facts->len - set->first_failed + 1);
    Segment segment = { 0 };
    for (size_t place = 0; segment.start < segments->lines->len; place++) {
        segment.length += symbol[place] != SEQUENCE_END;
        uint32_t next = segment.start + segment.length;
        if (ends[place] && !(keeps_crashes_whole && is_within_crash(segments, set, next))) {
            add_segment(segments, set, segment);
            segment = (Segment){ .start = next };
        }
    }
    return g_steal_pointer(&segments);
}

void segments_free(Segments *segments)
{
    g_array_unref(segments->lines);
    g_array_unref(segments->all);
    g_free(segments->holders);
    g_free(segments);
}

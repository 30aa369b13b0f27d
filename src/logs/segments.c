#include "logs/segments.h"

#include "logs/voting_experts.h"

static int by_thread(const void *left, const void *right, void *set)
{
    return COMPARE(log_set_facts(set, *(const LineId *)left)->thread,
                   log_set_facts(set, *(const LineId *)right)->thread);
}

/* Appends each thread of @log as a sequence of @symbols, and returns the lines in that order. */
static GArray *add_sequences(const LogSet *set, const Log *log, GArray *symbols)
{
    GArray *lines = g_array_sized_new(false, false, sizeof(LineId), log->end - log->first);
    bool has_threads = false;
    for (LineId line = log->first; line < log->end; line++) {
        if (log_set_is_event(set, line)) {
            g_array_append_val(lines, line);
            has_threads |= by_thread(&line, lines->data, (LogSet *)set) != 0;
        }
    }
    if (has_threads)
        g_array_sort_with_data(lines, by_thread, (LogSet *)set);

    const uint32_t end = SEQUENCE_END;
    for (unsigned i = 0; i < lines->len; i++) {
        const LineId *line = &g_array_index(lines, LineId, i);
        uint32_t symbol = log_set_template(set, *line) + 1;
        g_array_append_val(symbols, symbol);
        if (i + 1 == lines->len || by_thread(line, line + 1, (LogSet *)set) != 0)
            g_array_append_val(symbols, end);
    }
    return lines;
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
            if (log->failed != failed)
                continue;
            g_autoptr(GArray) lines = add_sequences(set, log, symbols);
            if (failed)
                g_array_append_vals(segments->lines, lines->data, lines->len);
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

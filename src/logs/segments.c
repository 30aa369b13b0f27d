#include "logs/segments.h"

#include "logs/voting_experts.h"

static int by_thread(const void *left, const void *right, void *data)
{
    const uint32_t *threads = data;
    return COMPARE(threads[*(const LineId *)left], threads[*(const LineId *)right]);
}

/* Appends each thread of @log as a sequence of @symbols, and returns the lines in that order. */
static GArray *add_sequences(const LogSet *set, const Log *log, GArray *symbols)
{
    uint32_t *threads = &g_array_index(set->threads, uint32_t, 0);
    GArray *lines = g_array_sized_new(false, false, sizeof(LineId), log->line_count);
    bool has_threads = false;
    for (LineId line = log->first; line < log->first + log->line_count; line++) {
        has_threads |= threads[line] != 0;
        if (log_set_template(set, line) != ID_NONE)
            g_array_append_val(lines, line);
    }
    if (has_threads)
        g_array_sort_with_data(lines, by_thread, threads);

    const uint32_t end = SEQUENCE_END;
    for (unsigned i = 0; i < lines->len; i++) {
        const LineId *line = &g_array_index(lines, LineId, i);
        uint32_t symbol = log_set_template(set, *line) + 1;
        g_array_append_val(symbols, symbol);
        if (i + 1 == lines->len || threads[line[1]] != threads[line[0]])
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

Segments *segments_cut(const LogSet *set, Job *job, GError **error)
{
    g_autoptr(Segments) segments = g_new(Segments, 1);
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

    const uint32_t *symbol = &g_array_index(symbols, uint32_t, 0);
    g_autofree bool *ends =
        voting_experts(symbol, symbols->len, drain_count(set->drain) + 1, job, error);
    if (!ends)
        return NULL;

    Segment segment = { 0 };
    for (size_t place = 0; segment.start < segments->lines->len; place++) {
        segment.length += symbol[place] != SEQUENCE_END;
        if (ends[place]) {
            segment.context =
                context_ranking(set, segment_lines(segments, &segment), segment.length);
            g_array_append_val(segments->all, segment);
            segment = (Segment){ .start = segment.start + segment.length };
        }
    }
    return g_steal_pointer(&segments);
}

void segments_free(Segments *segments)
{
    g_array_unref(segments->lines);
    g_array_unref(segments->all);
    g_free(segments);
}

#include "ui/panes/log_rows.h"

#define SLICE_US 30000

void log_rows_show_all(LogRows *rows)
{
    g_clear_pointer(&rows->list, g_array_unref);
    g_clear_pointer(&rows->filter, log_filter_free);
    rows->covered = 0;
}

static void start_list(LogRows *rows)
{
    log_rows_show_all(rows);
    rows->list = g_array_new(false, false, sizeof(LogRow));
}

static void add_row(LogRows *rows, uint32_t line, uint32_t hidden)
{
    g_array_append_vals(rows->list, &((LogRow){ line, hidden }), 1);
}

/* Folds what lies before @first, and shows up to @end. A fold of one line would save nothing. */
static void show_range(LogRows *rows, uint32_t first, uint32_t end)
{
    if (first > rows->covered + 1) {
        add_row(rows, rows->covered, first - rows->covered);
        rows->covered = first;
    }
    for (; rows->covered < end; rows->covered++)
        add_row(rows, rows->covered, 0);
}

void log_rows_fold(LogRows *rows, const LogRanking *ranking, const Log *log, uint32_t context,
                   uint32_t kept)
{
    uint32_t count = log->end - log->first;
    bool is_wanted = false;
    start_list(rows);
    for (uint32_t line = 0; line < count; line++) {
        bool continues = log_set_facts(ranking->set, log->first + line)->cues & CUE_IN_CRASH;
        is_wanted = log_ranking_stands_out(ranking, log->first + line) || (is_wanted && continues);
        if (is_wanted || line == kept)
            show_range(rows, line - MIN(line, context), line + 1 + MIN(context, count - line - 1));
    }
    show_range(rows, count, count);
}

void log_rows_filter(LogRows *rows, LogFilter *filter)
{
    start_list(rows);
    rows->filter = filter;
}

bool log_rows_match_more(LogRows *rows, LineIndex *index, const FieldNames *fields)
{
    gint64 deadline = g_get_monotonic_time() + SLICE_US;
    for (; rows->filter && rows->covered < line_index_count(index); rows->covered++) {
        if (g_get_monotonic_time() > deadline || !log_filter_check(rows->filter, NULL))
            return true;

        g_auto(LogLine) line = log_line_read_named(index, rows->covered, fields);
        if (log_filter_passes(rows->filter, &line))
            add_row(rows, rows->covered, 0);
    }
    return false;
}

/* Lines that came after the folding all show. */
size_t log_rows_count(const LogRows *rows, uint32_t lines)
{
    size_t later = rows->filter ? 0 : lines - MIN(lines, rows->covered);
    return (rows->list ? rows->list->len : 0) + later;
}

LogRow log_rows_at(const LogRows *rows, size_t row)
{
    size_t listed = rows->list ? rows->list->len : 0;
    return row < listed ? g_array_index(rows->list, LogRow, row)
                        : (LogRow){ rows->covered + (uint32_t)(row - listed), 0 };
}

size_t log_rows_find(const LogRows *rows, uint32_t line)
{
    size_t low = 0, high = rows->list ? rows->list->len : 0;
    if (line >= rows->covered)
        return high + (line - rows->covered);

    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(log_rows_at(rows, middle).line <= line ? &low : &high) = middle;
    }
    return low;
}

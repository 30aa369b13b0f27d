#include "ui/panes/log_times.h"

#define SECOND 1000
#define MINUTE (60 * SECOND)
#define HOUR (60 * MINUTE)

/* Stamps that are further apart are of two kinds, such as a date and a time of day. */
#define LONGEST_WAIT (INT64_C(100) * 60 * 60 * SECOND)

/* So many lines with no stamp, such as a trace, may lie between two that have one. */
#define UNSTAMPED_LINES 64

#define SEARCH_US G_USEC_PER_SEC

static int64_t time_of(LineIndex *index, const FieldNames *fields, uint32_t number)
{
    g_auto(LogLine) line = log_line_read_named(index, number, fields);
    return line.time;
}

/* The first stamp on the way from line @from to line @to, which may lie above it. */
static int64_t nearest_time(LineIndex *index, const FieldNames *fields, uint32_t from, uint32_t to)
{
    int64_t time = time_of(index, fields, from);
    for (int tries = 0; time == TIME_UNKNOWN && from != to && tries < UNSTAMPED_LINES; tries++) {
        from = from < to ? from + 1 : from - 1;
        time = time_of(index, fields, from);
    }
    return time;
}

static int64_t elapsed(int64_t earlier, int64_t later)
{
    if (earlier == TIME_UNKNOWN || later == TIME_UNKNOWN || later < earlier ||
        (uint64_t)later - (uint64_t)earlier >= LONGEST_WAIT)
        return TIME_UNKNOWN;
    return later - earlier;
}

static bool is_stall(int64_t wait)
{
    return wait >= (int64_t)STALL_SECONDS * SECOND;
}

int64_t log_wait_before(LineIndex *index, const FieldNames *fields, uint32_t line)
{
    int64_t time = line ? time_of(index, fields, line) : TIME_UNKNOWN;
    return time == TIME_UNKNOWN ? time : elapsed(nearest_time(index, fields, line - 1, 0), time);
}

int64_t log_time_between(LineIndex *index, const FieldNames *fields, uint32_t first, uint32_t last)
{
    int64_t start = nearest_time(index, fields, first, last);
    return start == TIME_UNKNOWN ? start : elapsed(start, nearest_time(index, fields, last, first));
}

bool log_find_stall(LineIndex *index, const FieldNames *fields, uint32_t *line)
{
    gint64 deadline = g_get_monotonic_time() + SEARCH_US;
    int64_t earlier = nearest_time(index, fields, *line, 0);
    while (*line + 1 < line_index_count(index) && g_get_monotonic_time() < deadline) {
        int64_t time = time_of(index, fields, ++*line);
        if (is_stall(elapsed(earlier, time)))
            return true;
        if (time != TIME_UNKNOWN)
            earlier = time;
    }
    return false;
}

char *log_time_text(int64_t milliseconds)
{
    if (milliseconds == TIME_UNKNOWN)
        return g_strdup("");

    int time = (int)MIN(milliseconds, LONGEST_WAIT);
    if (time >= HOUR)
        return g_strdup_printf("%dh%02dm", time / HOUR, time % HOUR / MINUTE);
    if (time >= MINUTE)
        return g_strdup_printf("%dm%02ds", time / MINUTE, time % MINUTE / SECOND);
    if (time >= 10 * SECOND)
        return g_strdup_printf("%d.%ds", time / SECOND, time % SECOND / 100);
    return g_strdup_printf("%d.%03ds", time / SECOND, time % SECOND);
}

void log_wait_format(int64_t milliseconds, Row *out)
{
    g_autofree char *text = log_time_text(milliseconds ? milliseconds : TIME_UNKNOWN);
    if (is_stall(milliseconds))
        row_printf(out, ROLE_WARNING, "%6s! ", text);
    else
        row_printf(out, ROLE_MUTED, "%6s  ", text);
}

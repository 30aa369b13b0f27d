#include "dumps/date.h"

#include "base/date.h"

#include <time.h>

#define LONGEST_DATE 64

/* For strptime(), after unify(). With dots, the day is first everywhere. */
static const char *const day_formats[] = {
    "%d/%b/%y", "%d/%b/%Y", "%b/%d/%y", "%b/%d/%Y", "%d.%m.%y", "%d.%m.%Y",
    "%d.%b/%Y", "%Y/%b/%d", "%Y/%m/%d", "%Y.%m.%d", NULL,
};
static const char *const ordered_formats[][3] = {
    [ORDER_MONTH_FIRST] = { "%m/%d/%y", "%m/%d/%Y" },
    [ORDER_DAY_FIRST] = { "%d/%m/%y", "%d/%m/%Y" },
};
static const char *const time_formats[] = {
    "%I:%M:%S/%p", "%I:%M:%S%p", "%I:%M/%p", "%I:%M%p", "%I/%p", "%H:%M:%S", "%H:%M", "%H.%M", NULL,
};

/* "Sept. 30, 2021" becomes "Sep/30/2021". A space in a format would also match none. */
static char *unify(const char *text)
{
    GString *out = g_string_new(NULL);
    for (size_t letters = 0; *text; text++) {
        bool is_separator = strchr(letters ? " /-,." : " /-,", *text);
        letters = g_ascii_isalpha(*text) ? letters + 1 : 0;
        if (!is_separator && letters <= strlen("Sep"))
            g_string_append_c(out, *text);
        else if (is_separator && out->len && !strchr("/.", out->str[out->len - 1]))
            g_string_append_c(out, '/');
    }
    return g_string_free(out, false);
}

/* Takes the first of @formats that reads a whole date or time off the start of @text. */
static const char *read_any(const char *text, const char *const *formats, struct tm *parts)
{
    for (; *formats; formats++) {
        struct tm read = *parts;
        const char *rest = strptime(text, *formats, &read);
        if (rest && !g_ascii_isdigit(*rest) && *rest != ':' && read.tm_year >= 0) {
            *parts = read;
            return rest;
        }
    }
    return NULL;
}

static int64_t read_moment(const char *text, const char *const *formats)
{
    g_autofree char *unified = unify(text);
    struct tm parts = { 0 };
    const char *rest = strptime(unified, "%a/", &parts);
    rest = read_any(rest ? rest : unified, formats, &parts);
    if (!rest)
        return 0;
    read_any(rest + strcspn(rest, G_CSET_DIGITS), time_formats, &parts);

    g_autoptr(GDateTime) moment =
        g_date_time_new_utc(parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday, parts.tm_hour,
                            parts.tm_min, parts.tm_sec);
    return moment ? g_date_time_to_unix(moment) : 0;
}

DateOrder dump_date_order(const char *text)
{
    bool may_be_month = text && read_moment(text, ordered_formats[ORDER_MONTH_FIRST]);
    bool may_be_day = text && read_moment(text, ordered_formats[ORDER_DAY_FIRST]);
    if (may_be_month == may_be_day)
        return ORDER_UNKNOWN;
    return may_be_day ? ORDER_DAY_FIRST : ORDER_MONTH_FIRST;
}

int64_t dump_date(const char *text, DateOrder order)
{
    int64_t seconds;
    if (!text || strlen(text) > LONGEST_DATE)
        return 0;
    if (date_parse(text, &seconds, NULL))
        return seconds;
    seconds = read_moment(text, day_formats);
    if (seconds)
        return seconds;

    int64_t month_first = read_moment(text, ordered_formats[ORDER_MONTH_FIRST]);
    int64_t day_first = read_moment(text, ordered_formats[ORDER_DAY_FIRST]);
    if (!month_first || !day_first || month_first == day_first)
        return month_first ? month_first : day_first;
    if (order == ORDER_UNKNOWN)
        return 0;
    return order == ORDER_DAY_FIRST ? day_first : month_first;
}

bool dump_date_reads_two_ways(const char *text)
{
    return dump_date(text, ORDER_MONTH_FIRST) != dump_date(text, ORDER_DAY_FIRST);
}

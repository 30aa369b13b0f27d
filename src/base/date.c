#include "base/date.h"

#include "base/slice.h"

#include <time.h>

DateText date_moment(int64_t seconds)
{
    DateText date = { "" };
    time_t when = (time_t)seconds;
    struct tm parts;
    if (!gmtime_r(&when, &parts) ||
        !strftime(date.text, sizeof date.text, "%Y-%m-%dT%H:%M:%SZ", &parts))
        return (DateText){ "unknown" };
    return date;
}

DateText date_day(int64_t seconds)
{
    DateText date = date_moment(seconds);
    date.text[strcspn(date.text, "T")] = '\0';
    return date;
}

int64_t date_now(void)
{
    return g_get_real_time() / G_USEC_PER_SEC;
}

bool date_parse(const char *text, int64_t *seconds, GError **error)
{
    g_autoptr(GString) spelled = g_string_new(NULL);
    slice_append(spelled, slice_trim(slice_of(text)));

    /* git and Jira write "2024-03-09 14:02:11 +0100", and people leave the seconds out. */
    g_string_replace(spelled, " +", "+", 0);
    g_string_replace(spelled, " -", "-", 0);
    g_string_replace(spelled, " UTC", "Z", 0);
    if (spelled->len == strlen("2024-03-09"))
        g_string_append(spelled, "T23:59:59");
    size_t minutes_end = strlen("2024-03-09T14:02");
    if (spelled->len >= minutes_end && spelled->str[minutes_end - 3] == ':' &&
        spelled->str[minutes_end] != ':')
        g_string_insert(spelled, (gssize)minutes_end, ":00");

    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) moment = g_date_time_new_from_iso8601(spelled->str, utc);
    if (!moment)
        return error_set(error, ERROR_USAGE,
                         "'%s' is not a date; write 2024-03-09 or 2024-03-09T14:02:11Z", text);
    *seconds = g_date_time_to_unix(moment);
    return true;
}

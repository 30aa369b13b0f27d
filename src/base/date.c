#include "base/date.h"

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

#include "base/date.h"
#include "similar/dump_shape.h"

#define MONTHS 12
#define NOON 12
#define LAST_SHORT_YEAR 69 /* as in POSIX: 69 is 2069, and 70 is 1970 */

/* The numbers in a date, in the order written. */
typedef struct {
    int numbers[6];
    size_t count;
    int named_month; /* from 1; 0 if no word names one */
    bool is_am, is_pm;
} Parts;

static void take_word(Parts *parts, Slice word)
{
    static const char *const months[MONTHS] = { "jan", "feb", "mar", "apr", "may", "jun",
                                                "jul", "aug", "sep", "oct", "nov", "dec" };
    parts->is_am |= slice_is_nocase(word, "am");
    parts->is_pm |= slice_is_nocase(word, "pm");
    for (int i = 0; i < MONTHS; i++)
        if (slice_is_nocase(slice_head(word, strlen(months[i])), months[i]))
            parts->named_month = i + 1;
}

static Parts split(const char *text)
{
    Parts parts = { 0 };
    while (*text) {
        size_t digits = strspn(text, G_CSET_DIGITS);
        size_t letters = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z);
        if (digits && digits <= strlen("2024") && parts.count < G_N_ELEMENTS(parts.numbers))
            parts.numbers[parts.count++] = (int)g_ascii_strtoll(text, NULL, 10);
        take_word(&parts, (Slice){ text, letters });
        text += MAX(digits + letters, 1);
    }
    return parts;
}

static int64_t moment_of(int year, int month, int day, const int *time, const Parts *parts)
{
    if (year < 100)
        year += year <= LAST_SHORT_YEAR ? 2000 : 1900;
    int hour = parts->is_am || parts->is_pm ? time[0] % NOON + (parts->is_pm ? NOON : 0) : time[0];
    g_autoptr(GDateTime) moment = g_date_time_new_utc(year, month, day, hour, time[1], time[2]);
    return moment ? g_date_time_to_unix(moment) : 0;
}

int64_t dump_date(const char *text)
{
    int64_t seconds;
    if (!text || !*text)
        return 0;
    if (date_parse(text, &seconds, NULL))
        return seconds;

    Parts parts = split(text);
    const int *n = parts.numbers;
    if (parts.count < (parts.named_month ? 2 : 3))
        return 0;
    if (parts.named_month)
        return moment_of(n[1], parts.named_month, n[0], n + 2, &parts);
    if (strspn(text, G_CSET_DIGITS) == strlen("2024"))
        return moment_of(n[0], n[1], n[2], n + 3, &parts);

    /* With slashes the month comes first, as in America, unless it cannot. */
    bool is_month_first = strchr(text, '/') && n[0] <= MONTHS;
    return moment_of(n[2], n[!is_month_first], n[is_month_first], n + 3, &parts);
}

#include "dumps/date.h"

#include "base/date.h"
#include "base/slice.h"

#define MONTHS 12
#define NOON 12
#define YEAR_DIGITS 4
#define LONGEST_DATE 64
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
    while (text && *text) {
        size_t digits = strspn(text, G_CSET_DIGITS);
        size_t letters = strspn(text, G_CSET_a_2_z G_CSET_A_2_Z);
        if (digits && digits <= YEAR_DIGITS && parts.count < G_N_ELEMENTS(parts.numbers))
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

/* As in 1/2/2025 and 1-2-25. With dots, the day is first everywhere. */
static bool has_either_order(const char *text, const Parts *parts)
{
    size_t digits = strspn(text, G_CSET_DIGITS);
    return !parts->named_month && parts->count >= 3 && digits < YEAR_DIGITS && text[digits] != '.';
}

DateOrder dump_date_order(const char *text)
{
    Parts parts = split(text);
    const int *n = parts.numbers;
    if (!has_either_order(text ? text : "", &parts) || (n[0] > MONTHS) == (n[1] > MONTHS))
        return ORDER_UNKNOWN;
    return n[0] > MONTHS ? ORDER_DAY_FIRST : ORDER_MONTH_FIRST;
}

int64_t dump_date(const char *text, DateOrder order)
{
    int64_t seconds;
    if (!text || strlen(text) > LONGEST_DATE)
        return 0;
    if (date_parse(text, &seconds, NULL))
        return seconds;

    Parts parts = split(text);
    const int *n = parts.numbers;
    bool is_year_first = strspn(text, G_CSET_DIGITS) == YEAR_DIGITS;
    if (parts.count < (parts.named_month ? 2 : 3))
        return 0;
    if (parts.named_month)
        return moment_of(n[!is_year_first], parts.named_month, n[is_year_first], n + 2, &parts);
    if (is_year_first)
        return moment_of(n[0], n[1], n[2], n + 3, &parts);

    if (!has_either_order(text, &parts) || n[0] == n[1])
        order = ORDER_DAY_FIRST;
    else if (dump_date_order(text))
        order = dump_date_order(text);
    bool is_month_first = order == ORDER_MONTH_FIRST;
    return order ? moment_of(n[2], n[!is_month_first], n[is_month_first], n + 3, &parts) : 0;
}

bool dump_date_reads_two_ways(const char *text)
{
    return dump_date(text, ORDER_MONTH_FIRST) != dump_date(text, ORDER_DAY_FIRST);
}

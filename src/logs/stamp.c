#include "logs/stamp.h"

typedef struct {
    Slice rest;
    int year, month, day;
} Cursor;

static bool take(Cursor *cursor, const char *any_of)
{
    bool found = cursor->rest.len && cursor->rest.data[0] && strchr(any_of, cursor->rest.data[0]);
    cursor->rest = slice_skip(cursor->rest, found);
    return found;
}

static bool take_number(Cursor *cursor, size_t least, size_t most, int *value)
{
    size_t count = 0;
    int number = 0;
    for (; count < MIN(cursor->rest.len, most) && g_ascii_isdigit(cursor->rest.data[count]);
         count++)
        number = number * 10 + (cursor->rest.data[count] - '0');
    if (count < least)
        return false;
    cursor->rest = slice_skip(cursor->rest, count);
    *value = number;
    return true;
}

/* @names has three letters each, and the value counts from 1. */
static bool take_name(Cursor *cursor, const char *names, int *value)
{
    for (const char *name = names; cursor->rest.len > 3 && *name; name += 3) {
        if (memcmp(cursor->rest.data, name, 3) == 0 && !g_ascii_isalpha(cursor->rest.data[3])) {
            cursor->rest = slice_skip(cursor->rest, 3);
            *value = (int)(name - names) / 3 + 1;
            return true;
        }
    }
    return false;
}

static bool take_month(Cursor *cursor)
{
    return take_name(cursor, "JanFebMarAprMayJunJulAugSepOctNovDec", &cursor->month);
}

/* 2024-03-09, 24/03/09 */
static bool year_first(Cursor *at)
{
    return take_number(at, 2, 4, &at->year) && take(at, "-/.") &&
           take_number(at, 2, 2, &at->month) && take(at, "-/.") && take_number(at, 2, 2, &at->day);
}

/* 09/03/2024, or 3/9/2024: either way it is a date, though it may order wrongly. */
static bool year_last(Cursor *at)
{
    return take_number(at, 1, 2, &at->day) && take(at, "-/. ") &&
           (take_month(at) || take_number(at, 1, 2, &at->month)) && take(at, "-/. ") &&
           take_number(at, 4, 4, &at->year);
}

/* 03-09 */
static bool no_year(Cursor *at)
{
    return take_number(at, 2, 2, &at->month) && take(at, "-/.") && take_number(at, 2, 2, &at->day);
}

/* 20240309, 240309 */
static bool packed(Cursor *at)
{
    int digits;
    if (!take_number(at, 6, 8, &digits))
        return false;
    *at = (Cursor){ at->rest, digits / 10000, digits / 100 % 100, digits % 100 };
    return at->month >= 1 && at->month <= 12;
}

/* Mar  9, Sat Mar 09, Mar 09, 2024 */
static bool month_first(Cursor *at)
{
    int weekday;
    if (take_name(at, "MonTueWedThuFriSatSun", &weekday))
        take(at, " ");
    if (!take_month(at) || !take(at, " "))
        return false;
    take(at, " ");
    return take_number(at, 1, 2, &at->day) &&
           (!take(at, ",") || (take(at, " ") && take_number(at, 4, 4, &at->year)));
}

static bool (*const date_forms[])(Cursor *) = { year_first, year_last, no_year, packed,
                                                month_first };

static int take_zone_minutes(Cursor *cursor)
{
    Cursor at = *cursor;
    int hours, minutes = 0;
    take(&at, " ");
    if (slice_starts(at.rest, "UTC") || slice_starts(at.rest, "GMT")) {
        cursor->rest = slice_skip(at.rest, 3);
        return 0;
    }

    bool is_west = slice_starts(at.rest, "-");
    if (take(cursor, "Z") || !take(&at, "+-") || !take_number(&at, 2, 2, &hours))
        return 0;
    take(&at, ":");
    if (!take_number(&at, 2, 2, &minutes))
        return 0;
    *cursor = at;
    return (is_west ? -1 : 1) * (hours * 60 + minutes);
}

static int take_milliseconds(Cursor *cursor)
{
    Cursor at = *cursor;
    int fraction, finer;
    if (!take(&at, ".,:") || !take_number(&at, 1, 3, &fraction))
        return 0;
    for (size_t digits = cursor->rest.len - at.rest.len - 1; digits < 3; digits++)
        fraction *= 10;
    take_number(&at, 0, 9, &finer);
    *cursor = at;
    return fraction;
}

/* After a date the parts may be apart by dots, or not at all. */
static bool take_time(Cursor *at, bool has_date, int64_t *time)
{
    int hours, minutes, seconds;
    const char *marks = has_date ? ":." : ":";
    if (!take_number(at, 1, 2, &hours) || hours > 24)
        return false;
    bool is_packed = !take(at, marks);
    if ((is_packed && !has_date) || !take_number(at, is_packed ? 2 : 1, 2, &minutes) ||
        (!is_packed && !take(at, marks)) || !take_number(at, is_packed ? 2 : 1, 2, &seconds))
        return false;

    int milliseconds = take_milliseconds(at);
    minutes -= has_date ? take_zone_minutes(at) : 0;
    *time = (((int64_t)hours * 60 + minutes) * 60 + seconds) * 1000 + milliseconds;
    return !at->rest.len || !g_ascii_isalnum(at->rest.data[0]);
}

/* Days since 1970, with March as the first month so that a leap day comes last. */
static int64_t day_number(const Cursor *date)
{
    int64_t year = (date->year < 100 ? date->year + 2000 : date->year) - (date->month <= 2);
    int64_t month = (date->month + 9) % 12;
    return year * 365 + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + date->day -
           719469;
}

Stamp stamp_read(Slice text)
{
    Stamp stamp = { 0 };
    if (text.len < strlen("0:00:00") ||
        !(g_ascii_isdigit(text.data[0]) || g_ascii_isupper(text.data[0])))
        return stamp;

    for (size_t form = 0; form < G_N_ELEMENTS(date_forms); form++) {
        Cursor at = { .rest = text };
        if (!date_forms[form](&at) || !take(&at, "T -_:") || !take_time(&at, true, &stamp.time))
            continue;

        /* As ctime() writes it, the year comes last. */
        bool has_names = date_forms[form] == month_first;
        bool has_weekday = has_names && g_ascii_isalpha(text.data[4]);
        Cursor later = at;
        if (has_weekday && take(&later, " ") && take_number(&later, 4, 4, &later.year))
            at = later;
        return (Stamp){ text.len - at.rest.len, stamp.time + day_number(&at) * 86400000, true,
                        has_names && !at.year };
    }

    Cursor at = { .rest = text };
    if (take_time(&at, false, &stamp.time))
        stamp.length = text.len - at.rest.len;
    return stamp;
}

#include "logs/stamp.h"

#include <math.h>

#define WEEKDAYS "MonTueWedThuFriSatSun"

/* A count of fewer seconds than this, three years, is not since 1970. */
#define LEAST_EPOCH_SECONDS 1e8
#define MOST_EPOCH_SECONDS 1e11

typedef struct {
    Slice rest;
    int year, month, day;
    bool is_either_way; /* the day and the month may be the other way round */
} Cursor;

static inline bool take(Cursor *cursor, const char *any_of)
{
    bool found = cursor->rest.len && byte_is_one_of(cursor->rest.data[0], any_of);
    cursor->rest = slice_skip(cursor->rest, found);
    return found;
}

static inline bool take_number(Cursor *cursor, size_t least, size_t most, int *value)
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
    if (cursor->rest.len <= 3 || !g_ascii_isupper(cursor->rest.data[0]) ||
        g_ascii_isalpha(cursor->rest.data[3]))
        return false;
    for (const char *name = names; *name; name += 3) {
        if (memcmp(cursor->rest.data, name, 3) == 0) {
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

/* 2024-03-09, 2024/3/9, 24/03/09 */
static bool year_first(Cursor *at)
{
    if (!take_number(at, 2, 4, &at->year) || !take(at, "-/."))
        return false;
    size_t least = at->year < 100 ? 2 : 1;
    return take_number(at, least, 2, &at->month) && take(at, "-/.") &&
           take_number(at, least, 2, &at->day);
}

/* 09/Mar/2024, 09.03.2024, 3/9/2024 */
static bool year_last(Cursor *at)
{
    if (!take_number(at, 1, 2, &at->day))
        return false;
    bool is_dotted = slice_starts(at->rest, ".");
    if (!take(at, "-/. "))
        return false;
    bool is_named = take_month(at);
    if (!(is_named || take_number(at, 1, 2, &at->month)) || !take(at, "-/. ") ||
        !take_number(at, 4, 4, &at->year))
        return false;

    take(at, ",");
    if (at->month > 12)
        *at = (Cursor){ at->rest, at->year, at->day, at->month, false };
    else
        at->is_either_way = !is_named && !is_dotted && at->day <= 12;
    return true;
}

/* Sat 2024-03-09, and Sat, 09 Mar 2024 */
static bool weekday_first(Cursor *at)
{
    int weekday;
    if (!take_name(at, WEEKDAYS, &weekday))
        return false;
    bool has_comma = take(at, ",");
    return take(at, " ") && (has_comma ? year_last(at) : year_first(at));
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
    *at = (Cursor){ at->rest, digits / 10000, digits / 100 % 100, digits % 100, false };
    return at->month >= 1 && at->month <= 12;
}

/* Mar  9, Sat Mar 09, Mar 09, 2024 */
static bool month_first(Cursor *at)
{
    int weekday;
    if (take_name(at, WEEKDAYS, &weekday))
        take(at, " ");
    if (!take_month(at) || !take(at, " "))
        return false;
    take(at, " ");
    return take_number(at, 1, 2, &at->day) &&
           (!take(at, ",") || (take(at, " ") && take_number(at, 4, 4, &at->year)));
}

static bool (*const date_forms[])(Cursor *) = { year_first, year_last,   no_year,
                                                packed,     month_first, weekday_first };

static void set_zone(TimeDetail *detail, int minutes)
{
    detail->has_zone = true;
    detail->zone_is_west = minutes < 0;
    detail->zone_quarters = (unsigned)abs(minutes) / 15 & 0x3f;
}

static TimeDetail detail_of(int64_t nanoseconds, bool is_whole_second)
{
    return (TimeDetail){ .nanoseconds = (unsigned)(nanoseconds % 1000000) & 0xfffff,
                         .is_whole_second = is_whole_second };
}

/* Names that mean several zones, such as CST, IST and BST, are taken off but tell nothing. */
static bool take_zone_name(Cursor *at, TimeDetail *detail)
{
    enum {
        UNCLEAR = 99
    };
    static const struct {
        char name[5];
        int hours;
    } zones[] = {
        { "UTC", 0 },   { "GMT", 0 },       { "WET", 0 },       { "CET", 1 },       { "CEST", 2 },
        { "EET", 2 },   { "EEST", 3 },      { "JST", 9 },       { "KST", 9 },       { "AEST", 10 },
        { "AEDT", 11 }, { "EST", -5 },      { "EDT", -4 },      { "CDT", -5 },      { "MST", -7 },
        { "MDT", -6 },  { "PST", -8 },      { "PDT", -7 },      { "HKT", 8 },       { "SGT", 8 },
        { "NZST", 12 }, { "CST", UNCLEAR }, { "IST", UNCLEAR }, { "BST", UNCLEAR }, { "NZDT", 13 },
    };
    size_t length = 0;
    while (length < at->rest.len && g_ascii_isalnum(at->rest.data[length]) && length < 5)
        length++;
    Slice word = slice_head(at->rest, length);
    if (length < 3 || (word.data[length - 1] != 'T' && word.data[length - 1] != 'C'))
        return false;

    for (size_t i = 0; i < G_N_ELEMENTS(zones); i++) {
        if (slice_is(word, zones[i].name)) {
            at->rest = slice_skip(at->rest, length);
            if (zones[i].hours != UNCLEAR)
                set_zone(detail, zones[i].hours * 60);
            return true;
        }
    }
    return false;
}

/* +01:00, -0500, and +01 if @may_be_short. */
static bool take_zone_offset(Cursor *cursor, bool may_be_short, TimeDetail *detail)
{
    Cursor at = *cursor;
    int hours, minutes = 0, sign = slice_starts(at.rest, "-") ? -1 : 1;
    if (!take(&at, "+-") || !take_number(&at, 2, 2, &hours) || hours > 14)
        return false;
    Cursor longer = at;
    take(&longer, ":");
    if (take_number(&longer, 2, 2, &minutes))
        at = longer;
    else if (!may_be_short)
        return false;
    if (minutes >= 60 || (at.rest.len && g_ascii_isalnum(at.rest.data[0])))
        return false;

    *cursor = at;
    set_zone(detail, sign * (hours * 60 + minutes));
    return true;
}

static void take_zone(Cursor *cursor, TimeDetail *detail)
{
    if (take(cursor, "Z")) {
        detail->has_zone = true;
        return;
    }

    Cursor at = *cursor;
    bool is_apart = take(&at, " ");
    if (take_zone_name(&at, detail)) {
        take_zone_offset(&at, true, detail);
        *cursor = at;
    } else if (take_zone_offset(&at, !is_apart || slice_starts(slice_skip(at.rest, 3), " ["),
                                detail)) {
        /* Go writes the name after the offset. */
        *cursor = at;
        if (take(&at, " ") && take_zone_name(&at, &(TimeDetail){ 0 }))
            *cursor = at;
    }
}

/* Returns the nanoseconds, or -1 if there is no fraction. */
static int take_fraction(Cursor *cursor)
{
    Cursor at = *cursor;
    int fraction, finer;
    if (!take(&at, ".,:") || !take_number(&at, 1, 9, &fraction))
        return -1;
    for (size_t digits = cursor->rest.len - at.rest.len - 1; digits < 9; digits++)
        fraction *= 10;
    take_number(&at, 0, 3, &finer);
    *cursor = at;
    return fraction;
}

/* Returns @hours on a clock of 24. Java puts a narrow space before AM and PM. */
static int take_half_of_day(Cursor *cursor, bool has_date, int hours)
{
    static const char narrow_space[] = "\xe2\x80\xaf";
    Slice rest = cursor->rest;
    rest = slice_skip(rest, slice_starts(rest, narrow_space) ? strlen(narrow_space)
                                                             : slice_starts(rest, " "));
    if (rest.len < 2 || (rest.data[1] | ' ') != 'm' || hours < 1 || hours > 12 ||
        (rest.len > 2 && g_ascii_isalnum(rest.data[2])))
        return hours;

    /* After a bare time of day, "am start" is a message. */
    char half = g_ascii_tolower(rest.data[0]);
    bool is_word = !has_date && half == rest.data[0] && slice_starts(slice_skip(rest, 2), " ");
    if ((half != 'a' && half != 'p') || is_word)
        return hours;
    cursor->rest = slice_skip(rest, 2);
    return hours % 12 + (half == 'p' ? 12 : 0);
}

/* After a date the parts may be apart by dots, or not at all. */
static bool take_time(Cursor *at, bool has_date, Stamp *stamp)
{
    int hours, minutes, seconds;
    const char *marks = has_date ? ":." : ":";
    if (!take_number(at, 1, 2, &hours) || hours > 24)
        return false;
    bool is_packed = !take(at, marks);
    if ((is_packed && !has_date) || !take_number(at, is_packed ? 2 : 1, 2, &minutes) ||
        (!is_packed && !take(at, marks)) || !take_number(at, is_packed ? 2 : 1, 2, &seconds))
        return false;

    int fraction = take_fraction(at), nanoseconds = MAX(fraction, 0);
    TimeDetail detail = detail_of(nanoseconds, fraction < 0);
    detail.kind = TIME_OF_DAY;
    hours = take_half_of_day(at, has_date, hours);
    if (has_date)
        take_zone(at, &detail);
    stamp->time = (((int64_t)hours * 60 + minutes) * 60 + seconds) * 1000 + nanoseconds / 1000000 -
                  time_zone_offset(detail);
    stamp->detail = detail;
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

Stamp stamp_on_date(Stamp time_of_day, int year, int month, int day)
{
    Stamp stamp = time_of_day;
    stamp.time += day_number(&(Cursor){ .year = year, .month = month, .day = day }) * DAY_MS;
    stamp.has_date = true;
    stamp.detail.kind = year ? TIME_DATED : TIME_NO_YEAR;
    return stamp;
}

Stamp stamp_read(Slice text)
{
    Stamp stamp = { 0 };
    if (text.len < strlen("0:00:00") ||
        !(g_ascii_isdigit(text.data[0]) ||
          (g_ascii_isupper(text.data[0]) && !g_ascii_isalpha(text.data[3]))))
        return stamp;

    for (size_t form = 0; form < G_N_ELEMENTS(date_forms); form++) {
        Cursor at = { .rest = text };
        if (!date_forms[form](&at) || !take(&at, "T -_:") || !take_time(&at, true, &stamp))
            continue;

        /* As ctime() writes it, the year comes last. */
        bool has_names = date_forms[form] == month_first;
        bool has_weekday = has_names && g_ascii_isalpha(text.data[4]);
        Cursor later = at;
        if (has_weekday && take(&later, " ") && take_number(&later, 4, 4, &later.year))
            at = later;
        stamp = stamp_on_date(stamp, at.year, at.month, at.day);
        stamp.length = text.len - at.rest.len;
        stamp.is_syslog = has_names && !at.year;
        if (at.is_either_way)
            stamp.detail.kind = TIME_EITHER_WAY;
        return stamp;
    }

    Cursor at = { .rest = text };
    if (take_time(&at, false, &stamp))
        stamp.length = text.len - at.rest.len;
    return stamp;
}

Stamp stamp_read_count(Slice text)
{
    if (!text.len || !g_ascii_isdigit(text.data[0]))
        return (Stamp){ 0 };

    char digits[G_ASCII_DTOSTR_BUF_SIZE] = "", *end;
    memcpy(digits, text.data, MIN(text.len, sizeof digits - 1));
    double count = g_ascii_strtod(digits, &end), seconds = count;
    for (int unit = 0; unit < 3 && seconds > MOST_EPOCH_SECONDS; unit++)
        seconds /= 1000;
    if (seconds > MOST_EPOCH_SECONDS)
        return (Stamp){ 0 };

    int64_t microseconds = llround(seconds * 1e6);
    bool is_dated = seconds >= LEAST_EPOCH_SECONDS;
    bool has_fraction = count > MOST_EPOCH_SECONDS || memchr(digits, '.', (size_t)(end - digits));
    TimeDetail detail = detail_of(microseconds % 1000 * 1000, !has_fraction);
    detail.kind = is_dated ? TIME_DATED : TIME_SINCE_START;
    detail.has_zone = is_dated;
    return (Stamp){ (size_t)(end - digits), microseconds / 1000, is_dated, false, detail };
}

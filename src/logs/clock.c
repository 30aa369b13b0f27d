/*
 * A stamp with no year or no date is right but for a whole number of cycles. Such stamps are
 * unwound along their log, and the log is then moved by whole cycles to lie nearest to the log that
 * tells the most. For years to be equal cycles, that is done in a calendar where each has a leap
 * day. Of each log only the longest run of stamps that never goes back is believed, so a wild one
 * moves no other line. Whatever had to be assumed is noted as a doubt.
 */
#include "logs/clock.h"

#include <math.h>

#define YEAR_MS (366 * DAY_MS)
#define JULIAN_DAY_OF_1970 719163
#define DAYS_BEFORE_MARCH 59

/* Threads write their lines a little out of order. A longer step back is a clock that was set. */
#define JITTER_MS 60000

/* Two dates have this closeness if they are seven weeks apart. */
#define LEAST_CLOSENESS 0.9

/* From this line on, until the next tick, the time is this. */
typedef struct {
    int64_t time;
    LineId line;
    TimeDetail detail;
} Tick;

/* A log, and its part of the clock's ticks. */
typedef struct {
    const Log *log;
    Tick *ticks;
    size_t count;
    TimeKind kind;
} Track;

struct Clock {
    GArray *ticks;
};

Clock *clock_new(void)
{
    Clock *clock = g_new(Clock, 1);
    clock->ticks = g_array_new(false, false, sizeof(Tick));
    return clock;
}

void clock_free(Clock *clock)
{
    g_array_unref(clock->ticks);
    g_free(clock);
}

static int compare_ticks(const Tick *a, const Tick *b)
{
    if (a->time != b->time)
        return COMPARE(a->time, b->time);
    return COMPARE(a->detail.nanoseconds, b->detail.nanoseconds);
}

void clock_tick(Clock *clock, const Log *log, const Record *record)
{
    if (record->time == TIME_UNKNOWN)
        return;

    Tick tick = { record->time, log->end - 1, record->time_detail };
    const Tick *last =
        clock->ticks->len ? &g_array_index(clock->ticks, Tick, clock->ticks->len - 1) : NULL;
    if (!last || last->line < log->first || compare_ticks(last, &tick) != 0)
        g_array_append_val(clock->ticks, tick);
}

/* Only the first log with each kind of doubt is named. */
static void doubt(LogSet *set, const Log *log, const char *kind, const char *why)
{
    for (unsigned i = 0; i < set->time_doubts->len; i++)
        if (g_str_equal(g_array_index(set->time_doubts, TimeDoubt, i).kind, kind))
            return;
    g_array_append_vals(set->time_doubts, &((TimeDoubt){ log, kind, why }), 1);
}

static int64_t floor_divide(int64_t value, int64_t unit)
{
    return value / unit - (value % unit < 0);
}

/* The same among @time and the times whole cycles from it, that is the first from @earliest on. */
static int64_t first_from(int64_t time, int64_t earliest, int64_t cycle)
{
    return time - floor_divide(time - earliest, cycle) * cycle;
}

static int64_t distance_around(int64_t a, int64_t b, int64_t cycle)
{
    return llabs(first_from(a, b - cycle / 2, cycle) - b);
}

static TimeKind kind_of(const Tick *tick)
{
    return tick->detail.kind == TIME_EITHER_WAY ? TIME_DATED : (TimeKind)tick->detail.kind;
}

/* Keeps the log's usual kind of stamp. Others are quoted, or come from a program within. */
static void keep_usual_kind(Track *track)
{
    size_t counts[TIME_SINCE_START + 1] = { 0 }, kept = 0;
    for (size_t i = 0; i < track->count; i++)
        counts[kind_of(&track->ticks[i])]++;
    for (TimeKind kind = TIME_DATED; kind <= TIME_SINCE_START; kind++)
        if (counts[kind] > counts[track->kind])
            track->kind = kind;

    for (size_t i = 0; i < track->count; i++)
        if (kind_of(&track->ticks[i]) == track->kind)
            track->ticks[kept++] = track->ticks[i];
    track->count = kept;
}

static GArray *tracks_of(Clock *clock, const LogSet *set)
{
    GArray *tracks = g_array_new(false, false, sizeof(Track));
    unsigned next = 0;
    for (unsigned i = 0; i < set->logs->len; i++) {
        Track track = { .log = set->logs->pdata[i] };
        if (!track.log->failed || track.log->first == track.log->end)
            continue;
        for (; next < clock->ticks->len; next++, track.count++) {
            Tick *tick = &g_array_index(clock->ticks, Tick, next);
            if (tick->line >= track.log->end)
                break;
            if (!track.count)
                track.ticks = tick;
        }
        g_array_append_val(tracks, track);
    }
    return tracks;
}

static GDate date_of(int64_t time)
{
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_julian(&date, (guint32)MAX(floor_divide(time, DAY_MS) + JULIAN_DAY_OF_1970, 1));
    return date;
}

static int64_t with_month_first(const Tick *tick)
{
    if (tick->detail.kind != TIME_EITHER_WAY)
        return tick->time;

    int64_t zone = time_zone_offset(tick->detail);
    GDate date = date_of(tick->time + zone);
    Stamp time_of_day = { .time = first_from(tick->time + zone, 0, DAY_MS) - zone };
    return stamp_on_date(time_of_day, g_date_get_year(&date), g_date_get_day(&date),
                         (int)g_date_get_month(&date))
        .time;
}

static int64_t in_leap_years(int64_t time)
{
    GDate date = date_of(time);
    int64_t day = g_date_get_day_of_year(&date) - 1;
    day += day >= DAYS_BEFORE_MARCH && !g_date_is_leap_year(g_date_get_year(&date));
    return g_date_get_year(&date) * YEAR_MS + day * DAY_MS + first_from(time, 0, DAY_MS);
}

/* From 0 to 1: the length of the mean of the dates, as points on the circle of the year. */
static double closeness(const Track *tracks, size_t count, bool is_month_first)
{
    double x = 0, y = 0, total = 0;
    for (const Track *track = tracks; track < tracks + count; track++) {
        for (size_t i = 0; track->kind <= TIME_NO_YEAR && i < track->count; i++) {
            const Tick *tick = &track->ticks[i];
            int64_t time = in_leap_years(is_month_first ? with_month_first(tick) : tick->time);
            double angle = 2 * G_PI * (double)(time % YEAR_MS) / (double)YEAR_MS;
            x += cos(angle);
            y += sin(angle);
            total++;
        }
    }
    return hypot(x, y) / MAX(total, 1);
}

static const Log *find_unclear_date(const Track *tracks, size_t count)
{
    for (const Track *track = tracks; track < tracks + count; track++)
        for (size_t i = 0; i < track->count; i++)
            if (track->ticks[i].detail.kind == TIME_EITHER_WAY)
                return track->log;
    return NULL;
}

/* Reads 03/05 the way in which the logs' dates lie closer together. */
static void choose_day_or_month(LogSet *set, Track *tracks, size_t count)
{
    const Log *unclear = find_unclear_date(tracks, count);
    if (!unclear)
        return;

    double day_first = closeness(tracks, count, false);
    double month_first = closeness(tracks, count, true);
    if (MAX(day_first, month_first) < LEAST_CLOSENESS)
        doubt(set, unclear, "day-or-month", "has dates in which the day or the month may be first");
    for (Track *track = tracks; month_first > day_first && track < tracks + count; track++)
        for (size_t i = 0; i < track->count; i++)
            track->ticks[i].time = with_month_first(&track->ticks[i]);
}

/* After how long the track's stamps repeat, or 0. */
static int64_t cycle_of(const Track *track)
{
    if (track->kind == TIME_NO_YEAR)
        return YEAR_MS;
    return track->kind == TIME_OF_DAY ? DAY_MS : 0;
}

/* Counts on past midnight or the new year, but not from a stamp that the next one returns from. */
static void unwind(Track *track, int64_t cycle)
{
    int64_t now = track->ticks[0].time;
    for (size_t i = 1; i < track->count; i++) {
        int64_t *time = &track->ticks[i].time;
        *time = first_from(*time, now - cycle / 4, cycle);
        if (i + 1 == track->count || distance_around(track->ticks[i + 1].time, now, cycle) >=
                                         distance_around(*time, now, cycle))
            now = *time;
    }
}

/* Drops each stamp that is out of order between two that are in order. */
static void drop_strays(Track *track)
{
    size_t kept = 1;
    for (size_t i = 1; i < track->count; i++) {
        const Tick *before = &track->ticks[kept - 1], *tick = &track->ticks[i], *after = tick + 1;
        if (i + 1 == track->count || compare_ticks(before, after) > 0 ||
            (compare_ticks(before, tick) <= 0 && compare_ticks(tick, after) <= 0))
            track->ticks[kept++] = *tick;
    }
    track->count = kept;
}

/* Keeps a longest subsequence that never goes back, found by patience sorting. */
static void keep_rising(Track *track)
{
    g_autofree uint32_t *ends = g_new0(uint32_t, track->count); /* of the best of each length */
    g_autofree uint32_t *before = g_new0(uint32_t, track->count);
    size_t length = 0;
    for (uint32_t i = 0; i < track->count; i++) {
        size_t low = 0, high = length;
        while (low < high) {
            size_t middle = low + (high - low) / 2;
            if (compare_ticks(&track->ticks[ends[middle]], &track->ticks[i]) <= 0)
                low = middle + 1;
            else
                high = middle;
        }
        before[i] = low ? ends[low - 1] : 0;
        ends[low] = i;
        length = MAX(length, low + 1);
    }

    for (size_t at = length; at > 1; at--)
        ends[at - 2] = before[ends[at - 1]];
    for (size_t at = 0; at < length; at++)
        track->ticks[at] = track->ticks[ends[at]];
    track->count = length;
}

static bool steps_back(const Track *track)
{
    for (size_t i = 1; i < track->count; i++)
        if (track->ticks[i].time < track->ticks[i - 1].time - JITTER_MS)
            return true;
    return false;
}

static void straighten(LogSet *set, Track *track)
{
    for (size_t i = 0; track->kind == TIME_NO_YEAR && i < track->count; i++)
        track->ticks[i].time = in_leap_years(track->ticks[i].time);
    if (cycle_of(track))
        unwind(track, cycle_of(track));
    drop_strays(track);
    if (steps_back(track))
        doubt(set, track->log, "steps-back", "has a clock that goes back");
    keep_rising(track);
}

static const Tick *median_of(const Track *track)
{
    return &track->ticks[track->count / 2];
}

typedef struct {
    int64_t middle, length;
} Span;

/* It leaves out the first and the last stamp, since a wild one there is still in order. */
static Span span_of(const Track *track)
{
    size_t margin = track->count > 2;
    int64_t start = track->ticks[margin].time, end = track->ticks[track->count - 1 - margin].time;
    return (Span){ start + (end - start) / 2, end - start };
}

/* The track whose stamps tell the most. */
static const Track *choose_reference(const Track *tracks, size_t count)
{
    const Track *best = NULL;
    for (const Track *track = tracks; track < tracks + count; track++) {
        if (!track->count)
            continue;
        if (!best || track->kind < best->kind ||
            (track->kind == best->kind &&
             median_of(track)->detail.has_zone > median_of(best)->detail.has_zone))
            best = track;
    }
    return best;
}

/* How far to move @track to lie nearest to @target, if its stamps are @zone ahead of UTC. */
static int64_t shift_towards(const Track *track, int64_t target, int64_t zone)
{
    int64_t middle = span_of(track).middle, cycle = cycle_of(track);
    return cycle ? first_from(middle - zone, target - cycle / 2, cycle) - middle : -zone;
}

static void align(LogSet *set, Track *track, const Track *reference)
{
    Span span = span_of(track), target = span_of(reference);
    if (track->kind == TIME_NO_YEAR && reference->kind == TIME_DATED)
        target.middle = in_leap_years(target.middle);
    TimeDetail own = median_of(track)->detail, other = median_of(reference)->detail;
    int64_t shift = shift_towards(track, target.middle, 0);
    if (own.has_zone != other.has_zone)
        doubt(set, own.has_zone ? reference->log : track->log, "no-zone",
              "names no time zone, and another log does");
    if (!own.has_zone && other.has_zone) {
        int64_t local = shift_towards(track, target.middle, time_zone_offset(other));
        if (llabs(span.middle + local - target.middle) < llabs(span.middle + shift - target.middle))
            shift = local;
    }

    int64_t reach = llabs(span.middle + shift - target.middle) + (span.length + target.length) / 2;
    if (track->kind == TIME_OF_DAY && reach > DAY_MS / 2)
        doubt(set, track->log, "no-date", "has no dates, and the logs span many hours");
    if (track->kind == TIME_NO_YEAR && reach > YEAR_MS / 2)
        doubt(set, track->log, "no-year", "has no years, and the logs span many months");
    for (size_t i = 0; i < track->count; i++)
        track->ticks[i].time += shift;
}

static bool has_leap_day(const Track *tracks, size_t count)
{
    for (const Track *track = tracks; track < tracks + count; track++)
        for (size_t i = 0; track->kind == TIME_NO_YEAR && i < track->count; i++)
            if (track->ticks[i].time % YEAR_MS / DAY_MS == DAYS_BEFORE_MARCH)
                return true;
    return false;
}

/* Undoes in_leap_years(), and moves the track on by @years. */
static void leave_leap_years(Track *track, int years)
{
    for (size_t i = 0; i < track->count; i++) {
        int64_t *time = &track->ticks[i].time, within = *time % YEAR_MS;
        int year = (int)CLAMP(*time / YEAR_MS + years, 1, G_MAXUINT16);
        if (!g_date_is_leap_year((GDateYear)year) && within >= DAYS_BEFORE_MARCH * DAY_MS)
            within = MAX(within - DAY_MS, DAYS_BEFORE_MARCH * DAY_MS);
        *time = stamp_on_date((Stamp){ .time = within }, year, 1, 1).time;
    }
}

static void align_all(LogSet *set, Track *tracks, size_t count, const Track *reference)
{
    for (Track *track = tracks; track < tracks + count; track++)
        if (track->count && track != reference && track->kind <= TIME_NO_YEAR)
            align(set, track, reference);

    /* Where no log tells the year, 2000 becomes 2002 unless a stamp needs its leap day. */
    int years = reference->kind == TIME_DATED || has_leap_day(tracks, count) ? 0 : 2;
    for (Track *track = tracks; track < tracks + count; track++)
        if (track->kind == TIME_NO_YEAR)
            leave_leap_years(track, years);

    for (Track *track = tracks; track < tracks + count; track++)
        if (track->count && track != reference && track->kind == TIME_OF_DAY)
            align(set, track, reference);
}

/* Puts the tracks on one scale, empties those that cannot be, and counts the others. */
static size_t reconcile(LogSet *set, Track *tracks, size_t count)
{
    for (size_t i = 0; i < count; i++)
        keep_usual_kind(&tracks[i]);
    choose_day_or_month(set, tracks, count);
    for (size_t i = 0; i < count; i++)
        if (tracks[i].count)
            straighten(set, &tracks[i]);

    const Track *reference = choose_reference(tracks, count);
    if (reference)
        align_all(set, tracks, count, reference);

    size_t timed = 0;
    for (Track *track = tracks; track < tracks + count; track++) {
        if (!track->count) {
            doubt(set, track->log, "no-stamps", "has no time stamps");
        } else if (track->kind == TIME_SINCE_START) {
            doubt(set, track->log, "since-start", "counts time from a start of its own");
            if (reference && reference->kind != TIME_SINCE_START)
                track->count = 0;
        }
        timed += track->count > 0;
    }
    return timed;
}

typedef struct {
    Tick tick;
    LineId end;
} TimedLines;

static int by_time(const void *a, const void *b)
{
    return compare_ticks(&((const TimedLines *)a)->tick, &((const TimedLines *)b)->tick);
}

/* Whether @later may in truth be the earlier, for all that the digits of the two tell. */
static bool may_swap(const Tick *earlier, const Tick *later)
{
    if (earlier->detail.is_whole_second)
        return later->time - earlier->time < 1000;
    return earlier->time == later->time &&
           (!earlier->detail.nanoseconds || compare_ticks(earlier, later) == 0);
}

/* The lines before a log's first stamp go with that. */
static GArray *sort_lines(const Track *tracks, size_t count)
{
    GArray *all = g_array_new(false, false, sizeof(TimedLines));
    for (const Track *track = tracks; track < tracks + count; track++) {
        for (size_t i = 0; i < track->count; i++) {
            TimedLines lines = { track->ticks[i], track->log->end };
            if (i == 0)
                lines.tick.line = track->log->first;
            if (i + 1 < track->count)
                lines.end = track->ticks[i + 1].line;
            g_array_append_val(all, lines);
        }
    }
    g_array_sort(all, by_time);
    return all;
}

GArray *clock_merge(Clock *clock, LogSet *set)
{
    g_autoptr(GArray) array = tracks_of(clock, set);
    Track *tracks = (Track *)(void *)array->data;
    if (array->len < 2 || reconcile(set, tracks, array->len) < 2)
        return NULL;

    g_autoptr(GArray) sorted = sort_lines(tracks, array->len);
    GArray *moments = g_array_new(false, false, sizeof(Moment));
    for (unsigned i = 0; i < sorted->len; i++) {
        const TimedLines *lines = &g_array_index(sorted, TimedLines, i);
        g_array_append_vals(moments, &((Moment){ lines->tick.line, lines->end }), 1);
        if (i + 1 == sorted->len || !may_swap(&lines->tick, &lines[1].tick))
            continue;
        const Log *log = log_set_log_of(set, lines->tick.line);
        if (log != log_set_log_of(set, lines[1].tick.line))
            doubt(set, log, "same-time",
                  "has stamps too close to another log's to tell which came first");
    }
    for (const Track *track = tracks; track < tracks + array->len; track++)
        if (!track->count)
            g_array_append_vals(moments, &((Moment){ track->log->first, track->log->end }), 1);
    return moments;
}

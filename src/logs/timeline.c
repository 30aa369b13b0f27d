#include "logs/timeline.h"

/* A failure notice vouches for so many lines after it. */
#define NOTICE_REACH 3

/* From this line on, until the next tick, the time is this. */
typedef struct {
    LineId line;
    int64_t time;
} Tick;

struct Clock {
    GArray *ticks;
};

/* The lines between two ticks. */
typedef struct {
    LineId first, end;
    int64_t time;
} Moment;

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

void clock_tick(Clock *clock, const Log *log, int64_t time)
{
    if (time == TIME_UNKNOWN)
        return;

    /* Time never runs backwards within a log, and the lines before its first stamp go with that. */
    const Tick *last =
        clock->ticks->len ? &g_array_index(clock->ticks, Tick, clock->ticks->len - 1) : NULL;
    bool is_first = !last || last->line < log->first;
    if (is_first || time > last->time)
        g_array_append_vals(clock->ticks, &((Tick){ is_first ? log->first : log->end - 1, time }),
                            1);
}

static int by_time(const void *a, const void *b)
{
    return COMPARE(((const Moment *)a)->time, ((const Moment *)b)->time);
}

/* NULL unless there are several failed logs, and all have times. */
static GArray *merged_moments(const LogSet *set, const Clock *clock)
{
    g_autoptr(GArray) moments = g_array_new(false, false, sizeof(Moment));
    const Tick *ticks = (const Tick *)(const void *)clock->ticks->data;
    unsigned next = 0;
    for (unsigned i = 0; i < set->logs->len; i++) {
        const Log *log = set->logs->pdata[i];
        if (!log->failed || log->first == log->end)
            continue;
        if (next == clock->ticks->len || ticks[next].line != log->first ||
            log->end - log->first == set->facts->len - set->first_failed)
            return NULL;

        for (; next < clock->ticks->len && ticks[next].line < log->end; next++) {
            LineId end =
                next + 1 < clock->ticks->len ? MIN(ticks[next + 1].line, log->end) : log->end;
            g_array_append_vals(moments, &((Moment){ ticks[next].line, end, ticks[next].time }), 1);
        }
    }
    g_array_sort(moments, by_time);
    return g_steal_pointer(&moments);
}

static void add_lines(LogSet *set, LineId first, LineId end)
{
    for (LineId line = first; line < end; line++)
        if (log_set_template(set, line) != ID_NONE)
            g_array_append_val(set->timeline, line);
}

/* The reader knew only the order of the files. */
static void mark_repeats_again(const LogSet *set)
{
    g_autoptr(IdMap) seen = idmap_new();
    for (unsigned i = 0; i < set->timeline->len; i++) {
        LineFacts *facts = log_set_facts(set, g_array_index(set->timeline, LineId, i));
        facts->cues &= (Cues)~CUE_REPEAT;
        facts->cues |= idmap_get(seen, facts->text) != ID_NONE ? CUE_REPEAT : 0;
        idmap_set(seen, facts->text, 0);
    }
}

static void mark_sequels(const LogSet *set)
{
    g_autofree bool *was_new = g_new0(bool, drain_count(set->drain) + 1);
    unsigned notice_left = 0;
    for (unsigned i = 0; i < set->timeline->len; i++) {
        LineFacts *facts = log_set_facts(set, g_array_index(set->timeline, LineId, i));
        if (!(facts->cues & CUE_NEW_TEXT)) {
            notice_left -= notice_left > 0 && !(facts->cues & CUE_ASIDE);
            continue;
        }

        facts->cues |= (was_new[facts->template] ? CUE_LIKE_EARLIER : 0) |
                       (notice_left ? CUE_AFTER_FAILURE_NOTICE : 0);
        was_new[facts->template] = true;
        notice_left =
            facts->cues & CUE_FAILURE_NOTICE ? NOTICE_REACH : notice_left - (notice_left > 0);
    }
}

void timeline_fill(LogSet *set, const Clock *clock)
{
    g_autoptr(GArray) moments = merged_moments(set, clock);
    for (unsigned i = 0; moments && i < moments->len; i++)
        add_lines(set, g_array_index(moments, Moment, i).first,
                  g_array_index(moments, Moment, i).end);
    if (moments)
        mark_repeats_again(set);
    else
        add_lines(set, set->first_failed, set->facts->len);
    mark_sequels(set);
}

#include "logs/timeline.h"

/* A failure notice vouches for so many lines after it. */
#define NOTICE_REACH 3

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

void timeline_fill(LogSet *set, Clock *clock)
{
    g_autoptr(GArray) moments = clock_merge(clock, set);
    for (unsigned i = 0; moments && i < moments->len; i++)
        add_lines(set, g_array_index(moments, Moment, i).first,
                  g_array_index(moments, Moment, i).end);
    if (moments)
        mark_repeats_again(set);
    else
        add_lines(set, set->first_failed, set->facts->len);
    mark_sequels(set);
}

#include "tracer/turns.h"

#include "tracer/journal_writer.h"
#include "tracer/space.h"

#define MOST_TIME_IDLE (25 * G_TIME_SPAN_MILLISECOND)
#define MOST_TIME_ALONE (500 * G_TIME_SPAN_MILLISECOND)

/* Of one function in one turn. */
#define MOST_KEPT_HITS 4

/* How often in one turn the traps are set again, after a test beside it has lifted one. */
#define MOST_REARMS 4

typedef struct {
    OpenEpisode *episode;
    uint64_t runner;
    int64_t began, last_busy;
    GHashTable *kept_hits; /* a count for each Function */
    bool lacks_trap;       /* another has lifted one that it has yet to hit */
    unsigned rearms;
} Turn;

static void turn_free(void *data)
{
    Turn *turn = data;
    open_episode_unref(turn->episode);
    g_hash_table_unref(turn->kept_hits);
    g_free(turn);
}

static Turn *turn_of(const Tracee *tracee, const OpenEpisode *episode)
{
    for (unsigned i = 0; tracee->turns && i < tracee->turns->len; i++)
        if (((Turn *)tracee->turns->pdata[i])->episode == episode)
            return tracee->turns->pdata[i];
    return NULL;
}

bool turns_admit(Tracee *tracee, IsBusyFunc is_busy)
{
    int64_t now = g_get_monotonic_time();
    for (unsigned i = 0; tracee->turns && i < tracee->turns->len; i++) {
        Turn *turn = tracee->turns->pdata[i];
        if (now - turn->began > MOST_TIME_ALONE)
            continue;
        if (is_busy(tracee, turn->runner))
            turn->last_busy = now;
        if (now - turn->last_busy < MOST_TIME_IDLE)
            return false;
    }
    return true;
}

void turns_take(Tracee *tracee, OpenEpisode *episode, const char *name, uint64_t runner)
{
    Turn *turn = g_new(Turn, 1);
    tracee->since = g_get_monotonic_time();
    *turn = (Turn){ open_episode_ref(episode), runner, tracee->since, tracee->since,
                    g_hash_table_new(NULL, NULL) };
    turns_give_up(tracee, episode);
    if (!tracee->turns)
        tracee->turns = g_ptr_array_new_with_free_func(turn_free);
    g_ptr_array_add(tracee->turns, turn);

    g_clear_pointer(&tracee->episode, open_episode_unref);
    tracee->episode = open_episode_ref(episode);
    episode->number = journal_write_episode(tracee, episode->framework, name);
    Function *marked = (Function *)episode->marked; /* the journal gives it its number */
    journal_write_stack(tracee, episode->number, STACK_AT_MARK, &marked, 1);
    space_rearm(tracee->space);
}

void turns_give_up(Tracee *tracee, const OpenEpisode *episode)
{
    Turn *turn = turn_of(tracee, episode);
    if (!turn)
        return;
    g_ptr_array_remove(tracee->turns, turn);

    /* It may have lifted traps that those beside it have yet to hit. */
    if (tracee->turns->len)
        space_rearm(tracee->space);
}

static bool is_awaited(const Tracee *tracee, const Function *function)
{
    for (unsigned i = 0; i < tracee->turns->len; i++)
        if (!g_hash_table_contains(((Turn *)tracee->turns->pdata[i])->episode->seen, function))
            return true;
    return false;
}

static void note_lift(const Tracee *tracee, const Function *function)
{
    for (unsigned i = 0; i < tracee->turns->len; i++) {
        Turn *turn = tracee->turns->pdata[i];
        turn->lacks_trap |= !g_hash_table_contains(turn->episode->seen, function);
    }
}

TrapFate turns_note_hit(Tracee *tracee, const OpenEpisode *episode, const Function *function)
{
    Turn *turn = turn_of(tracee, episode);
    if (!turn)
        return TRAP_LIFT;
    turn->last_busy = g_get_monotonic_time();
    if (turn->lacks_trap && turn->rearms++ < MOST_REARMS)
        space_rearm(tracee->space);
    turn->lacks_trap = false;
    if (!is_awaited(tracee, function))
        return TRAP_LIFT;

    unsigned count = GPOINTER_TO_UINT(g_hash_table_lookup(turn->kept_hits, function)) + 1;
    g_hash_table_insert(turn->kept_hits, (void *)function, GUINT_TO_POINTER(count));
    if (count <= MOST_KEPT_HITS)
        return TRAP_KEEP_FOR_ALL;
    note_lift(tracee, function);
    return TRAP_LIFT;
}

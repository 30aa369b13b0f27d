#include "tracer/timeout.h"

#include "tracer/journal_writer.h"
#include "tracer/space.h"

#define MOMENT (100 * G_TIME_SPAN_MILLISECOND)

/*
 * A parent that waits for a hung child is overdue too, by a moment more. So only the process that
 * is least overdue is killed, and only when none is about to be: its end restarts the parent's
 * clock.
 */
void timeout_check(Tracer *tracer, int64_t now)
{
    if (!tracer->timeout)
        return;
    int64_t due = now - tracer->timeout * G_TIME_SPAN_SECOND;
    Tracee *victim = NULL;
    GHashTableIter threads;
    g_hash_table_iter_init(&threads, tracer->threads);
    for (void *thread; g_hash_table_iter_next(&threads, NULL, &thread);) {
        Tracee *tracee = ((Thread *)thread)->tracee;
        bool is_recorded = space_traits(tracee->space) & TRAIT_RECORDED;
        bool is_later = !victim || tracee->since > victim->since ||
                        (tracee->since == victim->since && tracee->parent == victim->pid);
        if (is_recorded && !tracee->is_suspended && tracee->since <= due + MOMENT && is_later)
            victim = tracee;
    }
    if (victim && victim->since <= due && kill(victim->pid, SIGKILL) == 0) {
        victim->since = now;
        journal_write(tracer, EVENT_GAP, victim->pid, GAP_TIMED_OUT, NULL);
    }
}

void timeout_suspend(Tracee *tracee)
{
    tracee->is_suspended = true;
}

void timeout_resume(Tracee *tracee)
{
    if (tracee->is_suspended)
        tracee->since = g_get_monotonic_time();
    tracee->is_suspended = false;
}

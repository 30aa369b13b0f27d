#include "tracer/timeout.h"

#include "tracer/journal_writer.h"
#include "tracer/space.h"
#include "tracer/thread.h"

static bool is_recorded(const Tracee *tracee)
{
    return space_traits(tracee->space) & TRAIT_RECORDED;
}

/* A process's time does not run while a recorded one below it has a clock of its own. */
static void restart_ancestors(const Tracee *tracee, int64_t now)
{
    for (const Thread *above;
         (above = thread_find(tracee->tracer, tracee->parent)) && above->tracee->since != now;) {
        above->tracee->since = now;
        tracee = above->tracee;
    }
}

void timeout_check(Tracer *tracer, int64_t now)
{
    if (!tracer->timeout)
        return;
    g_autoptr(GList) threads = g_hash_table_get_values(tracer->threads);
    bool is_timing = false;
    for (const GList *thread = threads; thread; thread = thread->next) {
        if (is_recorded(((Thread *)thread->data)->tracee)) {
            restart_ancestors(((Thread *)thread->data)->tracee, now);
            is_timing = true;
        }
    }
    if (is_timing && tracer->heartbeat)
        g_file_set_contents_full(tracer->heartbeat, "\n", 1, G_FILE_SET_CONTENTS_NONE, 0600, NULL);

    int64_t due = now - tracer->timeout * G_TIME_SPAN_SECOND;
    for (const GList *thread = threads; thread; thread = thread->next) {
        Tracee *tracee = ((Thread *)thread->data)->tracee;
        if (is_recorded(tracee) && !tracee->is_suspended && tracee->since <= due &&
            kill(tracee->pid, SIGKILL) == 0) {
            tracee->since = now;
            journal_write(tracer, EVENT_GAP, tracee->pid, GAP_TIMED_OUT, NULL);
        }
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

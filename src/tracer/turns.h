/*
 * Tests that a framework would run side by side in one process. They share its breakpoints, so one
 * would lift a trap that another has yet to hit. They therefore take turns: a test waits while
 * another runs. One that blocks or runs long may need the next, which is then let in beside it.
 */
#pragma once

#include "tracer/binary.h"
#include "tracer/open_episode.h"

/* Whether the thread or goroutine @runner is at work, and not waiting. */
typedef bool (*IsBusyFunc)(Tracee *tracee, uint64_t runner);

/* Whether one more test may run now. */
bool turns_admit(Tracee *tracee, IsBusyFunc is_busy);

/*
 * Makes @episode the process's own, and sets the traps again. In the journal each turn is a new
 * episode with the mark and @name, so that a child process is found under the test that started it.
 */
void turns_take(Tracee *tracee, OpenEpisode *episode, const char *name, uint64_t runner);
void turns_give_up(Tracee *tracee, const OpenEpisode *episode);

/* A trap stays for a few more hits while a test that runs beside @episode has not hit it. */
TrapFate turns_note_hit(Tracee *tracee, const OpenEpisode *episode, const Function *function);

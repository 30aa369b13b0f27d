/*
 * Stops a command that hangs where no recorded test has a clock of its own. A long suite must be
 * left to finish, so the time counts only since the command last got on: since a recorded test ran,
 * a compiler did, or a new kind of line was printed.
 */
#pragma once

#include "base/input.h"

typedef struct Stall Stall;

/* It borrows the recording's @folder and @log. */
Stall *stall_new(const char *folder, Input *log, unsigned seconds);
void stall_free(Stall *stall);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stall, stall_free)

/* Tells it of progress that it cannot see for itself. */
void stall_note_progress(Stall *stall);

/* Kills the command @pid with all below it, if the time is up. Call it often. */
void stall_check(Stall *stall, int pid);

bool stall_has_killed(const Stall *stall);

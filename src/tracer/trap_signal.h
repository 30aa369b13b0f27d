/*
 * Keeps SIGTRAP as the program has set it. To deliver a breakpoint's signal, the kernel unblocks it
 * and drops its handler if it was blocked or ignored, and keeps no word of that. So the program's
 * own settings are followed as it makes them, and put back after each of our traps.
 */
#pragma once

#include "tracer/binary.h"

/* What a trap has undone. */
typedef struct {
    bool was_blocked;
    uint64_t handler; /* 0 if it is still set */
    bool was_pending; /* the program's own SIGTRAP was waiting, and ours merged with it */
} TrapSignal;

/* For a program that has just started, and inherits its settings. */
void trap_signal_begin(Thread *thread);

/* First and last thing at each trap. */
TrapSignal trap_signal_examine(Thread *thread);
void trap_signal_restore(Thread *thread, const TrapSignal *undone);

/* The program is about to get a SIGTRAP of its own. */
void trap_signal_note_delivery(Tracee *tracee);

/* For the C library. */
void trap_signal_add_hooks(Binary *library);

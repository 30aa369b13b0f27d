/*
 * Leaves a process as if it had never been traced: when the command has ended, and when the process
 * needs ptrace for itself, as a debugger's child and LeakSanitizer do.
 */
#pragma once

#include "tracer/binary.h"

/* Takes its traps out, and stops its threads. It may be freed before this returns. */
void release_begin(Tracee *tracee);

/* In place of going on, for a stopped thread of a process that is leaving. Either may be freed. */
void release_thread(Thread *thread);

/* For a process that is about to be freed, having ended by itself. */
void release_note_end(Tracee *tracee);

/* At each stop of a thread whose process awaits a child that has left: reads its status, if due. */
void release_read_wait(Thread *thread);

/* Gives the C library, and a sanitizer's, the hooks that tell when to leave. */
void release_add_hooks(Binary *library);
void release_add_sanitizer_hooks(Binary *binary);

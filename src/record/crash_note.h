/*
 * What the tracer leaves in the crash watch's folder, for src/record/crash_notes.c to read: a file
 * for each crash, whose names sort by time. Both sides come from one build, so this is no stored
 * format.
 */
#pragma once

#include <stdint.h>

#define CRASH_SUFFIX ".crash"
#define CRASH_COPY_SUFFIX ".program"

/* An empty file: some program ran that is not the system's, and so may be a native test. */
#define CRASH_OWN_PROGRAM_NAME "own-program"

#define CRASH_MOST_FRAMES 128
#define CRASH_MOST_PROCESSES 12

/*
 * Texts follow it, each ended by a NUL: the program's path and its /proc/self/maps; then, for the
 * process and each of its ancestors, the file that has its errors, and its arguments with
 * a line feed after each.
 */
typedef struct {
    int32_t signal;
    uint32_t is_forked;   /* it is a copy of its parent, which started no program of its own */
    uint32_t is_overflow; /* of the stack */
    uint32_t depth;
    uint64_t copy; /* the number in the name of the program's copy */

    /* Innermost first. Each is within the instruction that was running. */
    uint64_t frames[CRASH_MOST_FRAMES];
} CrashNote;

/*
 * Finds stack traces and compiler errors in a log, so that each is one crash with a root cause.
 *
 * Lines come cleaned: valid UTF-8 without colour, trailing space, time stamp or level, but with
 * their indentation. Blank lines count. A scanner belongs to one thread, and the crashes that it
 * returns to the caller.
 */
#pragma once

#include "base/slice.h"

#include <stdint.h>

#define CRASH_MAX_PLACES 32
#define CRASH_MAX_COUNT 100000

typedef struct {
    char *path;     /* as printed; for a kernel frame without a file, its module or "vmlinux" */
    uint32_t line;  /* 0 only for such a kernel frame */
    char *function; /* may be NULL */
} CodePlace;

typedef struct {
    const char *kind;               /* "java", "python", "asan", "compiler"... */
    uint32_t first_line, last_line; /* by the numbers that were fed; blocks never overlap */
    uint32_t cause_line;            /* the line that states the root cause */
    char *cause;                    /* that cause, trimmed */
    GArray *places; /* of CodePlace: the root cause's, innermost first, without the runtime's */
} Crash;

void crash_free(Crash *crash);

typedef struct CrashScanner CrashScanner;

CrashScanner *crash_scanner_new(void);
void crash_scanner_free(CrashScanner *scanner);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CrashScanner, crash_scanner_free)

/* Numbers must rise. @line is only lent. */
void crash_scanner_feed(CrashScanner *scanner, uint32_t number, Slice line);

/* In place of feeding line @number: takes @crash, which was found within that one line. */
void crash_scanner_add(CrashScanner *scanner, uint32_t number, Crash *crash);

/* The first CRASH_MAX_COUNT crashes in order, in an array that frees them. Empties the scanner. */
GPtrArray *crash_scanner_finish(CrashScanner *scanner);

/* Whether @line is a stack frame in any of the shapes. */
bool crash_line_is_frame(Slice line);

/* Whether @line says that a test passed, so that an "error" in the rest is what was tested. */
bool crash_line_is_pass(Slice line);

/*
 * Finds the first place on any line: a.c:12, A.java:[12,5], File "p.py", line 3, a.ts(12,5) or
 * x.cs:line 7, but no time, host:port or URL. *@path points into @line.
 */
bool crash_find_place(Slice line, Slice *path, uint32_t *number);

/* Writes the note of a crash. It is safe in a signal handler, on any thread. */
#pragma once

#include <signal.h>
#include <stdbool.h>

/* Leaves the process as it was. @info and @context are those that the handler was given. */
void crash_write(const char *folder, bool is_forked, const siginfo_t *info, void *context);

/* glibc's own name for sigaction(), which no stand-in, mock or sanitizer takes. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
int __sigaction(int number, const struct sigaction *action, struct sigaction *old);

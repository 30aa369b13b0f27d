/* The main loop: follows a command's processes as they fork, start programs, get signals and end.
 */
#pragma once

#include "tracer/tracer.h"

/* Begins to trace @pid, which is waiting to become the command. On failure errno has the cause. */
bool follow_begin(Tracer *tracer, pid_t pid);

/*
 * Returns when @pid has ended, or *@is_over is set, and every other process has been left. Some
 * signal must end its wait several times a second.
 */
void follow_run(Tracer *tracer, pid_t pid, const volatile sig_atomic_t *is_over);

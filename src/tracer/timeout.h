/* Kills a recorded process whose case has run past --timeout. Its stack is read as it dies. */
#pragma once

#include "tracer/tracer.h"

/* For each tick of the main loop. */
void timeout_check(Tracer *tracer, int64_t now);

/* Ctrl-Z stops a process's clock, which starts anew when the process is continued. */
void timeout_suspend(Tracee *tracee);
void timeout_resume(Tracee *tracee);

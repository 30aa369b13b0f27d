/* Kills a recorded process whose case has run past --timeout. Its stack is read as it dies. */
#pragma once

#include "tracer/tracer.h"

/* For each tick of the main loop. */
void timeout_check(Tracer *tracer, int64_t now);

/* Sees to a thread that has stopped with SIGTRAP. */
#pragma once

#include "tracer/tracer.h"

/* False if the signal is the program's own, and is to be delivered. */
bool traps_handle(Thread *thread);

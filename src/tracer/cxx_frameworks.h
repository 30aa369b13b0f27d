/* doctest and Catch2, whose cases' names and outcomes are read from the process's memory. */
#pragma once

#include "tracer/binary.h"

/* The hook for the function @symbol of @binary, or NULL. */
const Hook *cxx_frameworks_hook(Binary *binary, const char *symbol);

/*
 * Whether the breakpoint instruction that @thread has just run is that of a failed assertion, in a
 * framework that takes any tracer for a debugger. The thread's registers have been read.
 */
bool cxx_frameworks_break_into_debugger(const Thread *thread);

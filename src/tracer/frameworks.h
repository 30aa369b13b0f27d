/* The calls with which each test framework begins a case. src/record/ names and judges the cases.
 */
#pragma once

#include "tracer/binary.h"

/* For a binary that has the project's code. */
void frameworks_add_hooks(Tracer *tracer, Binary *binary);

/* For the C library. */
void frameworks_add_library_hooks(Binary *library);

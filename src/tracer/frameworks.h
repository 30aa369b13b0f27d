/*
 * The calls with which each test framework for C and C++ begins a case, and what the process's
 * memory tells of it. src/record/ names and judges the cases.
 */
#pragma once

#include "tracer/binary.h"

/* For a binary that has the project's code. */
void frameworks_add_hooks(Tracer *tracer, Binary *binary);

/* For any other, which may be a framework's shared library. */
void frameworks_add_foreign_hooks(Binary *binary);

/* For the C library. */
void frameworks_add_library_hooks(Binary *library);

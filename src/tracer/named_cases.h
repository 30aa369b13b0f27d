/* The cases of a home-made harness: calls of the functions that --case names. */
#pragma once

#include "tracer/binary.h"

/* For a binary that has the project's code. */
void named_cases_add_hooks(Binary *binary, char *const *patterns);

/* For the C library. */
void named_cases_add_library_hooks(Binary *library);

/* Reads the stacks file, which doc/formats.md describes. */
#pragma once

#include "base/input.h"
#include "spectrum/spectrum.h"

/* Whether @head, which has no white space in front, is the start of one. */
bool stacks_file_is_one(Slice head);

/* Adds the tests of @input to @spectrum, which after a failure holds only some of them. */
bool stacks_file_read(Spectrum *spectrum, Input *input, Job *job, GError **error);

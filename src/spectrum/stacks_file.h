/* Reads the stacks file, which doc/formats.md describes. */
#pragma once

#include "base/input.h"
#include "spectrum/spectrum.h"

/* These start comments, which a reader of the format that does not know them passes over. */
#define STACKS_FILE_KIND "# recorded "
#define STACKS_FILE_EXIT "# exit\t"

/* Whether @line gives the stack at an exit, and is no comment of free text. */
bool stacks_file_is_exit(Slice line);

/* Whether @head, which has no white space in front, is the start of one. */
bool stacks_file_is_one(Slice head);

/* Whether it does so without a mistake, as no log would. */
bool stacks_file_is_surely_one(Slice head);

/* Adds the tests of @input to @spectrum, which after a failure holds only some of them. */
bool stacks_file_read(Spectrum *spectrum, Input *input, Job *job, GError **error);

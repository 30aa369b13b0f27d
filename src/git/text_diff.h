/* Compares two texts line by line, as git does. */
#pragma once

#include "git/hunks.h"

/* Appends each Hunk to @hunks. */
bool text_diff(Slice old, Slice new, DiffMode mode, GArray *hunks, GError **error);

/* Opens the text files that one operand stands for: itself, or those in a folder or an archive. */
#pragma once

#include "base/input.h"

/*
 * Adds to @texts, a GPtrArray of Input, a plain input for each. Those of a zip or tar archive are
 * scratch copies, so the names in it never reach the file system. Members that are empty or binary
 * are left out, with a notice; but there must be one text at least.
 */
bool bundle_open(Input *input, GPtrArray *texts, Job *job, GError **error);
bool bundle_open_folder(const char *path, GPtrArray *texts, Job *job, GError **error);

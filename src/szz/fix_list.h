/* Reads a list of fixes: pyszz's input, a table with the same names, or one revision a line. */
#pragma once

#include "base/input.h"
#include "base/json.h"

#define FIX_KEY "fix_commit_hash"
#define ORIGINS_KEY "bug_commit_hash"

/*
 * A JSON array with an object for each fix, whose revision is under FIX_KEY. An entry of a JSON
 * list or a table keeps its other keys, and may lack that one.
 */
json_t *fix_list_read(Input *input, GError **error);

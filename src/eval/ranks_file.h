/* Reads a table of ranks as a spreadsheet saves it: a row for each bug, a column for each formula.
 */
#pragma once

#include "base/input.h"
#include "eval/fault_ranks.h"

/* The table has a bug, and the formulas in @wanted, in that order; or all, if that is empty. */
RankTable *ranks_file_read(Input *input, const GPtrArray *wanted, Job *job, GError **error);

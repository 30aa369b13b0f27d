/* Ranks recordings whose faulty functions are known, as each folder's bugs.json lists them. */
#pragma once

#include "base/job.h"
#include "eval/fault_ranks.h"

/*
 * @paths are such folders, or one table of ranks. The table has a bug, and the formulas in @names,
 * in that order; or all, if that is empty.
 */
RankTable *known_faults_rank(const GPtrArray *paths, const GPtrArray *names, Job *job,
                             GError **error);

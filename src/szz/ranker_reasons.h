/* Puts what points to a commit into sentences that a person can check, with the lines behind each.
 */
#pragma once

#include "szz/pool.h"

/* Adds at least one reason to @candidate, whose chains and features are known. */
void reasons_give(const Pool *pool, const PoolEntry *entry, const Trace *trace,
                  Candidate *candidate);

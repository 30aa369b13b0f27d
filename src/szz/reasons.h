/* Puts what points to a lead into sentences that a person can check, with the lines behind each. */
#pragma once

#include "szz/pool.h"

/* Adds at least one reason to @candidate, whose chains and features are known. */
void reasons_give(const Pool *pool, const Lead *lead, const Trace *trace, Candidate *candidate);

/* Orders hunks as the ranking does. The order decides how many runs it takes, never the answer. */
#pragma once

#include "investigation/commits.h"
#include "proof/reversal.h"

/* Sorts the hunks, the most likely first. */
bool hunks_order(Reversal *reversal, const SuspectCommits *ranking, Job *job, GError **error);

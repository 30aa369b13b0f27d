/* Guesses which hunks broke the tests. The order decides how many runs it takes, never the answer.
 */
#pragma once

#include "proof/reversal.h"
#include "runners/failures.h"
#include "spectrum/suspects.h"

/* Sorts the hunks, the most likely first. @failures and @suspects may be NULL. */
void hunks_order(Reversal *reversal, const Failures *failures, const Suspects *suspects);

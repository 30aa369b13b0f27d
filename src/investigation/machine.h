/* What a failed run's log and status say of the machine, so that the code is not blamed for it. */
#pragma once

#include "base/input.h"
#include "investigation/finding.h"

/*
 * Adds a finding for each shortage that the @failed logs show and the @passed ones do not, and for
 * each tool whose version differs from that in the last of @passed. Both are of Input. @status is
 * the run's, as a shell has it, or 0 if none is known.
 */
bool machine_examine(const GPtrArray *failed, const GPtrArray *passed, int status, json_t *findings,
                     Job *job, GError **error);

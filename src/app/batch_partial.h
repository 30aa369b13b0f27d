/* What a batch of fixes shows a watcher before it ends. */
#pragma once

#include "base/job_watch.h"

/*
 * A JSON array with the batch's entries, and null for each that is not yet traced. No one changes
 * them. Given as a job's earlier result, they are not traced again.
 */
extern const PartialKind batch_partial;

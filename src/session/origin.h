/*
 * Tells what was written to this very file from what came with it when it was copied here, which
 * may be a stranger's. The mark is the file's inode and time of birth: a copy has others, and
 * whoever made the original cannot know them. These run within a transaction.
 */
#pragma once

#include "base/db.h"

/* Whether @run was added here. Call origin_claim_runs() before each run is added. */
bool origin_owns_run(Db *db, int64_t run);
void origin_claim_runs(Db *db);

/* The same for the saved view. */
bool origin_owns_view(Db *db);
void origin_claim_view(Db *db);

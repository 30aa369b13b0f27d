/*
 * The history index: jumps over the commits that left a file alone. Tracing works without it, only
 * more slowly. It lives in the Repo's cache, and any thread may use it.
 */
#pragma once

#include "git/repo.h"

/*
 * Moves @file's commit back along first parents to the one that last changed its path, and sets
 * its blob, which is left unset if the path is absent. False if the index cannot tell.
 */
bool index_last_change(Repo *repo, FileVersion *file);

/*
 * Indexes what is missing of the history of @tips, a GArray of Oid, on @threads threads or, with 0,
 * one for each core. It fails only if the job is cancelled, and then keeps what it has done.
 */
bool index_build(Repo *repo, const GArray *tips, unsigned threads, Job *job, GError **error);

/* Indexes the history of @commit, unless that is done or no index is kept. It is quick then. */
bool index_ensure(Repo *repo, const Oid *commit, Job *job, GError **error);

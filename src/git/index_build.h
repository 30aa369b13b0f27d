/* Builds and extends a repository's history index. Tracing works without it, only more slowly. */
#pragma once

#include "git/repo.h"

/*
 * Indexes what is missing of the history of @tips, a GArray of Oid, on @threads threads or, with 0,
 * one for each core. It fails only if the job is cancelled, and then keeps what it has done.
 */
bool index_build(Repo *repo, const GArray *tips, unsigned threads, Job *job, GError **error);

/* Indexes the history of @commit, unless that is done or no index is kept. It is quick then. */
bool index_ensure(Repo *repo, const Oid *commit, Job *job, GError **error);

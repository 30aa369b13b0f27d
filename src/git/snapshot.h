/*
 * The uncommitted changes as a commit on top of HEAD, so that whatever reads commits can read them.
 *
 * It holds the files as they are in the work tree, staged or not, and exists only in memory, for
 * the life of its Repo. It has no message. oid_is_uncommitted() knows its name, which must never
 * be stored or indexed. Any thread may take one.
 */
#pragma once

#include "git/repo.h"

/* There being no changes is ERROR_NOT_FOUND. */
bool snapshot_take(Repo *repo, Oid *commit, Job *job, GError **error);

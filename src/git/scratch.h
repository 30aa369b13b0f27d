/*
 * A copy of the repository under study, in which a build may write what it likes.
 *
 * It borrows the objects, so it costs only the files of the work tree, and any commit can be
 * checked out in it. It has the same HEAD, refs, index, submodules and uncommitted changes, but no
 * remotes, no hooks and no build products. The original is only read. A Scratch belongs to one
 * thread.
 */
#pragma once

#include "git/repo.h"

typedef struct Scratch Scratch;

/* Fills @folder, which exists and is empty. The caller removes it, after a failure too. */
Scratch *scratch_new(Repo *repo, const char *folder, Job *job, GError **error);
void scratch_free(Scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)

/*
 * Fills @folder likewise, but with @commit and its submodules as they were committed, and HEAD
 * detached there. A submodule's commit that is not at hand is ERROR_NOT_FOUND.
 */
bool scratch_check_out(Repo *repo, const Oid *commit, const char *folder, Job *job, GError **error);

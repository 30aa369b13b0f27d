/* Tells which of a commit's added files are deleted ones under a new name. */
#pragma once

#include "git/commit.h"
#include "git/tree.h"

/* What @commit changed against its first parent, as a GArray of Change, with renames paired. */
GArray *commit_changes(Repo *repo, const Commit *commit, Job *job, GError **error);

/* False if a fetch into a partial clone could pair @changes otherwise, so they must not be kept. */
bool renames_are_settled(Repo *repo, const GArray *changes);

/*
 * Sets @old to what @file, which commit @parent lacks, was called there. Its blob is left unset
 * if the file is new.
 */
bool rename_source(Repo *repo, const FileVersion *file, const Oid *parent, FileVersion *old,
                   Job *job, GError **error);

/* Finds the files of the work tree that differ from HEAD's, for snapshot.c. */
#pragma once

#include "git/tree_edit.h"

#include <git2.h>

/*
 * Adds them to @edits, with their content as git would store it. @handle is the caller's own, and
 * @head is the tree that it has checked out.
 */
bool uncommitted_find(Repo *repo, git_repository *handle, git_tree *head, GTree *edits, Job *job,
                      GError **error);

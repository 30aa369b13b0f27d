/* Finds files in a commit's tree, and the files that differ between two trees. */
#pragma once

#include "git/repo.h"

/* One file that differs. Submodule entries are never listed. */
typedef struct {
    const char *old_path, *new_path; /* NULL on the side that lacks the file */
    Oid old_blob, new_blob;          /* equal when only the mode or the name changed */
} Change;

/* Sets @blob to the file at @path under @tree, or unsets it if there is none. */
bool tree_find(Repo *repo, const Oid *tree, const char *path, Oid *blob, GError **error);

/* Fills in @file. A path that is no file in @commit is ERROR_NOT_FOUND. */
bool tree_file_at(Repo *repo, const Oid *commit, const char *path, FileVersion *file,
                  GError **error);

/* git's mode of the file at @path in @commit, such as 0100755; 0 if there is none. */
uint32_t tree_file_mode(Repo *repo, const Oid *commit, const char *path);

/*
 * The changes from commit @old, which may be NULL, to commit @new, as a GArray of Change in the
 * order of their paths. A renamed file is one deletion and one addition: see renames.h.
 */
GArray *tree_changes(Repo *repo, const Oid *old, const Oid *new, Job *job, GError **error);

/* The same between two trees. One that is not set is empty. */
GArray *tree_compare(Repo *repo, const Oid *old, const Oid *new, Job *job, GError **error);

static inline const char *change_path(const Change *change)
{
    return change->new_path ? change->new_path : change->old_path;
}

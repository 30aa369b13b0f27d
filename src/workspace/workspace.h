/*
 * A private copy of the project, in which the user's command may write what it likes. It keeps one
 * path however often it is filled, so that compiler caches work. It belongs to one thread.
 */
#pragma once

#include "base/temp_folder.h"
#include "git/repo.h"

typedef struct {
    Repo *repo;
    char *original; /* the project's root, as a real path */
    char *below;    /* the current folder, from that root: "" or with a leading slash */
    char *root;     /* of the copy */
    char *folder;   /* the current one, in the copy */

    /* Private. */
    TempFolder *temporary;
    const char *scratch;
    GArray *own_files;
} Workspace;

/* Makes an empty folder in TMPDIR, which is named for @purpose. Freeing removes it. */
Workspace *workspace_new(Repo *repo, const char *purpose, GError **error);
void workspace_free(Workspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_free)

/*
 * Empties the copy, and fills it with @commit or, with NULL, the work tree. A submodule's commit
 * that is not at hand is ERROR_NOT_FOUND.
 */
bool workspace_fill(Workspace *workspace, const Oid *commit, Job *job, GError **error);

/* Where the absolute @path is in the copy; NULL if it lies outside the project. */
char *workspace_path(const Workspace *workspace, const char *path);

/*
 * The command @words as they must be in the copy. A file that they name and git does not track,
 * such as a script written for the search, is put in every later filling, and its digest added to
 * @key.
 */
GStrv workspace_adopt_command(Workspace *workspace, const GPtrArray *words, GString *key);

/* @environment, which it takes, as it must be in the copy. */
GStrv workspace_adopt_environment(const Workspace *workspace, GStrv environment);

/*
 * A private copy of the project, in which the user's command may write what it likes.
 *
 * The command sees it at the project's own path, in a mount namespace. Where those are denied it
 * lies at another path, to which the command is redirected. Freeing removes it. It belongs to one
 * thread.
 */
#pragma once

#include "git/scratch.h"

typedef enum {
    WORKSPACE_AS_BUILT, /* everything in the tree, ignored files included */
    WORKSPACE_CLEAN,    /* only the sources; each workspace_show() starts afresh */
} WorkspaceKind;

typedef struct {
    Repo *repo;
    WorkspaceKind kind;    /* a bare repository's is always clean */
    char *original;        /* the project's root, as a real path */
    char *below;           /* the command's folder, from that root: "" or with a leading slash */
    char *root;            /* of the copy, as the command sees it; the original, where it can be */
    char *folder;          /* likewise, the one in which it runs */
    char *stored_at;       /* where we reach that root, if not at the same path; else NULL */
    const char *temporary; /* a folder that is the same for us and for the command */
    struct WorkspaceState *state;
} Workspace;

/* A copy of the tree as it is now. @folder is the real path in which the command is to run. */
Workspace *workspace_new(Repo *repo, WorkspaceKind kind, const char *folder, Job *job,
                         GError **error);
void workspace_free(Workspace *workspace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Workspace, workspace_free)

/*
 * Takes in what a command needs besides; call it before that first runs. A build folder outside
 * the tree that @words or @environment name gets a private copy too. A clean workspace is given
 * the untracked files that @words name, such as a script written for the search.
 */
bool workspace_admit(Workspace *workspace, char *const *words, char *const *environment, Job *job,
                     GError **error);

/*
 * Makes the tracked files those of @commit, which may be a snapshot of the uncommitted changes, and
 * then applies @edits (of FileEdit; may be NULL), undoing earlier ones. Only files that differ are
 * written, and each then looks newer than all that was built from it. A submodule's commit that is
 * not at hand is ERROR_NOT_FOUND.
 */
bool workspace_show(Workspace *workspace, const Oid *commit, const GArray *edits, Job *job,
                    GError **error);

/* Makes every tracked source look changed, for a build that misses a dependency. */
bool workspace_touch_sources(Workspace *workspace, GError **error);

/* The same for those of C and C++ alone, so that they are compiled again with the probe's hooks. */
bool workspace_touch_native_sources(Workspace *workspace, GError **error);

/* New lists: a command and its environment as they must be in the copy. */
GStrv workspace_words(const Workspace *workspace, char *const *words);
GStrv workspace_environment(const Workspace *workspace, char *const *environment);

/* Whether the user's real @path has a private copy. */
bool workspace_covers(const Workspace *workspace, const char *path);

/* A new list of the private copies, as the command sees them. The project's comes first. */
GStrv workspace_private_folders(const Workspace *workspace);

/* A new string: where we reach what the command sees at the absolute @path. @workspace may be NULL.
 */
char *workspace_reach(const Workspace *workspace, const char *path);

/*
 * The three parts of running a command in it. The second is for the child between fork and exec,
 * and leaves the cause of a failure in errno. The last kills whatever the command left running.
 */
bool workspace_begin_command(const Workspace *workspace, GError **error);
bool workspace_enter(const Workspace *workspace);
void workspace_end_command(const Workspace *workspace, Job *job);

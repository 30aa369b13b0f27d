/* A commit's change as the lines of a unified diff, each of which knows where it belongs. */
#pragma once

#include "git/commit.h"

typedef enum {
    PATCH_FILE,
    PATCH_HUNK,
    PATCH_CONTEXT,
    PATCH_REMOVED,
    PATCH_ADDED,
} PatchLineKind;

typedef struct {
    PatchLineKind kind;
    SourceLine source; /* in the parent if removed, else in the commit; line 0 for a heading */
    char *text;
} PatchLine;

/* A GArray of PatchLine: the change against the first parent, with three lines of context. */
GArray *patch_of_commit(Repo *repo, const Oid *commit, Job *job, GError **error);

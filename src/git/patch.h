/*
 * A commit's change: as lines to show, as counts, and as the text that git diff prints. Safe from
 * any thread.
 */
#pragma once

#include "git/commit.h"
#include "git/repo.h"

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

/* Lines of text, against the first parent. */
typedef struct {
    uint64_t added, removed;
} CommitStats;

bool commit_stats(Repo *repo, const Oid *commit, CommitStats *stats, Job *job, GError **error);

/* Against the first parent. A commit that changes more than @max_files is ERROR_USAGE. */
GString *unified_diff(Repo *repo, const Oid *commit, size_t max_files, GError **error);

typedef struct {
    Slice text;
    uint32_t mode; /* git's; 0 on the side that lacks the file */
} PatchSide;

/* Appends what git apply needs to turn the file @path from @old into @new. */
bool patch_append_file(GString *patch, const char *path, PatchSide old, PatchSide new,
                       unsigned context, GError **error);

/* A repository as the analyses see it: the files that HEAD has, and the manifests among them. */
#pragma once

#include "git/tree.h"
#include "similar/bug.h"

typedef struct {
    GArray *files;       /* of Change, each an addition; those nearest the root first */
    BugDetails *details; /* with no patch */
} Codebase;

/* What cannot be read is left out: a repository with no commit has no files. */
Codebase *codebase_read(Repo *repo, bool (*is_manifest)(const char *path), Job *job);
void codebase_free(Codebase *codebase);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Codebase, codebase_free)

/* Whether @path lies in a copy of another project. */
bool path_is_vendored(const char *path);

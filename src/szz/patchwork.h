/*
 * The edits of one commit against its first parent, with both sides' text, read as they are asked
 * for. A patchwork belongs to one thread, and lends what it returns.
 */
#pragma once

#include "git/blob.h"
#include "git/commit.h"
#include "git/hunks.h"

/* What the commit did to one file. The side that lacks the file has no path and an empty blob. */
typedef struct {
    FileVersion old, new;
    Blob *old_blob, *new_blob;
    const Hunks *hunks; /* ignoring white space */
    uint32_t removed;   /* lines, in all those hunks */
} Edit;

typedef struct {
    Repo *repo;
    Commit commit;
    Job *job;

    /* Private. */
    GHashTable *edits; /* by new path */
    GPtrArray *all;    /* NULL until asked for */
} Patchwork;

Patchwork *patchwork_new(Repo *repo, const Oid *commit, Job *job, GError **error);
void patchwork_free(Patchwork *patchwork);

/* The edit that made @file, which is a file of the patchwork's commit. */
const Edit *patchwork_edit(Patchwork *patchwork, const FileVersion *file, GError **error);

/* Each Edit of a text file that the parent has; none if the commit is too large to search. */
const GPtrArray *patchwork_sources(Patchwork *patchwork, GError **error);

/*
 * Keeps the tracked files in a copy of the work tree at one commit or another.
 *
 * The copy and each of its submodules get a .git of their own, which borrows the objects. It has
 * the original's refs, but no remotes and no hooks. The original is only read. A Scratch belongs to
 * one thread.
 */
#pragma once

#include "git/repo.h"

typedef struct Scratch Scratch;

/* A file that is shown in place of the commit's. */
typedef struct {
    const char *path; /* from the root; interned */
    GBytes *content;  /* as git would store it; NULL for no such file */
    Oid like;         /* a commit that has the file with the mode that it is to have */
} FileEdit;

/* Absolute paths, which must outlive the Scratch. */
typedef struct {
    const char *original; /* the work tree, without links */
    const char *copy;     /* where we write the copy */
    const char *shown_at; /* where a command sees the copy */
    const char *lent_at;  /* where a command sees the original, for its objects */
} ScratchPlace;

/* The real paths of the folders in which git keeps the history of @repo. */
GPtrArray *scratch_git_folders(Repo *repo);

/* For a copy that is still empty. */
Scratch *scratch_new(Repo *repo, const ScratchPlace *place, GError **error);
void scratch_free(Scratch *scratch);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)

/* For a copy that holds the work tree's files with their times. It gets the same HEAD and index. */
bool scratch_adopt(Scratch *scratch, Job *job, GError **error);

/* Removes everything from the copy. */
bool scratch_empty(Scratch *scratch, GError **error);

/*
 * Makes the tracked files those of @commit, which may be a snapshot, with @edits (of FileEdit, or
 * NULL). Only files that differ are written. They share one time, which is later than that of any
 * other file. A submodule's commit that is not at hand is ERROR_NOT_FOUND, and changes nothing.
 */
bool scratch_show(Scratch *scratch, const Oid *commit, const GArray *edits, Job *job,
                  GError **error);

/* Gives such a time to the files at @paths or, with NULL, to all that are tracked. */
bool scratch_touch(Scratch *scratch, const GPtrArray *paths, GError **error);

/* Whether @path is tracked in the copy as it is now, and whether the original's HEAD has it. */
bool scratch_tracks(const Scratch *scratch, const char *path);
bool scratch_is_committed(const Scratch *scratch, const char *path);

/* The folders of the original, and of the submodules met so far, whose objects are borrowed. */
GPtrArray *scratch_borrowed_folders(const Scratch *scratch);

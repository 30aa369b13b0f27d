/*
 * The hunks between two commits, of which any can be taken back: in the later commit, or in any
 * other that still has their lines. A set of them is a GArray of unsigned, by their places in the
 * list.
 */
#pragma once

#include "git/blob.h"
#include "git/hunks.h"
#include "investigation/causes.h"
#include "source/source.h"

typedef struct {
    const char *path;
    Blob *old, *new; /* NULL on the side that lacks the file */
    Source *old_source, *new_source;

    /* It is added, deleted or binary, or only its mode changed: one hunk stands for all of it. */
    bool is_whole;
} ChangedFile;

typedef struct {
    const ChangedFile *file;
    Hunk lines;

    /* For whoever orders them. */
    double score;
    bool is_run; /* a failing test is known to run its function or, outside any, its file */
} ChangedHunk;

/* Reference counted. */
typedef struct {
    Repo *repo;
    Oid from, commit;
    GPtrArray *files; /* of ChangedFile */
    GArray *hunks;    /* of ChangedHunk; it may be sorted and cut before any set is made */
} Reversal;

Reversal *reversal_new(Repo *repo, const Oid *from, const Oid *commit, Job *job, GError **error);
Reversal *reversal_ref(Reversal *reversal);
void reversal_free(Reversal *reversal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Reversal, reversal_free)

static inline ChangedHunk *reversal_hunk(const Reversal *reversal, unsigned index)
{
    return &g_array_index(reversal->hunks, ChangedHunk, index);
}

/*
 * Takes back the hunks of @set in @commit as changed by @edits, which is of FileEdit, and adds the
 * result to those. False if their lines are no longer there.
 */
bool reversal_apply(const Reversal *reversal, const GArray *set, const Oid *commit, GArray *edits);

/*
 * Likewise, but it follows lines that were moved or re-indented. Where they went is a guess, so the
 * result counts only once an experiment has passed with it.
 */
bool reversal_apply_moved(const Reversal *reversal, const GArray *set, const Oid *commit,
                          GArray *edits);

/* A patch that takes them back in their own commit and, if it can, applies in @later too. */
char *reversal_patch(const Reversal *reversal, const GArray *set, const Oid *later, GError **error);

/* A patch that makes @edits in @commit, as those of several reversals. */
char *reversal_patch_of_edits(Repo *repo, const Oid *commit, const GArray *edits, GError **error);

/* The hunk with its place in the commit @later. The caller frees its strings. */
FaultyHunk reversal_describe(const Reversal *reversal, unsigned index, const Oid *later);

/* Whether @other has each hunk of @set too: the same lines removed and added, in the same file. */
bool reversal_is_within(const Reversal *reversal, const GArray *set, const Reversal *other);

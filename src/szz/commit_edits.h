/*
 * The edits of one commit against its first parent, with both sides' text and tokens, read as they
 * are asked for. It belongs to one thread, and lends what it returns.
 */
#pragma once

#include "git/blob.h"
#include "git/commit.h"
#include "git/hunks.h"
#include "szz/code.h"

/* A file before or after. Where it is absent it has no path, and its blob is empty. */
typedef struct {
    FileVersion file;
    Blob *blob;

    /* Private: see the side_ functions. */
    Source *source;
    GArray *code;
    GHashTable *functions;
} Side;

/* What the commit did to one file. */
typedef struct {
    Side old, new;
    const Hunks *hunks;      /* ignoring white space */
    uint32_t removed, added; /* lines, in all those hunks */
} Edit;

/* The old lines that a new one may stand for: those of its hunk, if they are not too far off. */
typedef struct {
    uint32_t first, end;
    uint32_t expected; /* the one that is as far into the hunk */
    bool is_one_for_one;
} Counterparts;

typedef struct {
    Repo *repo;
    Commit commit;
    Job *job;

    /* Private. */
    bool is_reversed;
    GHashTable *edits;  /* by the path of their new side */
    GArray *changes;    /* NULL until asked for */
    GPtrArray *sources; /* likewise */
} CommitEdits;

CommitEdits *commit_edits_new(Repo *repo, const Oid *commit, Job *job, GError **error);

/* The edits that would undo @commit, which has a parent: its removed lines are their added ones. */
CommitEdits *commit_edits_new_reversed(Repo *repo, const Oid *commit, Job *job, GError **error);

void commit_edits_free(CommitEdits *edits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CommitEdits, commit_edits_free)

/* What the commit changed, never reversed, as a GArray of Change. */
const GArray *commit_edits_changes(CommitEdits *edits, GError **error);

/* The edit whose new side is @file. */
Edit *commit_edits_of_file(CommitEdits *edits, const FileVersion *file, GError **error);

/* Each Edit whose old side is a text file; none if the commit is too large to search. */
const GPtrArray *commit_edits_sources(CommitEdits *edits, GError **error);

/* @line is one that a hunk added. */
Counterparts edit_counterparts(const Edit *edit, uint32_t line);

const Source *side_source(Side *side);
Code side_code(Side *side);

/* Whether any of @count lines from @first is more than comments and white space. */
bool side_has_code(Side *side, uint32_t first, uint32_t count);

/* The first function called @name, or NULL. */
const Function *side_function(Side *side, const char *name);

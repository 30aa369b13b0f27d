/*
 * Measures changes against a failure. The unit is one hunk's part in one function, or outside any;
 * a hunk, a function and a commit each weigh what their parts do together. One thread fills a
 * Scoring, and once it is finished any may read it.
 */
#pragma once

#include "git/hunks.h"
#include "git/tree.h"
#include "investigation/activity.h"
#include "investigation/measures.h"
#include "investigation/symptoms.h"

/* What is known of a failure. It owns all of it. */
typedef struct {
    Oid bad;
    Activities *activities;
    Symptoms *symptoms;
    GPtrArray *confirmed, *ruled_out; /* functions, as "path:function" */
} Clues;

/* Its strings belong to the Scoring, or are interned. */
typedef struct {
    Oid commit, parent;
    Change change; /* has no paths if it stands for a whole commit that was not read */
    Hunk hunk;
    bool has_hunk;  /* or else it stands for its whole file */
    uint32_t line;  /* its first, in the commit */
    uint64_t print; /* of the first line that it added and can be known by; or 0 */

    const char *path;       /* at the bad end */
    const char *function;   /* may be NULL */
    const char *suspect;    /* "path:function" at the bad end; NULL if it is in none there */
    uint32_t function_line; /* of that; 0 if unknown */

    bool is_layout, is_run;
    ChangeMeasures measures;
    double weight; /* once the Scoring is finished */
} ScoredPart;

typedef enum {
    READ_POINTED_TO, /* only the files that the failure points to */
    READ_CODE,       /* all but documents */
    READ_ALL,
} ReadDepth;

typedef struct Scoring Scoring;

/* It takes @clues. */
Scoring *scoring_new(Repo *repo, Clues *clues);

/* For further changes, with all that the finished @earlier knows. That must outlive it. */
Scoring *scoring_new_beside(Repo *repo, const Scoring *earlier);

void scoring_free(Scoring *scoring);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scoring, scoring_free)

/* Commits are added from the latest back. With NULL for @changes, one part stands for it all. */
bool scoring_add(Scoring *scoring, const Oid *commit, const Oid *parent, const GArray *changes,
                 ReadDepth depth, Job *job, GError **error);

/* Gives a part a measure. The Scoring keeps a copy of @detail, which may be NULL. */
void scoring_set(Scoring *scoring, ScoredPart *part, ChangeMeasure measure, double value,
                 const char *detail);

/* Weighs the parts, now that it is known how rare each word is. */
void scoring_finish(Scoring *scoring);

/* Of ScoredPart. Those of a commit, and those of a hunk, lie together. */
GArray *scoring_parts(const Scoring *scoring);

const Clues *scoring_clues(const Scoring *scoring);
size_t scoring_bytes_read(const Scoring *scoring);

static inline ScoredPart *scoring_part(const Scoring *scoring, size_t index)
{
    return &g_array_index(scoring_parts(scoring), ScoredPart, index);
}

/*
 * Which change broke the tests, before any fix exists: one ranking of commits, of their hunks and
 * of the functions that those are in. scoring.h measures the changes, and this adds what is known
 * of each commit as a whole.
 */
#pragma once

#include "git/walk.h"
#include "investigation/causes.h"
#include "investigation/line_votes.h"
#include "investigation/scoring.h"
#include "session/marks.h"
#include "szz/trace.h"

/* All of it is lent. */
typedef struct {
    CommitRange range;             /* its tip may be the uncommitted changes */
    const char *trunk;             /* the branch that work is merged into; may be NULL */
    GArray *votes;                 /* of Vote */
    GArray *confirmed, *ruled_out; /* of Oid */
    bool has_passing_tests;        /* with stacks */
    const Marks *marks;            /* for those on hunks; may be NULL */
    const Causes *causes;          /* whose commits and hunks come first; may be NULL */
} CommitQuestion;

typedef struct {
    Oid commit;
    double score;    /* its share of the weight */
    GArray *reasons; /* of Reason, the strongest first */
    bool is_added;   /* the user named it */
} SuspectCommit;

/* Its paths are interned. */
typedef struct {
    Oid commit;
    const char *path; /* these two are its place at the bad end, or as near to it as is known */
    uint32_t line;
    const char *commit_path; /* and these, its place in the commit */
    Hunk lines;
    char *function;  /* may be NULL */
    char *diff;      /* the first lines that it removed and added, each after - or + */
    double score;    /* its share of the weight of the hunks that it was ranked with */
    GArray *reasons; /* of Reason, the strongest first */
    bool is_layout;  /* it changes only white space or comments */
    bool is_run;     /* a failing test is known to run its function or, outside any, its file */
} SuspectHunk;

typedef struct {
    char *name;       /* "path:function", as the spectrum has it if it does */
    const char *path; /* interned */
    uint32_t line;    /* at the bad end: of its best hunk, else of its definition; 0 if unknown */
    double score;     /* its share of the weight */
    GArray *reasons;  /* of Reason, the strongest first */
} SuspectFunction;

/* Any thread may read it. */
typedef struct {
    CommitRange range;
    GArray *ranked;   /* of SuspectCommit, best first */
    size_t cosmetic;  /* how many were dropped because they change no token */
    size_t ruled_out; /* and how many because of a mark */
    bool heeds_marks;
    CommitBook *commits; /* holds those that are ranked */
    GPtrArray *remarks;  /* what is missing, or limits the answer */
    bool is_unrelated;   /* the failure points only to files that the project lacks */

    GArray *hunks;     /* of SuspectHunk: the best few of all the commits, best first */
    GArray *functions; /* of SuspectFunction, likewise; empty if nothing points to any */

    /* Of the first of each list: a guess, or likely. */
    Certainty commit_certainty, function_certainty, hunk_certainty;
    bool has_signal; /* something of the failure, and not age alone, tells the commits apart */

    Scoring *scoring; /* what was measured; NULL in a result that was read back */
} SuspectCommits;

/* It takes @clues. */
SuspectCommits *commits_rank(Repo *repo, const CommitQuestion *question, Clues *clues, Job *job,
                             GError **error);

/* With none ranked yet. */
SuspectCommits *suspect_commits_new(const CommitRange *range);

/* Drops one reference to it. */
void suspect_commits_free(SuspectCommits *commits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SuspectCommits, suspect_commits_free)

/* An empty GArray of SuspectHunk, which owns what is put in it. */
GArray *suspect_hunks_new(void);

/*
 * Of SuspectHunk: all those of any @commit, the most suspect first. The first compares it with its
 * first parent, and the second is given the @changes since @parent. @commits has its scoring.
 */
GArray *suspect_hunks_of(const SuspectCommits *commits, Repo *repo, const Oid *commit, Job *job,
                         GError **error);
GArray *suspect_hunks_among(const SuspectCommits *commits, Repo *repo, const Oid *commit,
                            const Oid *parent, const GArray *changes, Job *job, GError **error);

/* For sorting SuspectCommit, best first. */
int suspect_commit_order(const void *left, const void *right);

static inline const SuspectCommit *suspect_commit_at(const SuspectCommits *commits, size_t place)
{
    return &g_array_index(commits->ranked, SuspectCommit, place);
}

/* These two give NULL past the last. */
static inline const SuspectHunk *suspect_hunk_at(const GArray *hunks, size_t place)
{
    return place < hunks->len ? &g_array_index(hunks, SuspectHunk, place) : NULL;
}

static inline const SuspectFunction *suspect_function_at(const SuspectCommits *commits,
                                                         size_t place)
{
    return place < commits->functions->len
               ? &g_array_index(commits->functions, SuspectFunction, place)
               : NULL;
}

/*
 * Which commit broke the tests, before any fix exists. The suspect functions, or the places that a
 * log names, vote for the commits that wrote their lines, after Fonte (An, Hong, Kim and Yoo).
 */
#pragma once

#include "git/walk.h"
#include "szz/trace.h"

/* A place that the failure points to. Its strings are lent. */
typedef struct {
    const char *path;
    const char *function; /* may be NULL */
    uint32_t line;        /* 0 for the function, or else the file, as a whole */
    double weight;
} Vote;

typedef struct {
    CommitRange range; /* its tip may be the uncommitted changes */
    GArray *votes;     /* of Vote */
    const char *tests; /* the failing tests' names */
    const char *log; /* the lines of the log that stand out; given only where there are no stacks */
    GArray *ruled_out; /* of Oid; may be NULL */
    const char *stray; /* a file that the log names and the project lacks; may be NULL */
} CommitQuestion;

typedef struct {
    Oid commit;
    double score;    /* its share of the weight */
    GArray *reasons; /* of Reason, the strongest first */
    bool is_added;   /* the user named it */
} SuspectCommit;

/* Any thread may read it. */
typedef struct {
    CommitRange range;
    GArray *ranked;      /* of SuspectCommit, best first */
    size_t cosmetic;     /* how many were dropped because they change no token */
    CommitBook *commits; /* holds those that are ranked */
    GPtrArray *remarks;  /* what is missing, or limits the answer */
    bool is_unrelated;   /* the failure points only to files that the project lacks */
} SuspectCommits;

SuspectCommits *commits_rank(Repo *repo, const CommitQuestion *question, Job *job, GError **error);

/* With none ranked yet. */
SuspectCommits *suspect_commits_new(const CommitRange *range);

/* Drops one reference to it. */
void suspect_commits_free(SuspectCommits *commits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SuspectCommits, suspect_commits_free)

/* For sorting SuspectCommit, best first. */
int suspect_commit_order(const void *left, const void *right);

/* What is passed on the way to the commit that wrote a suspect line. */
extern const SkipRules skip_cosmetic;

static inline const SuspectCommit *suspect_commit_at(const SuspectCommits *commits, size_t place)
{
    return &g_array_index(commits->ranked, SuspectCommit, place);
}

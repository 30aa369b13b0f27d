/*
 * Finds the first bad commit of a ranked range by running the user's command. Where it cannot
 * confirm one, it still gives the candidates. A search belongs to one thread.
 */
#pragma once

#include "investigation/commits.h"
#include "proof/tester.h"

typedef enum {
    BISECT_FOUND,
    BISECT_SKIPPED, /* commits that cannot be tested leave several candidates */
    BISECT_SHALLOW, /* the oldest commit of a shallow clone is bad */
    BISECT_NO_GOOD,
    BISECT_NO_RANGE,
    BISECT_GOOD_FAILS,
    BISECT_BAD_PASSES,
    BISECT_END_SKIPPED,
    BISECT_ABORTED,
} BisectOutcome;

typedef struct {
    const Trial *trial;
    Tested result;
    unsigned left; /* how many commits were in question after it */
} BisectStep;

typedef struct {
    BisectOutcome outcome;
    char *command;
    char *problem; /* what is missing and what to do, unless it is found */
    CommitRange ends;
    unsigned range;      /* how many commits lie between those */
    GArray *candidates;  /* of SuspectCommit, with no reasons: what is left, best first */
    GArray *steps;       /* of BisectStep */
    unsigned reused;     /* how many of the steps' runs an earlier bisection made */
    unsigned plain_runs; /* 0 unless it is found */
    const Trial *shown;  /* the one whose output tells most; may be NULL */
    GPtrArray *remarks;
    Tester *tester; /* which owns the trials */
} BisectResult;

/* @session is NULL if nothing is kept. */
BisectResult *commit_search_run(Repo *repo, Session *session, const SuspectCommits *ranking,
                                const TestPlan *plan, Job *job, GError **error);
void bisect_result_free(BisectResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BisectResult, bisect_result_free)

/* Marks the commit that was found, in place of the last answer to the same question. */
bool bisect_result_mark(const BisectResult *result, Repo *repo, Session *session, GError **error);

/*
 * From a failure to its causes, by experiment: it reproduces the failure, finds the commit and its
 * hunks, proves them, and goes on with the tests that are left. It belongs to one thread.
 */
#pragma once

#include "proof/commit_search.h"

/* All of it is lent. */
typedef struct {
    TestPlan test;
    const SuspectCommits *ranking; /* whose range gives the ends */
    const Failures *failures;      /* what to follow; NULL to judge the command by its status */
    bool was_green;                /* the good end is a recorded run's */
    bool is_outside_changed;       /* since that run */
    bool by_first_parent, wants_hunks;
    unsigned repeat; /* how often a commit must pass */
} ProofPlan;

typedef struct {
    Causes *causes;

    /*
     * Takes back the causes at the bad end or, if none has its lines there, the first cause in its
     * own commit. May be NULL.
     */
    char *patch;
    Oid patched;       /* the commit that it applies to */
    unsigned left_out; /* how many causes have hunks that it lacks, since their lines are gone */

    /* Of the first cause or, if there is none, of the search that fell short. */
    BisectOutcome outcome;
    unsigned range;     /* how many commits lie between the ends */
    GArray *candidates; /* of SuspectCommit, with no reasons: what is left, best first */
    unsigned plain_runs;
    char *output; /* the end of the output that tells most; may be NULL */

    GArray *steps; /* of BisectStep */
    unsigned runs, reused_runs;
    GPtrArray *remarks;
} Proof;

/* If the job is cancelled or the budget spent, it gives what is known. @session may be NULL. */
Proof *proof_run(Repo *repo, Session *session, const ProofPlan *plan, Job *job, GError **error);
void proof_free(Proof *proof);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Proof, proof_free)

/* Marks the commits that are proven, in place of the last answer to the same question. */
bool proof_mark(const Proof *proof, Repo *repo, Session *session, GError **error);

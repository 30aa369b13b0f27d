/*
 * Tells a bisection whether a commit is good, by running the user's command on a clean copy of it
 * with no probes. It keeps each result in the session at once, and announces each run to the job. A
 * Tester belongs to one thread.
 */
#pragma once

#include "git/repo.h"
#include "proof/bisection.h"
#include "session/trials.h"

typedef struct Tester Tester;

typedef struct {
    const GPtrArray *words;
    const char *line; /* the same as it is kept, without secrets */
    int timeout;      /* in seconds; 0 for none */
    unsigned repeat;  /* how often a commit must pass */
    bool restarts;    /* earlier results are forgotten, and not taken up */
} TestPlan;

/* @session is NULL if nothing is kept. */
Tester *tester_new(Repo *repo, Session *session, const TestPlan *plan, GError **error);
void tester_free(Tester *tester);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tester, tester_free)

/* How many runs this Tester has made. */
unsigned tester_runs(const Tester *tester);

/* These lend a trial for the life of the Tester. The first gives NULL unless it needs no run. */
const Trial *tester_recall(const Tester *tester, const Oid *commit);

/* @role is for the line of progress: "bad end", "12 left". */
const Trial *tester_test(Tester *tester, const Oid *commit, const char *role, Job *job,
                         GError **error);

/* Has a later bisection test @commit afresh. */
void tester_distrust(Tester *tester, const Oid *commit);

/* What the status means to "git bisect run". One that aborts counts as a skip here. */
Tested trial_result(const Trial *trial);
bool trial_aborts(const Trial *trial);

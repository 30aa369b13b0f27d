/*
 * Tells a bisection whether a commit is good. It runs the command as often as --repeat asks, keeps
 * each result in the session at once, and announces each run to the job.
 */
#pragma once

#include "app/test_bed.h"
#include "proof/bisection.h"

typedef struct {
    Repo *repo;
    Session *session; /* NULL if nothing is kept */
    TestBed *bed;
    GHashTable *trials;
    unsigned repeat;
    unsigned runs; /* made by this process */
} Tester;

/* Takes up the earlier results of @request's command, unless it says --restart. */
bool tester_open(Tester *tester, App *app, const Request *request, Job *job, GError **error);
void tester_clear(Tester *tester);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tester, tester_clear)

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

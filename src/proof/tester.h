/*
 * Makes the experiments of a proof: it runs the failing tests on a commit, with or without some
 * hunks, and says how each ended. It keeps each run in the session at once, and announces it to the
 * job. A Tester belongs to one thread.
 */
#pragma once

#include "proof/bench.h"
#include "proof/carry.h"
#include "proof/reversal.h"
#include "proof/target.h"
#include "session/trials.h"

typedef struct Tester Tester;

/* All of it is lent. */
typedef struct {
    TestCommand command;
    const char *line; /* the same, quoted for a shell and without secrets */
    const char
        *circumstances;   /* a digest of what the command may depend on outside the repository */
    const char *probes;   /* their folder; may be NULL */
    Workspace *workspace; /* one to go on with; may be NULL */
    bool is_clean;        /* or else the tree is copied as it is built */
    bool restarts;        /* earlier results are forgotten, and not taken up */
    int timeout;          /* of one run, in seconds; 0 to judge it by the reproduction's time */
    int budget;           /* of all of them; 0 for none */
} TestPlan;

/* @session is NULL if nothing is kept. */
Tester *tester_new(Repo *repo, Session *session, const TestPlan *plan, const Oid *bad, Job *job,
                   GError **error);
void tester_free(Tester *tester);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tester, tester_free)

/*
 * Runs the command at the bad end until it fails as in @wanted or, with NULL, by its status, and
 * lends the last run. If *@is_reproduced, that failure is what all later runs are compared with.
 */
const Trial *tester_reproduce(Tester *tester, const Failures *wanted, bool *is_reproduced, Job *job,
                              GError **error);

const Target *tester_target(const Tester *tester);
const Carry *tester_carry(const Tester *tester);

/* Whether taking that hunk back would take a followed test away, which does not make it pass. */
bool tester_would_lose_test(const Tester *tester, const Reversal *reversal, unsigned index);

typedef struct {
    const Oid *commit;
    const Reversal *reversal; /* may be NULL */
    const GArray *set;        /* the hunks of it that are taken back */

    /* For the line of progress. */
    const char *role; /* "12 commits left"; NULL for a repeat, which is told only if it differs */
    unsigned runs_left;

    bool has_moved; /* the hunks are taken back as by reversal_apply_moved() */
} Experiment;

#define TRIAL_NEW G_MAXUINT

/* Lends, for the life of the Tester, run number @index of @experiment. It is made if it is not
 * known. */
const Trial *tester_trial(Tester *tester, const Experiment *experiment, unsigned index, Job *job,
                          GError **error);

/* The first of @times runs in which the tests of @focus do not all pass, or else the last. */
const Trial *tester_try(Tester *tester, const Experiment *experiment, const char *focus,
                        unsigned times, Job *job, GError **error);

/* How many runs are known of @commit as it is. */
unsigned tester_known_runs(Tester *tester, const Oid *commit);

/* Takes back those hunks in every later experiment, since they are known to be at fault. */
void tester_keep_reversed(Tester *tester, Reversal *reversal, GArray *set);
void tester_drop_reversed(Tester *tester);

/* Forgets all runs, which then have to be made anew. With @rebuilds, every later run builds all. */
void tester_start_over(Tester *tester, bool rebuilds);

/* Has later runs build every target. False if the earlier ones did so too. */
bool tester_widen_build(Tester *tester);

/* Has the next run build everything. */
bool tester_touch_sources(Tester *tester, GError **error);

typedef struct {
    unsigned made, reused;
    int64_t quickest; /* the time of the shortest run, in microseconds */
    bool has_flipped; /* a test has both passed and failed on the same sources */
    bool is_clean;
} TesterCounts;

TesterCounts tester_counts(const Tester *tester);

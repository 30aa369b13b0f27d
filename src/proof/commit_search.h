/*
 * Finds the first commit at which some tests fail, and a good end if none is given. Where it cannot
 * settle on one, it still gives the candidates. A search belongs to one thread.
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
    BISECT_STOPPED,
    BISECT_TRIED, /* there was no search: see tryout.h */
} BisectOutcome;

typedef struct {
    Oid commit;
    Tested result;
    int status;
    unsigned runs;
    unsigned left; /* how many commits were in question after it; 0 before the range was known */
} BisectStep;

/* All of it is lent. */
typedef struct {
    Repo *repo;
    Tester *tester;
    const SuspectCommits *ranking;
    CommitRange ends; /* the good one may not be set */
    bool by_first_parent;
    bool is_outside_changed; /* since the good end passed */
    bool was_green;          /* the good end is a recorded run's, so it passed only once */
    bool is_lenient;         /* a test that fails in another way makes a commit bad too */
    bool has_disagreed;      /* an earlier round of runs contradicted itself */
    unsigned passes;         /* how often the tests must pass for a commit to be good */
    unsigned runs_after;     /* those that follow the search, for the estimate of the time */
    double failure_rate;     /* of a flaky test at a bad commit; else 0 */
    GArray *steps;           /* of BisectStep, which it adds to */
    GPtrArray *remarks;      /* likewise, of strings */
} SearchPlan;

typedef struct {
    BisectOutcome outcome;
    char *problem; /* what is missing and what to do, unless it is found */
    char *focus;   /* the tests of which this is said */
    CommitRange ends;
    unsigned range;      /* how many commits lie between those */
    GArray *candidates;  /* of SuspectCommit, with no reasons: what is left, best first */
    Oid bad;             /* the oldest commit that is known to be bad */
    Oid before;          /* the first parent of the oldest candidate, if that is good */
    const Trial *shown;  /* the run whose output tells most; may be NULL */
    unsigned plain_runs; /* 0 unless it is found */
    double probability;  /* under a flaky test */
    bool is_new_test;    /* the commit added the tests, which could not be made to pass before it */
} FirstBad;

void first_bad_clear(FirstBad *first);

/* Follows the tests of @focus. If it fails, as when it is stopped, @first has what is known. */
bool commit_search_run(const SearchPlan *plan, const char *focus, FirstBad *first, Job *job,
                       GError **error);

/* Fills in only the range and its candidates, with no run. */
bool commit_search_list(const SearchPlan *plan, FirstBad *first, Job *job, GError **error);

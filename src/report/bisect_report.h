/* What a bisection found. */
#pragma once

#include "investigation/commits.h"
#include "proof/bisection.h"
#include "report/document.h"
#include "session/trials.h"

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

/* It borrows all that it points to. */
typedef struct {
    BisectOutcome outcome;
    const char *command;
    const char *problem; /* what is missing and what to do, unless it is found */
    const SuspectCommits *ranking;
    unsigned range;      /* how many commits it holds */
    GArray *candidates;  /* of SuspectCommit, with no reasons: what is left, best first */
    GArray *steps;       /* of BisectStep */
    unsigned reused;     /* how many of the steps' runs an earlier bisection made */
    unsigned plain_runs; /* 0 unless it is found */
    const Trial *shown;  /* the one whose output tells most; may be NULL */
    GPtrArray *remarks;
} BisectResult;

json_t *bisect_to_json(Repo *repo, const BisectResult *result, size_t top);
void bisect_describe(const json_t *answer, Document *document);

/* The first line of @commit's message, as a new string; "" if it cannot be read. */
char *bisect_subject(Repo *repo, const Oid *commit);

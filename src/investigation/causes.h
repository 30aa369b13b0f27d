/* What experiments found to have broken a run's tests. Reference counted; any thread may read it.
 */
#pragma once

#include "git/oid.h"

typedef enum {
    CERTAINTY_GUESS,  /* a ranking, and nothing more */
    CERTAINTY_LIKELY, /* runs point to it, but no toggle has held */
    CERTAINTY_PROVEN, /* it failed, passed without it, and failed again with it */
} Certainty;

/* "guess", "likely" or "proven" */
const char *certainty_name(Certainty certainty);

/* Its place is that at the bad end. It owns its strings. */
typedef struct {
    char *path;
    uint32_t line;
    char *function; /* may be NULL */
    char *diff;     /* the lines that the commit removed and added, each after - or + */
} FaultyHunk;

/* Whether the reversal makes the tests pass at the bad end too. */
typedef enum {
    MENDS_UNKNOWN, /* it does not apply there, or was not tried */
    MENDS_YES,
    MENDS_NO,
} Mending;

typedef struct {
    Oid commit; /* may be the uncommitted changes; not set if only the lines are known */
    Certainty certainty;
    double probability; /* of the commit, under a flaky test; else 0 */
    bool is_new_test;   /* the commit added the tests, which passed at no commit */
    GPtrArray *tests;   /* the names of those that it breaks; empty where only a status is judged */

    GArray *hunks; /* of FaultyHunk */
    Certainty hunks_certainty;
    char *patch; /* which reverses them in the commit; NULL without hunks */
    Oid patched; /* what that applies to, even if @commit is in doubt; a session does not keep it */
    Mending mends;
} Cause;

typedef struct {
    char *command;
    Oid good, bad;       /* the good end may not be set */
    GPtrArray *all;      /* of Cause */
    bool is_outside;     /* the good end fails in the same way, so no commit is to blame */
    double failure_rate; /* of a flaky test at the bad end; else 0 */
    char *problem;       /* why the first commit was not found, and what to do; or NULL */
    bool is_shallow;     /* the first commit may be older than this clone */
    bool is_stopped;     /* before the experiments were done */
    bool is_tried;       /* the user had one change taken back, and nothing was searched */
    GArray *candidates;  /* of Oid, best first: what may be the first bad commit */
} Causes;

Causes *causes_new(const char *command);
Causes *causes_ref(Causes *causes);
void causes_free(Causes *causes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Causes, causes_free)

/* Lends a new cause of which nothing is known. */
Cause *causes_add(Causes *causes);

/* The first cause whose commit is @commit, or NULL. @causes may be NULL. */
const Cause *causes_find(const Causes *causes, const Oid *commit);

/* NULL past the last. */
static inline Cause *causes_at(const Causes *causes, size_t index)
{
    return causes && index < causes->all->len ? causes->all->pdata[index] : NULL;
}

static inline const FaultyHunk *cause_hunk(const Cause *cause, size_t index)
{
    return &g_array_index(cause->hunks, FaultyHunk, index);
}

/*
 * Weighted bisection over a graph of commits, which it knows only by number. Commit 0 is bad and
 * descends from all the others; whatever lies outside the graph is good. The weights decide how
 * many tests it takes, and never the answer. A Bisection belongs to one thread.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    TESTED_GOOD,
    TESTED_BAD,
    TESTED_SKIP, /* it cannot be tested */
} Tested;

/* Every parent has a higher number than its child. */
typedef struct {
    GArray *parents; /* of unsigned */
    double weight;
} BisectionNode;

typedef struct Bisection Bisection;

/* Borrows @nodes, a GArray of BisectionNode that is not empty. */
Bisection *bisection_new(const GArray *nodes);

/*
 * For a test that fails only at @failure_rate where it is broken. A pass then clears nothing, but
 * makes the commit and its ancestors less likely. All start alike, so that no ranking adds to a
 * probability.
 */
Bisection *bisection_new_flaky(const GArray *nodes, double failure_rate);
void bisection_free(Bisection *bisection);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bisection, bisection_free)

/* Sets *@commit to the one to test, or returns false when no test can tell more. */
bool bisection_next(Bisection *bisection, unsigned *commit);

/* A result for a commit that is no longer in question is ignored. */
void bisection_tell(Bisection *bisection, unsigned commit, Tested result);

/* Whether @commit may still be the first bad one, and how many may. */
bool bisection_suspects(const Bisection *bisection, unsigned commit);
unsigned bisection_left(const Bisection *bisection);

/* The oldest commit that is known to be bad. With one left, it is the answer. */
unsigned bisection_bad(const Bisection *bisection);

/* How likely that one is to be the first. */
double bisection_probability(Bisection *bisection);

/* The runs that find @first_bad when all commits weigh the same, and a good one takes @repeat. */
unsigned bisection_plain_runs(const GArray *nodes, unsigned first_bad, unsigned repeat);

/* "good", "bad" or "skip" */
const char *tested_name(Tested result);

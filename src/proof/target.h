/*
 * The failure that a search follows, and how each run of the command compares with it. A run is
 * written as a string with a TargetResult for each test that is followed; a failed build or command
 * counts as one test.
 */
#pragma once

#include "proof/bisection.h"
#include "runners/failures.h"

/* As for "git bisect run". */
#define STATUS_SKIP 125
#define STATUS_LAST_BAD 127

typedef enum {
    RESULT_PASSES = 'P',
    RESULT_FAILS = 'F',
    RESULT_FAILS_OTHERWISE = 'O',
    RESULT_UNKNOWN = '?', /* it did not run, as when the build broke */
} TargetResult;

typedef struct {
    Failures *failures; /* lent; NULL if the command is judged by its status alone */
    int status;         /* at the bad end */
    bool is_selected;   /* only these tests are run */
} Target;

static inline size_t target_size(const Target *target)
{
    return target->failures ? target->failures->all->len : 1;
}

/* The outcomes of a run that ended with @status, in which @seen failed. */
char *target_compare(const Target *target, const Failures *seen, int status);

/*
 * The tests that a search still cares about are its focus: a string like the outcomes, with
 * FOCUS_ON or FOCUS_OFF for each.
 */
#define FOCUS_ON '1'
#define FOCUS_OFF '0'

char *focus_new(const Target *target);

/* How many tests of @focus have @outcome. */
size_t focus_count(const char *focus, const char *outcomes, TargetResult outcome);

/* Whether every test of @focus passes. */
bool focus_passes(const char *focus, const char *outcomes);

/*
 * Bad if any test of @focus fails in the same way or, if @is_lenient, in any. Good if none fails
 * and some pass. @focus is cut to the tests that say so, which keeps every earlier judgement true.
 */
Tested focus_judge(char *focus, const char *outcomes, bool is_lenient);

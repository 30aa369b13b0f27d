/*
 * What is measured of a change, and what each measure weighs. A change's weight is e to the sum of
 * each value times its weight: a conditional logit, which src/tools/fit_changes.py fits.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* How a reason starts that speaks against a change. */
#define REASON_AGAINST "but "

typedef enum {
    /* What the failing tests ran. */
    MEASURE_RAN,
    MEASURE_SUSPICION,
    MEASURE_NOT_RUN,
    MEASURE_USED,
    MEASURE_USER_SUSPICION,
    MEASURE_MENTIONED,
    MEASURE_FILE_RUN,
    MEASURE_CRASH,

    /* How that differs from the green run. */
    MEASURE_STARTED,
    MEASURE_STOPPED,
    MEASURE_NEW_CALLS,
    MEASURE_LOST_CALLS,
    MEASURE_SWITCHED_CALL,

    /* The places and words of the failure. */
    MEASURE_NAMED_LINE,
    MEASURE_NAMED_FUNCTION,
    MEASURE_NAMED_FILE,
    MEASURE_ERROR_NAME,
    MEASURE_ADDED_MESSAGE,
    MEASURE_REMOVED_MESSAGE,
    MEASURE_ADDED_TEST,
    MEASURE_REMOVED_TEST,
    MEASURE_OUTPUT,
    MEASURE_CALLED_BY_TEST,
    MEASURE_LIKE_NAME,
    MEASURE_LIKE_FILE,

    /* The kind of edit. */
    MEASURE_UNDONE,
    MEASURE_MOVED,
    MEASURE_MOVED_WHOLE,
    MEASURE_STYLE,
    MEASURE_RENAME,
    MEASURE_ADDITION,
    MEASURE_REMOVAL,
    MEASURE_VALUE,
    MEASURE_WHOLE_FUNCTION,
    MEASURE_IMPORT,
    MEASURE_SIZE,
    MEASURE_SIBLINGS,
    MEASURE_COMMIT_SIZE,

    /* The kind of file. */
    MEASURE_TEST_FILE,
    MEASURE_FAILING_TEST_FILE,
    MEASURE_OTHER_FILE,
    MEASURE_BUILD_FILE,
    MEASURE_UNREAD,
    MEASURE_INERT,

    /* The commit as a whole. "Cold" is where no good commit is known, and adds to the other. */
    MEASURE_LINES,
    MEASURE_LINES_COLD,
    MEASURE_AGE,
    MEASURE_AGE_COLD,
    MEASURE_WORDS,
    MEASURE_WORDS_COLD,
    MEASURE_BEFORE_TEST,
    MEASURE_BEFORE_BRANCH,
    MEASURE_FIRST_COMMIT,
    MEASURE_FIRST_SETUP,
    MEASURE_UNCOMMITTED,
    MEASURE_UNCOMMITTED_COLD,
    MEASURE_CONFIRMED,
    MEASURE_RULED_OUT,

    /* What experiments have found. */
    MEASURE_TESTED,
    MEASURE_TESTED_HUNK,

    MEASURE_COUNT,
} ChangeMeasure;

/* A value is 0 where its measure says nothing. A detail is lent, and completes its reason. */
typedef struct {
    float values[MEASURE_COUNT];
    const char *details[MEASURE_COUNT];
} ChangeMeasures;

const char *measure_name(ChangeMeasure measure);
double measure_weight(ChangeMeasure measure);

double measures_weigh(const ChangeMeasures *measures);

/* Whether any of them ties the change to the failure, as its kind and its age do not. */
bool measures_point(const ChangeMeasures *measures);

/* Whether the failure itself names it: by a place, a name or its crash. */
bool measures_are_named(const ChangeMeasures *measures);

/* Of Reason: what speaks for the change, the strongest first, and then what speaks against it. */
GArray *measures_explain(const ChangeMeasures *measures);

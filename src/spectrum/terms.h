/*
 * The terms of the formula "auto": a few measures of a function, each raised to a weight, and all
 * multiplied. src/tools/fit_suspects.py fits the weights, for each kind of recording.
 */
#pragma once

#include "spectrum/spectrum.h"

typedef enum {
    TERM_CONTEXT,
    TERM_EDGE,
    TERM_HITS,
    TERM_LINE,
    TERM_NAME,
    TERM_SIZE,
    TERM_CRASH,
    TERM_EXIT,
    TERM_LAST,
    TERM_COUNT,
} TermKind;

/* Its factor in the score is value ^ weight. */
typedef struct {
    const char *name;
    double weight;
    const char *meaning; /* one line */
    double value;
} Term;

/* What was measured of one function. */
typedef struct {
    double of[TERM_COUNT];

    /* Its best place from the end of a crash stack, an exit stack and the first hits; or 0. */
    unsigned crash_place, exit_place, last_place;
} TermValues;

/* What the failing tests can tell, which decides the terms and their weights. */
typedef struct {
    StacksKind kind;    /* of the failing test that knows least */
    bool is_imported;   /* coverage, which may have only whole functions */
    bool has_lines;     /* or single lines */
    bool has_exit;      /* one has an exit stack */
    bool goes_by_order; /* first hits, and no passing test ran any of their functions */
} TermBasis;

/*
 * Measures each function of @spectrum, given the @failing tests that count, and fills in @basis.
 * The caller frees the array, and fills in TERM_LINE.
 */
TermValues *terms_measure(const Spectrum *spectrum, const GPtrArray *failing, TermBasis *basis);

/* Lists the terms that @basis can tell, and returns how many. */
size_t terms_list(const TermBasis *basis, const TermValues *values, Term terms[TERM_COUNT]);

double terms_score(const TermBasis *basis, const TermValues *values);

/* Where the function stood as a failing test ended, such as "on a crash stack"; or NULL. */
const char *terms_reason(const TermValues *values);

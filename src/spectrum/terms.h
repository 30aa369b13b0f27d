/*
 * The terms of the formula "auto": a few measures of a function, each raised to a weight, and all
 * multiplied. src/tools/fit_suspects.py fits the weights.
 */
#pragma once

#include "spectrum/spectrum.h"

typedef enum {
    TERM_CONTEXT,
    TERM_EDGE,
    TERM_LINE,
    TERM_NAME,
    TERM_SIZE,
    TERM_CRASH,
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
} TermValues;

/*
 * Measures each function of @spectrum, given the @failing tests that count. The caller frees the
 * array, and fills in TERM_LINE.
 */
TermValues *terms_measure(const Spectrum *spectrum, const GPtrArray *failing);

/* Lists the terms that @spectrum can tell, and returns how many. */
size_t terms_list(const Spectrum *spectrum, const TermValues *values, Term terms[TERM_COUNT]);

double terms_score(const Spectrum *spectrum, const TermValues *values);

/*
 * The terms of the formula "auto": a few measures of a function, each raised to a weight, and all
 * multiplied. src/tools/fit_suspects.py fits the weights.
 */
#pragma once

#include "spectrum/formula.h"
#include "spectrum/spectrum.h"

#define TERM_COUNT 1

/* Its factor in the score is value ^ weight. */
typedef struct {
    const char *name;
    double weight;
    const char *meaning; /* one line */
    double value;
} Term;

/* A row of the table, without a value. */
Term term_at(size_t index);

/* The suspiciousness formulas, after Vancsics et al., "Call Frequency-Based Fault Localization". */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* What the spectrum says of one function. */
typedef struct {
    unsigned ef, ep; /* failing and passing tests that ran it */
    unsigned nf, np; /* those that did not */
    uint64_t cef;    /* C(ef): how often it stands in the failing tests' stacks */
} Counts;

typedef struct {
    const char *name;
    const char *definition;
    /* @hits is ef or, in a call-frequency form, C(ef). Only the numerator uses it. */
    double (*score)(const Counts *counts, double hits);
    bool uses_call_frequency;
    bool uses_terms; /* those of terms.h; then @score only picks a function's best line */
} Formula;

/* The table's row, or NULL past its end. The first is the default. */
const Formula *formula_at(size_t index);
const Formula *formula_find(const char *name);

/* Never NaN, and the largest finite double in place of infinity. */
double formula_score(const Formula *formula, const Counts *counts);

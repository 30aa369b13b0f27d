/* Wilcoxon's signed-rank test: whether paired values differ by more than chance would make them. */
#pragma once

#include <stddef.h>

/* Up to so many unequal pairs, p is exact. Beyond, it comes from the normal distribution. */
#define WILCOXON_MOST_EXACT 50

typedef struct {
    double w; /* the smaller of the two sums of ranks */
    double p; /* two-sided; 1 if no pair differs */
} Wilcoxon;

/* Zeros are dropped, and differences of one size share the average of their ranks. */
Wilcoxon wilcoxon_test(const double *differences, size_t count);

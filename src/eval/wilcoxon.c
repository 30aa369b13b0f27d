#include "eval/wilcoxon.h"

#include "base/slice.h"

#include <math.h>

static int by_size(const void *left, const void *right)
{
    return COMPARE(fabs(*(const double *)left), fabs(*(const double *)right));
}

/* Replaces each difference by the rank of its size, and keeps its sign. */
static void rank_by_size(double *values, size_t count)
{
    qsort(values, count, sizeof *values, by_size);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && by_size(&values[first], &values[end]) == 0)
            end++;
        for (size_t i = first; i < end; i++)
            values[i] = copysign((double)(first + 1 + end) / 2, values[i]);
    }
}

/*
 * The share of all ways to sign the ranks in which the positive ones sum to at most @w. Ranks are
 * doubled, so that those of ties are whole numbers too.
 */
static double exact_tail(const double *ranks, size_t count, double w)
{
    size_t limit = (size_t)(2 * w);
    g_autofree double *ways = g_new0(double, limit + 1);
    ways[0] = 1;
    for (size_t i = 0; i < count; i++) {
        size_t rank = (size_t)(2 * fabs(ranks[i]));
        for (size_t sum = limit + 1; sum-- > rank;)
            ways[sum] += ways[sum - rank];
    }

    double total = 0;
    for (size_t sum = 0; sum <= limit; sum++)
        total += ways[sum];
    return ldexp(total, -(int)count);
}

/* Each rank is in the sum with a chance of one half, which gives the variance, ties included. */
static double normal_tail(const double *ranks, size_t count, double w)
{
    double mean = 0, variance = 0;
    for (size_t i = 0; i < count; i++) {
        mean += fabs(ranks[i]) / 2;
        variance += ranks[i] * ranks[i] / 4;
    }
    return erfc((mean - w) / sqrt(2 * variance)) / 2;
}

Wilcoxon wilcoxon_test(const double *differences, size_t count)
{
    g_autofree double *ranks = g_new(double, count + 1);
    size_t unequal = 0;
    for (size_t i = 0; i < count; i++)
        if (differences[i] != 0)
            ranks[unequal++] = differences[i];
    rank_by_size(ranks, unequal);

    double positive = 0, negative = 0;
    for (size_t i = 0; i < unequal; i++) {
        positive += MAX(ranks[i], 0);
        negative += MAX(-ranks[i], 0);
    }

    double w = MIN(positive, negative);
    double tail = unequal <= WILCOXON_MOST_EXACT ? exact_tail(ranks, unequal, w)
                                                 : normal_tail(ranks, unequal, w);
    return (Wilcoxon){ w, MIN(2 * tail, 1) };
}

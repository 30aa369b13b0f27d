#include "spectrum/terms.h"

#include "spectrum/calls.h"
#include "spectrum/likeness.h"

#include <math.h>

enum {
    FROM_STACKS = 1,
    FROM_LINES = 2
};

/* A line stands in for a context and an edge, so it has the weight of both. */
static const struct {
    const char *name;
    double weight;
    unsigned from;
    const char *meaning;
} table[TERM_COUNT] = {
    [TERM_CONTEXT] = { "context", 0.90, FROM_STACKS,
                       "Best Ochiai score of a call that it makes for one caller" },
    [TERM_EDGE] = { "edge", 0.47, FROM_STACKS, "Best Ochiai score of a call that it makes" },
    [TERM_LINE] = { "line", 1.37, FROM_LINES, "Best Ochiai score of its lines" },
    [TERM_NAME] = { "name", 4.00, FROM_STACKS | FROM_LINES,
                    "Rare words of its name or file are in a failing test's" },
    [TERM_SIZE] = { "size", 1.93, FROM_STACKS,
                    "It calls other functions, so it has more to get wrong" },
    [TERM_CRASH] = { "crash", 2.79, FROM_STACKS, "It is near the top of the stack at a crash" },
};

/* The innermost frame gets e, the next the square root of e, the third its cube root... */
static void measure_crash(const Spectrum *spectrum, const Test *test, TermValues *values)
{
    unsigned position = 1;
    for (uint32_t at = test->crash; at != STACK_ROOT; at = spectrum_node(spectrum, at)->caller) {
        double *value = &values[spectrum_node(spectrum, at)->function].of[TERM_CRASH];
        *value = fmax(*value, exp(1.0 / position++));
    }
}

TermValues *terms_measure(const Spectrum *spectrum, const GPtrArray *failing)
{
    uint32_t count = names_count(spectrum->functions);
    g_autofree Calls *calls = calls_measure(spectrum, failing);
    g_autofree double *likeness = likeness_measure(spectrum->functions, failing);

    TermValues *values = g_new(TermValues, count);
    for (uint32_t i = 0; i < count; i++)
        values[i] = (TermValues){ {
            [TERM_CONTEXT] = calls[i].best_context,
            [TERM_EDGE] = calls[i].best_edge,
            [TERM_NAME] = 1 + likeness[i],
            [TERM_SIZE] = exp(-1.0 / (1 + calls[i].callees)),
            [TERM_CRASH] = 1,
        } };
    for (unsigned i = 0; i < failing->len; i++)
        measure_crash(spectrum, failing->pdata[i], values);
    return values;
}

size_t terms_list(const Spectrum *spectrum, const TermValues *values, Term terms[TERM_COUNT])
{
    size_t count = 0;
    for (size_t i = 0; i < TERM_COUNT; i++)
        if (table[i].from & (spectrum_has_stacks(spectrum) ? FROM_STACKS : FROM_LINES))
            terms[count++] =
                (Term){ table[i].name, table[i].weight, table[i].meaning, values->of[i] };
    return count;
}

double terms_score(const Spectrum *spectrum, const TermValues *values)
{
    Term terms[TERM_COUNT];
    size_t count = terms_list(spectrum, values, terms);
    double score = 1;
    for (size_t i = 0; i < count; i++)
        score *= pow(terms[i].value, terms[i].weight);
    return score;
}

/* Why a function ranks where it does: its counts, its terms, and the tests behind them. */
#include "ui/panes/suspects.h"

#include <math.h>

#define MOST_TESTS_NAMED 50

/* How many calls from the function the nearest crash was; -1 if it is on no crash stack. */
static int crash_distance(const Accused *accused)
{
    const Suspects *suspects = accused->suspects;
    int nearest = -1;
    for (unsigned i = 0; i < suspects->failing->len; i++) {
        uint32_t at = ((const Test *)suspects->failing->pdata[i])->crash;
        for (int distance = 0; at != STACK_ROOT && distance != nearest; distance++) {
            const StackNode *node = spectrum_node(suspects->spectrum, at);
            if (node->function == accused->suspect->function) {
                nearest = distance;
                break;
            }
            at = node->caller;
        }
    }
    return nearest;
}

static void explain_briefly(const Accused *accused, GString *out)
{
    const Counts *counts = &accused->suspect->counts;
    int distance = crash_distance(accused);
    g_string_append(out, "Why: ");
    if (distance >= 0)
        g_string_append(out, distance ? "on a crash stack; " : "crash or hang here; ");
    if (accused->suspect->line)
        g_string_append_printf(out, "line %u is ", accused->suspect->line);
    g_string_append_printf(out, "run by %u of %u failing and %u of %u passing tests\n", counts->ef,
                           counts->ef + counts->nf, counts->ep, counts->ep + counts->np);
}

static void explain_counts(const Accused *accused, GString *out)
{
    const Counts *counts = &accused->suspect->counts;
    g_string_append_printf(out,
                           "\nef     %6u  failing tests ran it    nf %6u  did not\n"
                           "ep     %6u  passing tests ran it    np %6u  did not\n",
                           counts->ef, counts->nf, counts->ep, counts->np);
    if (spectrum_has_stacks(accused->suspects->spectrum))
        g_string_append_printf(
            out, "C(ef)  %6" G_GUINT64_FORMAT "  times in the failing tests' stacks\n",
            counts->cef);
}

static void explain_terms(const Accused *accused, GString *out)
{
    Term terms[TERM_COUNT];
    size_t count = suspects_terms(accused->suspects, accused->suspect, terms);
    g_string_append(out, "\nterm     value ^ weight   factor  what raises it\n");
    for (const Term *term = terms; term < terms + count; term++)
        g_string_append_printf(out, "%-8s %5.3f ^ %-4.2g = %8.3f  %s\n", term->name, term->value,
                               term->weight, pow(term->value, term->weight), term->meaning);
}

static void explain_tests(const Accused *accused, GString *out)
{
    const GPtrArray *failing = accused->suspects->failing;
    g_string_append_c(out, '\n');
    for (unsigned i = 0; i < MIN(failing->len, MOST_TESTS_NAMED); i++) {
        const Test *test = failing->pdata[i];
        bool runs =
            spectrum_test_runs(accused->suspects->spectrum, test, accused->suspect->function);
        g_string_append_printf(out, "Failed %s it: %s\n", runs ? "and ran" : "without", test->name);
    }
    if (failing->len > MOST_TESTS_NAMED)
        g_string_append_printf(out, "and %u more\n", failing->len - MOST_TESTS_NAMED);
}

void accused_explain(const Accused *accused, GString *out)
{
    const Suspects *suspects = accused->suspects;
    explain_briefly(accused, out);
    g_string_append_printf(out, "\n%s has rank %g of %u, by %s: %s.\n", accused->suspect->name,
                           accused->suspect->rank, suspects->ranked->len, suspects->formula->name,
                           suspects->formula->definition);
    explain_counts(accused, out);
    if (suspects->formula == formula_find("auto"))
        explain_terms(accused, out);
    explain_tests(accused, out);
}

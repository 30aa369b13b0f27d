/* A ranked function as every pane shows it, and as tasks are asked about it. */
#include "ui/panes/suspects.h"

#include <float.h>
#include <math.h>

/* Why a function ranks where it does: its counts, its terms, and the tests behind them. */

#define MOST_TESTS_NAMED 50

static void explain_briefly(const RankedFunction *ranked, GString *out)
{
    const Counts *counts = &ranked->suspect->counts;
    const char *reason = terms_reason(&ranked->suspect->values);
    g_string_append(out, "Why: ");
    if (reason)
        g_string_append_printf(out, "%s; ", reason);
    if (ranked->suspect->line)
        g_string_append_printf(out, "line %u is ", ranked->suspect->line);
    g_string_append_printf(out, "run by %u of %u failing and %u of %u passing tests\n", counts->ef,
                           counts->ef + counts->nf, counts->ep, counts->ep + counts->np);
}

static void explain_counts(const RankedFunction *ranked, GString *out)
{
    const Counts *counts = &ranked->suspect->counts;
    g_string_append_printf(out,
                           "\nef     %6u  failing tests ran it    nf %6u  did not\n"
                           "ep     %6u  passing tests ran it    np %6u  did not\n",
                           counts->ef, counts->nf, counts->ep, counts->np);
    StacksKind kind = ranked->suspects->basis.kind;
    if (kind != STACKS_HITS)
        g_string_append_printf(
            out, "C(ef)  %6" G_GUINT64_FORMAT "  times%s in the failing tests' stacks\n",
            counts->cef, kind == STACKS_ALL ? "" : " or more");

    const char *caveat = suspects_caveat(ranked->suspects, ranked->suspects->formula);
    if (caveat)
        g_string_append_printf(out, "\n%s\n", caveat);
}

static void explain_terms(const RankedFunction *ranked, GString *out)
{
    Term terms[TERM_COUNT];
    size_t count = suspects_terms(ranked->suspects, ranked->suspect, terms);
    g_string_append(out, "\nterm     value ^ weight   factor  what raises it\n");
    for (const Term *term = terms; term < terms + count; term++)
        g_string_append_printf(out, "%-8s %5.3f ^ %-4.2g = %8.3f  %s\n", term->name, term->value,
                               term->weight, pow(term->value, term->weight), term->meaning);
}

static void explain_tests(const RankedFunction *ranked, GString *out)
{
    const GPtrArray *failing = ranked->suspects->failing;
    g_string_append_c(out, '\n');
    for (unsigned i = 0; i < MIN(failing->len, MOST_TESTS_NAMED); i++) {
        const Test *test = failing->pdata[i];
        bool runs = spectrum_test_runs(ranked->suspects->spectrum, test, ranked->suspect->function);
        g_string_append_printf(out, "Failed %s it: %s\n", runs ? "and ran" : "without", test->name);
    }
    if (failing->len > MOST_TESTS_NAMED)
        g_string_append_printf(out, "and %u more\n", failing->len - MOST_TESTS_NAMED);
}

void ranked_function_explain(const RankedFunction *ranked, GString *out)
{
    const Suspects *suspects = ranked->suspects;
    explain_briefly(ranked, out);
    g_string_append_printf(out, "\n%s has rank %g of %u. Formula %s: %s.\n", ranked->suspect->name,
                           ranked->suspect->rank, suspects->ranked->len, suspects->formula->name,
                           suspects->formula->definition);
    explain_counts(ranked, out);
    if (suspects->formula == formula_find("auto"))
        explain_terms(ranked, out);
    explain_tests(ranked, out);
}

const Suspect *suspect_of_function(const Suspects *suspects, uint32_t function)
{
    size_t place = 0;
    while (suspects_at(suspects, place)->function != function)
        place++;
    return suspects_at(suspects, place);
}

RankedFunction ranked_function_other(const RankedFunction *ranked, uint32_t function)
{
    return (RankedFunction){ ranked->suspects, suspect_of_function(ranked->suspects, function),
                             ranked->commit, ranked->log_run };
}

Place ranked_function_place(const RankedFunction *ranked)
{
    g_autofree char *path = slice_dup(suspect_path(ranked->suspect));
    return (Place){ .commit = ranked->commit,
                    .path = g_intern_string(path),
                    .function = suspect_function(ranked->suspect),
                    .line = ranked->suspect->line };
}

RowLinks ranked_function_links(const RankedFunction *ranked)
{
    return (RowLinks){ .function = ranked_function_place(ranked), .log_run = ranked->log_run };
}

/* Ties show the first place that they share; "why" gives their average rank. */
void row_add_rank(Row *row, const Suspect *suspect)
{
    row_printf(row, ROLE_TEXT, "%4zu%c", suspect->first_place, suspect->is_tied ? '=' : ' ');
}

void row_add_score(Row *row, const Suspect *suspect, const Suspect *best)
{
    /* A product of many terms can be tiny, and must not pass for zero. */
    double score = suspect->score;
    bool needs_exponent = (score > 0 && score < 0.001) || score >= 1000 || score <= -100;
    if (score == DBL_MAX)
        row_printf(row, ROLE_NUMBER, "%*s ", SCORE_CELLS, "inf");
    else
        row_printf(row, ROLE_NUMBER, needs_exponent ? "%*.1e " : "%*.3f ", SCORE_CELLS, score);
    row_add_bar(row, best->score > 0 ? score / best->score : 0);
}

RankInput *rank_input_new(const RankedFunction *ranked)
{
    const Suspects *suspects = ranked->suspects;
    RankInput input = { spectrum_ref(suspects->spectrum), suspects->formula,
                        g_ptr_array_copy(suspects->failing, NULL, NULL),
                        ranked->suspect->function };
    return g_memdup2(&input, sizeof input);
}

void rank_input_free(RankInput *input)
{
    spectrum_free(input->spectrum);
    g_ptr_array_unref(input->tests);
    g_free(input);
}

void rank_input_choose(RankInput *input, const Test *test)
{
    g_ptr_array_set_size(input->tests, 0);
    for (unsigned i = 0; i < input->spectrum->tests->len; i++) {
        const Test *candidate = spectrum_test(input->spectrum, i);
        if (test ? candidate == test : candidate->failed)
            g_ptr_array_add(input->tests, (Test *)candidate);
    }
}

Suspects *rank_input_rank(const RankInput *input, const Formula *formula, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    if (input->tests->len < input->spectrum->failed)
        for (unsigned i = 0; i < input->tests->len; i++)
            g_ptr_array_add(names, ((const Test *)input->tests->pdata[i])->name);
    return suspects_rank_for(input->spectrum, formula, names, error);
}

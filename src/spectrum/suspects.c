#include "spectrum/suspects.h"

#include <math.h>

/* Scores that are equal on paper can differ in their last bits, as 1/sqrt(2) and 3/sqrt(18) do. */
#define TIE_TOLERANCE 1e-12

static Suspect *suspect_in(GArray *suspects, size_t index)
{
    return &g_array_index(suspects, Suspect, index);
}

static bool is_chosen(const Test *test, const GPtrArray *names)
{
    return !names || !names->len ||
           g_ptr_array_find_with_equal_func((GPtrArray *)names, test->name, g_str_equal, NULL);
}

static bool check_choice(const Spectrum *spectrum, const char *name, GError **error)
{
    const char *example = NULL;
    bool has_passed = false;
    for (unsigned i = 0; i < spectrum->tests->len; i++) {
        const Test *test = spectrum_test(spectrum, i);
        if (test->failed && g_str_equal(test->name, name))
            return true;
        has_passed |= g_str_equal(test->name, name);
        if (test->failed && (!example || (strstr(test->name, name) && !strstr(example, name))))
            example = test->name;
    }
    return error_set(error, ERROR_FAILED, "%s '%s'%s; give --test a failing one, such as '%s'",
                     has_passed ? "the test" : "no test is named", name,
                     has_passed ? " passed" : "", example);
}

static bool choose_failing(Suspects *suspects, const GPtrArray *names, GError **error)
{
    const Spectrum *spectrum = suspects->spectrum;
    if (!spectrum->failed)
        return error_set(
            error, ERROR_FAILED,
            "no test failed (%u passed), so no function is suspect; record a run that fails",
            spectrum->passed);
    for (unsigned i = 0; names && i < names->len; i++)
        if (!check_choice(spectrum, names->pdata[i], error))
            return false;

    for (unsigned i = 0; i < spectrum->tests->len; i++) {
        const Test *test = spectrum_test(spectrum, i);
        if (test->failed && is_chosen(test, names))
            g_ptr_array_add(suspects->failing, (Test *)test);
    }
    return true;
}

/* Fills in the counts of @suspects, which is still in the order of the functions' numbers. */
static void count(const Spectrum *spectrum, const GPtrArray *tests, GArray *suspects)
{
    g_autofree unsigned *last_test = g_new0(unsigned, suspects->len);
    for (unsigned number = 1; number <= spectrum->tests->len; number++) {
        const Test *test = spectrum_test(spectrum, number - 1);
        if (test->failed && !is_chosen(test, tests))
            continue;
        for (unsigned i = 0; i < test->udcs->len; i++) {
            for (uint32_t at = g_array_index(test->udcs, uint32_t, i); at != STACK_ROOT;) {
                const StackNode *node = spectrum_node(spectrum, at);
                Counts *counts = &suspect_in(suspects, node->function)->counts;
                bool is_first_hit = last_test[node->function] != number;
                last_test[node->function] = number;
                counts->ef += is_first_hit && test->failed;
                counts->ep += is_first_hit && !test->failed;
                counts->cef += test->failed;
                at = node->caller;
            }
        }
    }
}

static Counts with_misses(const Suspects *suspects, Counts counts)
{
    counts.nf = suspects->failing->len - counts.ef;
    counts.np = suspects->spectrum->passed - counts.ep;
    return counts;
}

/* Gives each function the counts of its best line; of equals, the first in the file. */
static void count_lines(const Suspects *suspects, TermValues *values)
{
    const GArray *lines = suspects->spectrum->lines;
    g_autofree unsigned *ef = g_new0(unsigned, lines->len);
    for (unsigned i = 0; i < suspects->failing->len; i++) {
        const Test *test = suspects->failing->pdata[i];
        for (unsigned at = 0; at < test->lines->len; at++)
            ef[g_array_index(test->lines, uint32_t, at)]++;
    }

    const Formula *ochiai = formula_find("ochiai");
    for (unsigned i = 0; i < lines->len; i++) {
        const CoveredLine *line = &g_array_index(lines, CoveredLine, i);
        uint32_t function = spectrum_node(suspects->spectrum, line->stack)->function;
        Suspect *suspect = suspect_in(suspects->ranked, function);
        Counts counts = with_misses(suspects, (Counts){ .ef = ef[i], .ep = line->ep });
        double score = formula_score(suspects->formula, &counts);
        double *best_ochiai = &values[function].of[TERM_LINE];
        *best_ochiai = fmax(*best_ochiai, formula_score(ochiai, &counts));
        if (ef[i] &&
            (score > suspect->score || (score == suspect->score && line->number < suspect->line))) {
            suspect->score = score;
            suspect->counts = counts;
            suspect->line = line->number;
        }
    }
}

static int by_score_then_name(const void *left, const void *right)
{
    const Suspect *a = left, *b = right;
    return a->score != b->score ? COMPARE(b->score, a->score) : strcmp(a->name, b->name);
}

static void rank_with_ties(GArray *suspects)
{
    g_array_sort(suspects, by_score_then_name);
    for (size_t first = 0, end = 0; first < suspects->len; first = end) {
        double score = suspect_in(suspects, first)->score;
        while (end < suspects->len &&
               score - suspect_in(suspects, end)->score <= score * TIE_TOLERANCE)
            end++;

        for (size_t i = first; i < end; i++) {
            Suspect *suspect = suspect_in(suspects, i);
            suspect->score = score;
            suspect->rank = (double)(first + 1 + end) / 2;
            suspect->first_place = first + 1;
            suspect->is_tied = end - first > 1;
        }
    }
    g_array_sort(suspects, by_score_then_name);
}

/* Returns whether any function is suspect at all. */
static bool score_functions(Suspects *suspects, const GPtrArray *tests)
{
    const Spectrum *spectrum = suspects->spectrum;
    g_array_set_size(suspects->ranked, names_count(spectrum->functions));
    g_autofree TermValues *values = terms_measure(spectrum, suspects->failing, &suspects->basis);
    count(spectrum, tests, suspects->ranked);
    count_lines(suspects, values);

    bool has_evidence = false;
    for (uint32_t function = 0; function < suspects->ranked->len; function++) {
        Suspect *suspect = suspect_in(suspects->ranked, function);
        suspect->name = names_get(spectrum->functions, function).data;
        suspect->function = function;
        suspect->counts = with_misses(suspects, suspect->counts);
        suspect->values = values[function];
        suspect->score = suspects->formula->uses_terms
                             ? terms_score(&suspects->basis, &suspect->values)
                             : formula_score(suspects->formula, &suspect->counts);
        if (suspects_need_reasons(suspects))
            suspect->reason = terms_reason(&suspect->values);
        has_evidence |= suspect->score > 0;
    }
    return has_evidence;
}

static const char *evidence_name(const Suspects *suspects)
{
    if (spectrum_has_lines(suspects->spectrum))
        return "covered line";
    const Test *first = suspects->failing->pdata[0];
    return first->kind == STACKS_HITS ? "covered function" : "call stack";
}

Suspects *suspects_new(Spectrum *spectrum, const Formula *formula)
{
    Suspects *suspects = g_atomic_rc_box_new(Suspects);
    *suspects = (Suspects){ spectrum_ref(spectrum), formula, g_ptr_array_new(),
                            g_array_new(false, true, sizeof(Suspect)) };
    return suspects;
}

Suspects *suspects_rank_for(Spectrum *spectrum, const Formula *formula, const GPtrArray *tests,
                            GError **error)
{
    g_autoptr(Suspects) suspects = suspects_new(spectrum, formula);
    if (!choose_failing(suspects, tests, error))
        return NULL;

    bool has_evidence = score_functions(suspects, tests);
    if (!suspects_allow(suspects, formula)) {
        if (spectrum_has_lines(spectrum))
            error_set(error, ERROR_FAILED,
                      "%s counts call stacks, and line coverage has none; "
                      "record them with culprit run, or use a formula without -c",
                      formula->name);
        else
            error_set(error, ERROR_FAILED,
                      "%s counts call stacks, and a failing test's recording says only which "
                      "functions ran; use a formula without -c",
                      formula->name);
        return NULL;
    }
    if (!has_evidence) {
        error_set(error, ERROR_FAILED,
                  "no failing test has a %s, so no function is suspect; "
                  "check that the code under test was recorded",
                  evidence_name(suspects));
        return NULL;
    }

    rank_with_ties(suspects->ranked);
    return g_steal_pointer(&suspects);
}

static void suspects_clear(void *data)
{
    Suspects *suspects = data;
    spectrum_free(suspects->spectrum);
    g_ptr_array_unref(suspects->failing);
    g_array_unref(suspects->ranked);
}

void suspects_free(Suspects *suspects)
{
    g_atomic_rc_box_release_full(suspects, suspects_clear);
}

size_t suspects_terms(const Suspects *suspects, const Suspect *suspect, Term terms[TERM_COUNT])
{
    return terms_list(&suspects->basis, &suspect->values, terms);
}

bool suspects_allow(const Suspects *suspects, const Formula *formula)
{
    return !formula->uses_call_frequency || suspects->basis.kind != STACKS_HITS;
}

const char *suspects_caveat(const Suspects *suspects, const Formula *formula)
{
    if (!formula->uses_call_frequency || suspects->basis.kind != STACKS_FIRST_HITS)
        return NULL;
    return "Only the stack at each function's first hit was recorded, so the counts of stacks are "
           "lower bounds. For C and C++, culprit run --full-stacks gets the exact ones.";
}

bool suspects_need_reasons(const Suspects *suspects)
{
    const TermBasis *basis = &suspects->basis;
    return suspects->formula->uses_terms && (basis->goes_by_order || basis->has_exit);
}

Slice suspect_path(const Suspect *suspect)
{
    return (Slice){ suspect->name, strcspn(suspect->name, ":") };
}

const char *suspect_function(const Suspect *suspect)
{
    return slice_skip(slice_of(suspect->name), suspect_path(suspect).len + 1).data;
}

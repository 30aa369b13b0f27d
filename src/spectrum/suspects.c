#include "spectrum/suspects.h"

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

Suspects *suspects_rank(Spectrum *spectrum, const Formula *formula, GError **error)
{
    g_autoptr(Spectrum) taken = spectrum;
    return suspects_rank_for(taken, formula, NULL, error);
}

Suspects *suspects_rank_for(Spectrum *spectrum, const Formula *formula, const GPtrArray *tests,
                            GError **error)
{
    g_autoptr(Suspects) suspects = g_new(Suspects, 1);
    *suspects = (Suspects){ .spectrum = spectrum_ref(spectrum),
                            .formula = formula,
                            .failing = g_ptr_array_new(),
                            .ranked = g_array_new(false, true, sizeof(Suspect)) };
    if (!choose_failing(suspects, tests, error))
        return NULL;

    g_array_set_size(suspects->ranked, names_count(spectrum->functions));
    count(spectrum, tests, suspects->ranked);

    bool has_evidence = false;
    for (uint32_t function = 0; function < suspects->ranked->len; function++) {
        Suspect *suspect = suspect_in(suspects->ranked, function);
        suspect->name = names_get(spectrum->functions, function).data;
        suspect->function = function;
        suspect->counts.nf = suspects->failing->len - suspect->counts.ef;
        suspect->counts.np = spectrum->passed - suspect->counts.ep;
        suspect->score = formula_score(formula, &suspect->counts);
        has_evidence |= suspect->counts.ef > 0;
    }
    if (!has_evidence) {
        error_set(error, ERROR_FAILED,
                  "no failing test has a call stack, so no function is suspect; "
                  "check that the code under test was recorded");
        return NULL;
    }

    rank_with_ties(suspects->ranked);
    return g_steal_pointer(&suspects);
}

void suspects_free(Suspects *suspects)
{
    spectrum_free(suspects->spectrum);
    g_ptr_array_unref(suspects->failing);
    g_array_unref(suspects->ranked);
    g_free(suspects);
}

size_t suspects_terms(const Suspects *suspects G_GNUC_UNUSED, const Suspect *suspect,
                      Term terms[TERM_COUNT])
{
    terms[0] = term_at(0);
    terms[0].value = formula_score(formula_find(terms[0].name), &suspect->counts);
    return 1;
}

Slice suspect_path(const Suspect *suspect)
{
    return (Slice){ suspect->name, strcspn(suspect->name, ":") };
}

const char *suspect_function(const Suspect *suspect)
{
    return slice_skip(slice_of(suspect->name), suspect_path(suspect).len + 1).data;
}

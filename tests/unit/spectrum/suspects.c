#include "spectrum/suspects.h"

#include "spectrum/stacks_file.h"
#include "tests/unit/unit.h"

#define FAIL "test\tfail\tt\n"
#define PASS "test\tpass\tt\n"

static Suspects *rank(const char *stacks, const char *formula, GError **error)
{
    g_autoptr(Input) input = unit_input(slice_of(stacks));
    Spectrum *spectrum = spectrum_new();
    ck_assert(stacks_file_read(spectrum, input, NULL, NULL));
    g_autoptr(Spectrum) taken = spectrum;
    return suspects_rank_for(taken, formula_find(formula), NULL, error);
}

/* Each function as "name=rank", best first. */
static char *ranks(const char *stacks, const char *formula)
{
    g_autoptr(Suspects) suspects = rank(stacks, formula, NULL);
    GString *out = g_string_new(NULL);
    for (unsigned i = 0; i < suspects->ranked->len; i++) {
        const Suspect *suspect = suspects_at(suspects, i);
        g_string_append_printf(out, "%s%s=%g", i ? " " : "", suspect_function(suspect),
                               suspect->rank);
    }
    return g_string_free(out, false);
}

static void assert_counts(const char *stacks, Counts expected)
{
    g_autoptr(Suspects) suspects = rank(stacks, "jaccard-c", NULL);
    Counts counts = suspects_at(suspects, 0)->counts;
    ck_assert_uint_eq(counts.ef, expected.ef);
    ck_assert_uint_eq(counts.ep, expected.ep);
    ck_assert_uint_eq(counts.nf, expected.nf);
    ck_assert_uint_eq(counts.np, expected.np);
    ck_assert_uint_eq(counts.cef, expected.cef);
}

TEST(a_function_that_recurs_in_a_stack_counts_each_time)
{
    assert_counts(FAIL "p:f;p:f;p:f\n" PASS "p:f;p:f\n", (Counts){ .ef = 1, .ep = 1, .cef = 3 });
}

TEST(a_repeated_stack_counts_once_in_each_test)
{
    assert_counts(FAIL "p:f\np:f\n" FAIL "p:f\n" FAIL PASS,
                  (Counts){ .ef = 2, .nf = 1, .np = 1, .cef = 2 });
}

TEST(a_stack_counts_even_as_the_start_of_another)
{
    assert_counts(FAIL "p:f;p:g\np:f\n", (Counts){ .ef = 1, .cef = 2 });
}

TEST(a_crash_is_not_counted_as_a_stack)
{
    assert_counts(FAIL "p:f\ncrash\tp:f;p:g\n", (Counts){ .ef = 1, .cef = 1 });
}

TEST(ties_share_their_average_rank_and_call_frequency_breaks_them)
{
    const char *stacks = FAIL "p:c;p:b\np:c;p:a\n" PASS "p:d\n";
    assert_new_str_eq(ranks(stacks, "jaccard"), "a=2 b=2 c=2 d=4");
    assert_new_str_eq(ranks(stacks, "jaccard-c"), "c=1 a=2.5 b=2.5 d=4");
}

TEST(scores_that_are_equal_on_paper_tie)
{
    /* 1 / sqrt(3 * 1) and 3 / sqrt(3 * 9) */
    g_autoptr(GString) stacks = g_string_new(FAIL "p:a;p:b\n" FAIL "p:b\n" FAIL "p:b\n");
    for (int i = 0; i < 6; i++)
        g_string_append(stacks, PASS "p:b\n");
    assert_new_str_eq(ranks(stacks->str, "ochiai"), "a=1.5 b=1.5");
}

TEST(infinite_scores_tie_above_the_rest)
{
    assert_new_str_eq(ranks(FAIL "p:a;p:b;p:c\n" PASS "p:a\n", "dstar"), "b=1.5 c=1.5 a=3");
}

TEST(a_name_splits_at_its_first_colon)
{
    const Suspect suspect = { .name = "a.cc:Frame::open" };
    assert_slice_eq(suspect_path(&suspect), "a.cc");
    ck_assert_str_eq(suspect_function(&suspect), "Frame::open");
}

TEST(a_spectrum_without_evidence_is_refused)
{
    const TextCase cases[] = {
        { PASS "p:f\n", "no test failed" },
        { FAIL PASS "p:f\n", "no failing test has a call stack" },
    };
    for (EACH(c, cases)) {
        g_autoptr(GError) error = NULL;
        ck_assert_ptr_null(rank(c->given, "ochiai", &error));
        assert_error_has(error, c->expected);
    }
}

#include "eval/retrieval.h"

#include "tests/unit/unit.h"

/* Each word of @found is a match, as URL or URL=FIX. */
static Retrieval judge(const char *found, const char *wanted)
{
    g_autoptr(GPtrArray) matches = matches_new();
    for (Slice rest = slice_of(found); rest.len;) {
        Slice word = slice_cut(&rest, ' ');
        Bug *bug = g_new0(Bug, 1);
        bug->url = slice_dup(slice_cut(&word, '='));
        bug->fix_commit = word.len ? slice_dup(word) : NULL;
        g_ptr_array_add(matches, match_new(bug, "corpus"));
    }

    g_autoptr(GPtrArray) relevant = g_ptr_array_new_with_free_func(g_free);
    for (Slice rest = slice_of(wanted); rest.len;)
        g_ptr_array_add(relevant, slice_dup(slice_cut(&rest, ' ')));
    return retrieval_judge(matches, relevant);
}

static void assert_measures(const double *actual, const double *expected)
{
    for (size_t i = 0; i < RETRIEVAL_CUTOFFS; i++)
        ck_assert_double_eq_tol(actual[i], expected[i], 1e-9);
}

TEST(precision_divides_by_k_and_recall_by_the_relevant)
{
    Retrieval result = judge("x a y b", "a b c d");
    ck_assert_uint_eq(result.first, 2);
    assert_measures(result.precision, (double[]){ 0, 1.0 / 3, 0.4, 0.2 });
    assert_measures(result.recall, (double[]){ 0, 0.25, 0.5, 0.5 });
}

TEST(an_empty_result_has_precision_0)
{
    Retrieval result = judge("", "a");
    ck_assert_uint_eq(result.first, 0);
    assert_measures(result.precision, (double[]){ 0, 0, 0, 0 });
}

TEST(a_fix_that_two_matches_share_is_found_once)
{
    Retrieval result = judge("issue=f commit=f", "f f");
    assert_measures(result.precision, (double[]){ 1, 1.0 / 3, 0.2, 0.1 });
    assert_measures(result.recall, (double[]){ 1, 1, 1, 1 });
}

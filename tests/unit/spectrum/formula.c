#include "spectrum/formula.h"

#include "tests/unit/unit.h"

#include <float.h>

static double score(const char *name, Counts counts)
{
    return formula_score(formula_find(name), &counts);
}

TEST(each_formula_follows_its_definition)
{
    const Counts counts = { .ef = 3, .ep = 6, .nf = 1, .np = 10, .cef = 7 };
    const struct {
        const char *name;
        double expected;
    } cases[] = {
        { "barinel", 3.0 / 9 },
        { "barinel-c", 7.0 / 9 },
        { "jaccard", 3.0 / 10 },
        { "jaccard-c", 7.0 / 10 },
        { "ochiai", 3.0 / 6 },
        { "ochiai-c", 7.0 / 6 },
        { "russell-rao", 3.0 / 20 },
        { "russell-rao-c", 7.0 / 20 },
        { "sorensen-dice", 6.0 / 13 },
        { "sorensen-dice-c", 14.0 / 13 },
        { "tarantula", 0.75 / (0.75 + 0.375) },
        { "dstar", 9.0 / 7 },
    };
    for (EACH(c, cases))
        ck_assert_double_eq_tol(score(c->name, counts), c->expected, 1e-12);
}

TEST(a_function_that_no_failing_test_ran_scores_zero)
{
    for (size_t i = 0; formula_at(i); i++)
        ck_assert_double_eq(formula_score(formula_at(i), &(Counts){ .nf = 2 }), 0);
}

TEST(dstar_gives_the_largest_double_for_infinity)
{
    ck_assert_double_eq(score("dstar", (Counts){ .ef = 2, .np = 5 }), DBL_MAX);
}

TEST(tarantula_needs_no_passing_test)
{
    ck_assert_double_eq(score("tarantula", (Counts){ .ef = 1, .nf = 1 }), 1);
}

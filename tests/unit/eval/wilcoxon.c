#include "eval/wilcoxon.h"

#include "tests/unit/unit.h"

TEST(five_gains_are_one_of_thirty_two_signings_on_each_side)
{
    Wilcoxon test = wilcoxon_test((double[]){ 3, 9, 0, 1, 7, 20, 0 }, 7);
    ck_assert_double_eq(test.w, 0);
    ck_assert_double_eq(test.p, 2.0 / 32);
}

TEST(tied_differences_share_their_ranks)
{
    /* The ranks are 1.5, 1.5, 3 and 4. Three subsets sum to at most 1.5: none, and either tie. */
    Wilcoxon test = wilcoxon_test((double[]){ -2, 2, 5, 8 }, 4);
    ck_assert_double_eq(test.w, 1.5);
    ck_assert_double_eq(test.p, 2 * 3.0 / 16);
}

TEST(equal_pairs_show_no_difference)
{
    ck_assert_double_eq(wilcoxon_test((double[]){ 0, 0 }, 2).p, 1);
}

TEST(many_differences_of_one_size_make_it_a_sign_test)
{
    /* 60 heads in 100 tosses lie two standard deviations from the mean. */
    double differences[100];
    for (size_t i = 0; i < G_N_ELEMENTS(differences); i++)
        differences[i] = i < 60 ? 1 : -1;
    ck_assert_double_eq_tol(wilcoxon_test(differences, 100).p, 0.0455, 1e-4);
}

TEST(swapping_the_sides_and_the_order_changes_nothing)
{
    g_autoptr(GRand) rand = g_rand_new_with_seed(1);
    double ours[2 * WILCOXON_MOST_EXACT], theirs[G_N_ELEMENTS(ours)];
    for (size_t count = 1; count <= G_N_ELEMENTS(ours); count++) {
        for (size_t i = 0; i < count; i++) {
            ours[i] = g_rand_int_range(rand, -8, 12) / 2.0;
            theirs[count - 1 - i] = -ours[i];
        }
        double p = wilcoxon_test(ours, count).p;
        ck_assert(p > 0 && p <= 1);
        ck_assert_double_eq(wilcoxon_test(theirs, count).p, p);
    }
}

#include "proof/bisection.h"

#include "tests/unit/unit.h"

#include <math.h>

#define HISTORIES 2000
#define MOST_COMMITS 64 /* a set of them is a uint64_t */

static void node_clear(void *node)
{
    g_array_unref(((BisectionNode *)node)->parents);
}

static BisectionNode *node_at(GArray *nodes, unsigned commit)
{
    return &g_array_index(nodes, BisectionNode, commit);
}

static unsigned pick(GRand *random, unsigned count)
{
    return (unsigned)g_rand_int_range(random, 0, (int)count);
}

/* Without @random, a line of equal weights. */
static GArray *history_new(unsigned count, GRand *random)
{
    GArray *nodes = g_array_new(false, false, sizeof(BisectionNode));
    g_array_set_clear_func(nodes, node_clear);
    for (unsigned commit = 0; commit < count; commit++) {
        double weight = random ? pick(random, 4) * (double)(1U << pick(random, 20)) : 1;
        BisectionNode node = { g_array_new(false, false, sizeof(unsigned)), weight };
        g_array_append_val(nodes, node);
        for (unsigned children = random ? 1 + pick(random, 4) / 3 : 1; commit && children--;) {
            unsigned child = commit - 1 - (random ? pick(random, MIN(commit, 4)) : 0);
            g_array_append_val(node_at(nodes, child)->parents, commit);
        }
    }
    return nodes;
}

static uint64_t descendants_of(GArray *nodes, unsigned first)
{
    uint64_t set = UINT64_C(1) << first;
    for (unsigned commit = first; commit--;) {
        const GArray *parents = node_at(nodes, commit)->parents;
        for (unsigned i = 0; i < parents->len; i++)
            set |= (set >> g_array_index(parents, unsigned, i) & 1) << commit;
    }
    return set;
}

/* Returns how many commits it tested, none of them twice. */
static unsigned play(Bisection *bisection, uint64_t bad, uint64_t broken)
{
    unsigned tests = 0;
    uint64_t tested = 1;
    for (unsigned next = 0; bisection_next(bisection, &next); tests++) {
        uint64_t bit = UINT64_C(1) << next;
        ck_assert(!(tested & bit));
        tested |= bit;
        Tested truth = bad & bit ? TESTED_BAD : TESTED_GOOD;
        bisection_tell(bisection, next, broken & bit ? TESTED_SKIP : truth);
    }
    return tests;
}

TEST(it_ends_on_the_first_bad_commit_whatever_the_history_and_the_weights)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned i = 0; i < HISTORIES; i++) {
        g_autoptr(GArray) nodes = history_new(1 + pick(random, MOST_COMMITS), random);
        g_autoptr(Bisection) bisection = bisection_new(nodes);
        unsigned first_bad = pick(random, nodes->len);
        play(bisection, descendants_of(nodes, first_bad), 0);
        ck_assert_uint_eq(bisection_left(bisection), 1);
        ck_assert_uint_eq(bisection_bad(bisection), first_bad);
    }
}

TEST(skips_never_lose_the_first_bad_commit_and_leave_nothing_that_can_be_tested)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (unsigned i = 0; i < HISTORIES; i++) {
        g_autoptr(GArray) nodes = history_new(1 + pick(random, MOST_COMMITS), random);
        g_autoptr(Bisection) bisection = bisection_new(nodes);
        unsigned first_bad = pick(random, nodes->len);
        uint64_t broken = (uint64_t)g_rand_int(random) << 32 | g_rand_int(random), left = 0;
        play(bisection, descendants_of(nodes, first_bad), broken);

        for (unsigned commit = 0; commit < nodes->len; commit++)
            left |= (uint64_t)bisection_suspects(bisection, commit) << commit;
        ck_assert(left >> first_bad & 1);
        ck_assert_uint_eq(left & ~broken & ~(UINT64_C(1) << bisection_bad(bisection)), 0);
    }
}

TEST(plain_halving_of_a_line_takes_its_logarithm)
{
    g_autoptr(GArray) nodes = history_new(64, NULL);
    for (unsigned first_bad = 0; first_bad < nodes->len; first_bad++)
        ck_assert_uint_eq(bisection_plain_runs(nodes, first_bad, 1), 6);
}

TEST(a_right_ranking_tests_only_the_commit_and_its_parent)
{
    g_autoptr(GArray) nodes = history_new(64, NULL);
    node_at(nodes, 31)->weight = 1000;
    g_autoptr(Bisection) bisection = bisection_new(nodes);
    ck_assert_uint_eq(play(bisection, descendants_of(nodes, 31), 0), 2);
}

/* On a line, the commits from 0 to @first_bad are bad. */
static unsigned play_line(const GArray *nodes, unsigned first_bad)
{
    g_autoptr(Bisection) bisection = bisection_new(nodes);
    unsigned tests = 0;
    for (unsigned next = 0; bisection_next(bisection, &next); tests++)
        bisection_tell(bisection, next, next <= first_bad ? TESTED_BAD : TESTED_GOOD);
    ck_assert_uint_eq(bisection_bad(bisection), first_bad);
    return tests;
}

TEST(a_wrong_ranking_costs_at_most_two_tests_more_than_halving)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (unsigned i = 0; i < HISTORIES; i++) {
        g_autoptr(GArray) nodes = history_new(1 + pick(random, 150), NULL);

        /* Weights that fall steeply from one end have each test clear only one commit. */
        double weight = 1, ratio = i % 2 ? 0.4 : 2.5;
        for (unsigned commit = 0; commit < nodes->len; commit++) {
            weight =
                i % 4 < 2 ? weight * ratio : pick(random, 3) * (double)(1U << pick(random, 30));
            node_at(nodes, commit)->weight = weight;
        }
        unsigned first_bad = pick(random, nodes->len);
        ck_assert_uint_le(play_line(nodes, first_bad),
                          bisection_plain_runs(nodes, first_bad, 1) + 2);
    }
}

TEST(a_flaky_search_is_right_as_often_as_it_says)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    struct {
        double searches, expected, variance, right;
    } bins[4] = { 0 };
    for (unsigned i = 0; i < 2 * HISTORIES; i++) {
        g_autoptr(GArray) nodes = history_new(2 + pick(random, 14), random);
        double rate = g_rand_double_range(random, 0.2, 0.8);
        g_autoptr(Bisection) bisection = bisection_new_flaky(nodes, rate);
        unsigned first_bad = pick(random, nodes->len), next = 0;
        uint64_t bad = descendants_of(nodes, first_bad);
        for (unsigned runs = pick(random, 30); runs-- && bisection_next(bisection, &next);) {
            bool fails = bad >> next & 1 && g_rand_double(random) < rate;
            bisection_tell(bisection, next, fails ? TESTED_BAD : TESTED_GOOD);
        }
        ck_assert(bisection_suspects(bisection, first_bad));

        double probability = bisection_probability(bisection);
        size_t bin = MIN((size_t)(probability * G_N_ELEMENTS(bins)), G_N_ELEMENTS(bins) - 1);
        bins[bin].searches++;
        bins[bin].expected += probability;
        bins[bin].variance += probability * (1 - probability);
        bins[bin].right += bisection_bad(bisection) == first_bad;
    }
    for (EACH(bin, bins)) {
        ck_assert_double_gt(bin->searches, 100);
        ck_assert_double_eq_tol(bin->right, bin->expected, 3 * sqrt(bin->variance));
    }
}

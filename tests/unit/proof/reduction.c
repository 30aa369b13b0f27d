#include "proof/reduction.h"

#include "tests/unit/unit.h"

#define ORACLES 3000
#define MOST_HUNKS 12 /* a set of them is an index of the table of results */

/* Any function from sets to results. */
typedef struct {
    unsigned count;
    Tested results[1 << MOST_HUNKS];
    bool is_tried[1 << MOST_HUNKS];
    unsigned runs, most_runs;
} Oracle;

static unsigned pick(GRand *random, unsigned count)
{
    return (unsigned)g_rand_int_range(random, 0, (int)count);
}

static unsigned bits_of(const GArray *set)
{
    unsigned bits = 0;
    for (unsigned i = 0; i < set->len; i++) {
        unsigned bit = 1U << g_array_index(set, unsigned, i);
        g_assert(bit > bits);
        bits |= bit;
    }
    return bits;
}

static bool ask_oracle(const GArray *set, unsigned left, Tested *result, void *data)
{
    Oracle *oracle = data;
    unsigned bits = bits_of(set);
    g_assert(bits && bits < 1U << oracle->count && !oracle->is_tried[bits]);
    g_assert(left && left <= oracle->count && oracle->runs <= oracle->most_runs);
    if (oracle->runs++ == oracle->most_runs)
        return false;
    oracle->is_tried[bits] = true;
    *result = oracle->results[bits];
    return true;
}

/*
 * A few hunks are needed, and two pairs build only together. Besides, @noise in 8 sets end at
 * random. The whole commit's reversal passes.
 */
static Oracle *oracle_new(GRand *random, unsigned noise)
{
    Oracle *oracle = g_new0(Oracle, 1);
    unsigned count = oracle->count = 1 + pick(random, MOST_HUNKS), all = (1U << count) - 1;
    unsigned needed = 0, pairs[2];
    for (unsigned hunks = 1 + pick(random, 4); hunks--;)
        needed |= 1U << pick(random, count);
    for (EACH(pair, pairs)) {
        unsigned first = pick(random, count);
        *pair = 1U << first | 1U << pick(random, count);
    }

    for (unsigned set = 1; set < all; set++) {
        oracle->results[set] = (set & needed) == needed ? TESTED_GOOD : TESTED_BAD;
        for (EACH(pair, pairs))
            if (set & *pair && (set & *pair) != *pair)
                oracle->results[set] = TESTED_SKIP;
        if (pick(random, 8) < noise)
            oracle->results[set] = (Tested)pick(random, TESTED_SKIP + 1);
    }
    oracle->results[0] = TESTED_BAD;
    oracle->results[all] = TESTED_GOOD;
    oracle->most_runs = G_MAXUINT;
    return oracle;
}

TEST(the_set_was_seen_to_pass_and_does_not_without_any_one_of_its_hunks)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned i = 0; i < ORACLES; i++) {
        g_autofree Oracle *oracle = oracle_new(random, i % 2 ? pick(random, 9) : 0);
        g_autoptr(GArray) set = reduction_run(oracle->count, ask_oracle, oracle);
        unsigned bits = bits_of(set);
        ck_assert(oracle->is_tried[bits] && oracle->results[bits] == TESTED_GOOD);
        for (unsigned hunk = 0; hunk < oracle->count; hunk++)
            if (bits >> hunk & 1)
                ck_assert_int_ne(oracle->results[bits ^ 1U << hunk], TESTED_GOOD);
    }
}

TEST(once_stopped_it_tries_no_more_and_gives_a_set_that_passed_or_none)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (unsigned i = 0; i < ORACLES / 10; i++) {
        g_autofree Oracle *oracle = oracle_new(random, pick(random, 3));
        oracle->most_runs = pick(random, 8);
        g_autoptr(GArray) set = reduction_run(oracle->count, ask_oracle, oracle);
        unsigned bits = bits_of(set);
        ck_assert(!bits || (oracle->is_tried[bits] && oracle->results[bits] == TESTED_GOOD));
    }
}

/* The hunks from @first on, at steps of @step, of which @count are needed. */
typedef struct {
    unsigned first, step, count;
    unsigned runs;
} Needs;

static bool ask_needs(const GArray *set, unsigned left G_GNUC_UNUSED, Tested *result, void *data)
{
    Needs *needs = data;
    unsigned found = 0;
    for (unsigned i = 0; i < set->len && found < needs->count; i++)
        found += g_array_index(set, unsigned, i) == needs->first + found * needs->step;
    *result = found == needs->count ? TESTED_GOOD : TESTED_BAD;
    needs->runs++;
    return true;
}

TEST(one_bad_hunk_among_400_takes_runs_that_are_logarithmic_in_its_place)
{
    for (unsigned place = 0; place < 400; place++) {
        Needs needs = { place, 0, 1 };
        g_autoptr(GArray) set = reduction_run(400, ask_needs, &needs);
        ck_assert_uint_eq(set->len, 1);
        ck_assert_uint_eq(g_array_index(set, unsigned, 0), place);
        ck_assert_uint_le(needs.runs, place < 2 ? place + 1 : 2 * g_bit_storage(place) + 2);
    }
}

TEST(each_further_hunk_that_is_needed_adds_a_logarithm)
{
    for (unsigned count = 2; count <= 8; count++) {
        Needs needs = { 7, 390 / count, count };
        g_autoptr(GArray) set = reduction_run(400, ask_needs, &needs);
        ck_assert_uint_eq(set->len, count);
        ck_assert_uint_le(needs.runs, (size_t)(count + 1) * (g_bit_storage(400) + 2));
    }
}

TEST(if_no_set_passes_there_is_none)
{
    for (unsigned count = 0; count < 40; count++) {
        Needs needs = { count, 0, 1 };
        g_autoptr(GArray) set = reduction_run(count, ask_needs, &needs);
        ck_assert_uint_eq(set->len, 0);
    }
}

#include "similar/tiling.h"

#include "tests/unit/unit.h"

#define LONGEST 40
#define TRIALS 2000

typedef struct {
    uint16_t items[LONGEST];
    size_t count;
} Sample;

static Sample sample_of(const char *letters)
{
    Sample sample = { .count = strlen(letters) };
    for (size_t i = 0; i < sample.count; i++)
        sample.items[i] = (uint16_t)letters[i];
    return sample;
}

static size_t cover(Sample left, Sample right, size_t shortest)
{
    return tiling_cover((Kinds){ left.items, left.count }, (Kinds){ right.items, right.count },
                        shortest);
}

static Sample random_sample(GRand *random, int alphabet)
{
    Sample sample = { .count = (size_t)g_rand_int_range(random, 0, LONGEST + 1) };
    for (size_t i = 0; i < sample.count; i++)
        sample.items[i] = (uint16_t)g_rand_int_range(random, 0, alphabet);
    return sample;
}

/* Strikes out the longest shared run, by trying every pair of starts. Ties go by diagonal. */
static size_t take_longest(Sample *a, Sample *b)
{
    struct Run {
        size_t left, right, length, diagonal;
    } best = { 0 };
    for (size_t i = 0; i < a->count; i++) {
        for (size_t j = 0; j < b->count; j++) {
            struct Run run = { i, j, 0, j >= i ? j - i : LONGEST + i - j };
            while (i + run.length < a->count && j + run.length < b->count &&
                   a->items[i + run.length] == b->items[j + run.length])
                run.length++;
            if (run.length > best.length ||
                (run.length == best.length && run.diagonal < best.diagonal))
                best = run;
        }
    }
    for (size_t i = 0; i < best.length; i++) {
        a->items[best.left + i] = 'a';
        b->items[best.right + i] = 'b';
    }
    return best.length;
}

TEST(tiling_sees_through_reordering)
{
    ck_assert_uint_eq(cover(sample_of("abcdwxyz"), sample_of("wxyz-abcd"), 3), 8);
}

TEST(runs_that_are_too_short_cover_nothing)
{
    ck_assert_uint_eq(cover(sample_of("ab-cde"), sample_of("ab+cde"), 3), 3);
    ck_assert_uint_eq(cover(sample_of(""), sample_of("abc"), 1), 0);
}

TEST(a_token_lies_under_one_tile_only)
{
    ck_assert_uint_eq(cover(sample_of("abcabc"), sample_of("abc"), 3), 3);
}

TEST(the_longest_run_goes_first_even_where_two_shorter_would_cover_more)
{
    /* "bcdef" leaves "a" and "gh", where "abcd" and "efgh" would have covered all. */
    ck_assert_uint_eq(cover(sample_of("abcdefgh"), sample_of("abcd-efgh-bcdef"), 4), 5);
}

TEST(random_strings_are_tiled_as_the_definition_says)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < TRIALS; trial++) {
        Sample a = random_sample(random, 2 + trial % 3), b = random_sample(random, 2 + trial % 3);
        size_t shortest = (size_t)g_rand_int_range(random, 1, 7);
        size_t covered = cover(a, b, shortest), expected = 0;
        for (size_t tile; (tile = take_longest(&a, &b)) >= shortest;)
            expected += tile;
        ck_assert_uint_eq(covered, expected);
    }
}

TEST(tiles_of_one_token_cover_all_the_kinds_in_common)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int trial = 0; trial < TRIALS; trial++) {
        Sample a = random_sample(random, 5), b = random_sample(random, 5);
        size_t unused[5] = { 0 }, common = 0;
        for (size_t i = 0; i < a.count; i++)
            unused[a.items[i]]++;
        for (size_t i = 0; i < b.count; i++) {
            bool is_common = unused[b.items[i]] > 0;
            unused[b.items[i]] -= is_common;
            common += is_common;
        }
        ck_assert_uint_eq(cover(a, b, 1), common);
        ck_assert_uint_eq(cover(a, a, 4), a.count >= 4 ? a.count : 0);
    }
}

#include "szz/likeness.h"

#include "tests/unit/unit.h"

static double likeness(const char *left, const char *right)
{
    Fingerprint a = line_fingerprint(slice_of(left)), b = line_fingerprint(slice_of(right));
    return fingerprint_likeness(&a, &b);
}

TEST(likeness_ignores_white_space_and_case)
{
    ck_assert_double_eq(likeness("\tif (a < B)", "if(a<b) "), 1);
}

TEST(likeness_is_dices_coefficient_of_the_pairs)
{
    /* Each has four pairs, counting the one that starts the line, and they share three. */
    ck_assert_double_eq(likeness("abcd", "abce"), 0.75);
    ck_assert_double_eq(likeness("abc", "xyz"), 0);
}

TEST(blank_lines_are_like_nothing)
{
    ck_assert_double_eq(likeness(" ", ""), 0);
}

TEST(the_hash_ignores_white_space_only)
{
    uint64_t hash = line_hash(slice_of("total = count + 1;"));
    ck_assert_uint_eq(line_hash(slice_of("\ttotal=count+1;\r")), hash);
    ck_assert_uint_ne(line_hash(slice_of("Total = count + 1;")), hash);
    ck_assert_uint_ne(line_hash(slice_of("total = count + 2;")), hash);
}

TEST(only_letters_and_digits_have_weight)
{
    ck_assert_uint_eq(line_weight(slice_of("  x[10] = y;")), 4);
    ck_assert_uint_eq(line_weight(slice_of("});")), 0);
}

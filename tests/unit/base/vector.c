#include "base/vector.h"

#include "tests/unit/unit.h"

TEST(both_ways_to_gather_bits_agree_with_a_test_of_each_byte)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 500; round++) {
        char text[VECTOR_BYTES];
        unsigned expected = 0;
        for (unsigned i = 0; i < VECTOR_BYTES; i++) {
            text[i] = (char)g_rand_int(random);
            expected |= (unsigned)(g_ascii_isalnum(text[i]) != 0) << i;
        }
        Vector found = vector_letters(vector_load(text)) | vector_digits(vector_load(text));
        ck_assert_uint_eq(vector_bits(found), expected);
        ck_assert_uint_eq(vector_bits_portable(found), expected);
    }
}

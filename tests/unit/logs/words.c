#include "logs/words.h"

#include "tests/unit/unit.h"

TEST(words_are_the_runs_of_letters_and_digits_wherever_blocks_end)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t length = 0; length < WORDS_READ_BYTES + 10; length++) {
        g_autofree char *line = g_malloc0(length + 1);
        int gaps_in = g_rand_int_range(random, 2, 80);
        for (size_t i = 0; i < length; i++)
            line[i] = (g_rand_int_range(random, 0, gaps_in) ? "azZ09" : " @[:\xe9")[i % 5];

        Words words;
        words_start(&words, slice_of(line));
        line[MIN(length, WORDS_READ_BYTES)] = '\0';
        g_auto(GStrv) expected = g_strsplit_set(line, " @[:\xe9", -1);
        for (char **word = expected; *word; word++)
            if (**word && !slice_is(words_next(&words), *word))
                ck_abort_msg("'%s' is not found in '%s'", *word, line);
        ck_assert_uint_eq(words_next(&words).len, 0);
    }
}

#include "ui/commands/words.h"

#include "tests/unit/unit.h"

TEST(quotes_and_backslashes_work_as_in_a_shell_and_nothing_else_does)
{
    const TextCase cases[] = {
        { "  a  b ", "a|b" },
        { "a\\ b 'c d' \"e\\\"f\"", "a b|c d|e\"f" },
        { "'\\d' \"\\d\" ''", "\\d|\\d|" },
        { "$HOME `a`;b #c", "$HOME|`a`;b|#c" },
        { "'~' a~ ~b", "~|a~|~b" },
        { "no-such-file-*", "no-such-file-*" },
    };
    for (EACH(c, cases)) {
        g_auto(GStrv) words = words_split(c->given, NULL);
        g_autofree char *joined = g_strjoinv("|", words);
        ck_assert_str_eq(joined, c->expected);
    }
}

TEST(a_tilde_is_the_home_folder)
{
    g_auto(GStrv) words = words_split("~/a\\ b", NULL);
    g_autofree char *expected = g_strconcat(g_get_home_dir(), "/a b", NULL);
    ck_assert_str_eq(words[0], expected);
}

TEST(any_name_comes_back_from_its_escape)
{
    static const char letters[] = "a \\'\"*?[$\xff";
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    for (int round = 0; round < 2000; round++) {
        char name[8] = { 0 };
        for (int i = g_rand_int_range(random, 1, sizeof name); i-- > 0;)
            name[i] = letters[g_rand_int_range(random, 0, sizeof letters - 1)];
        g_autofree char *escaped = word_escape(name), *line = g_strconcat("log ", escaped, NULL);

        size_t start;
        g_auto(GStrv) whole = words_split(line, NULL);
        g_auto(GStrv) so_far = words_so_far(line, &start);
        ck_assert_uint_eq(g_strv_length(whole), 2);
        ck_assert_str_eq(whole[1], name);
        ck_assert_str_eq(so_far[1], name);
        ck_assert_uint_eq(start, 4);
    }
}

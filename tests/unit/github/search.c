#include "github/search.h"

#include "tests/unit/unit.h"

TEST(pasted_text_becomes_no_qualifier_or_operator)
{
    static const TextCase cases[] = {
        { "repo:a/b is:open", "repo a b is open" },
        { "\"exact phrase\" -without --flag", "exact phrase without flag" },
        { "this OR that AND NOT (other)", "this that other" },
        { "use-after-free in java.io.File.", "use-after-free in java.io.File" },
        { "Größe größe 大小 Size size", "Größe 大小 Size" },
        { "bad\xff"
          "byte\x1b",
          "bad byte" },
        { "login password=swordfish fails", "login password fails" },
    };
    for (EACH(row, cases))
        assert_new_str_eq(github_query_all(row->given), row->expected);
    ck_assert_ptr_null(github_query_all(" :: OR \"\" "));
    ck_assert_ptr_null(github_query_any(""));
}

TEST(six_words_are_ored_in_parentheses)
{
    assert_new_str_eq(github_query_any("a b a c d e f g"), "(a OR b OR c OR d OR e OR f)");
}

static void assert_within_rules(const char *query)
{
    ck_assert(g_utf8_validate(query, -1, NULL));
    ck_assert_int_le(g_utf8_strlen(query, -1), 256);
    ck_assert_ptr_null(strpbrk(query, ":\"\n"));

    g_auto(GStrv) words = g_strsplit_set(query, " ()", -1);
    unsigned operators = 0;
    for (char **word = words; *word; word++) {
        ck_assert(**word != '-' && !g_str_equal(*word, "AND") && !g_str_equal(*word, "NOT"));
        operators += g_str_equal(*word, "OR");
    }
    ck_assert_uint_le(operators, query[0] == '(' ? 5 : 0);
}

TEST(any_text_gives_a_query_within_the_rules)
{
    static const char *const pieces[] = {
        " ",   " ",   "-", ":", "\"", "(",    "OR",
        "AND", "NOT", "é", ".", "\n", "\xff", "abcdefghijklmnopqrstuvwxyz0123456789"
    };
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int round = 0; round < 200; round++) {
        g_autoptr(GString) text = g_string_new("word ");
        for (int count = g_rand_int_range(random, 0, 400); count > 0; count--)
            g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_autofree char *all = github_query_all(text->str), *any = github_query_any(text->str);
        assert_within_rules(all);
        assert_within_rules(any);
    }
}

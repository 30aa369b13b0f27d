#include "szz/assist_reply.h"

#include "tests/unit/unit.h"

static const char *choose_among(const char *(*choose)(const char *, const GPtrArray *),
                                const char *reply, const char *const *names)
{
    g_autoptr(GPtrArray) list = g_ptr_array_new();
    for (; *names; names++)
        g_ptr_array_add(list, (char *)*names);
    const char *chosen = choose(reply, list);
    return chosen ? chosen : "";
}

static char *choose_lines(const char *reply)
{
    static const ShownLine lines[] = {
        { 2, "int f(int n) {" },    { 3, "    if (n > 6)" },
        { 4, "        return 0;" }, { 5, "  " },
        { 6, "    return 0;" },     { 7, "}" },
    };
    g_autoptr(GArray) shown = g_array_new(false, false, sizeof(ShownLine));
    g_array_append_vals(shown, lines, G_N_ELEMENTS(lines));
    g_autoptr(GArray) chosen = reply_choose_lines(reply, shown);

    GString *out = g_string_new(NULL);
    for (unsigned i = 0; i < chosen->len; i++)
        g_string_append_printf(out, "%s%u", i ? " " : "", g_array_index(chosen, uint32_t, i));
    return g_string_free(out, false);
}

TEST(a_path_is_found_however_it_is_wrapped)
{
    static const char *const paths[] = { "src/a.c", "src/a.cc",    "src/b.c", "lib/b.c",
                                         "read",    "read me.txt", NULL };
    static const TextCase cases[] = {
        { "src/a.c", "src/a.c" },
        { "It must be src/a.cc.", "src/a.cc" },
        { "Not src/a.c.\n**Answer**: ./lib/b.c", "lib/b.c" },
        { "I read it: `b/src/b.c:12`", "src/b.c" },
        { "```json\n{\"file\": \"read me.txt\"}\n```", "read me.txt" },
        { "<think>ANSWER: src/a.c</think>lib/b.c", "lib/b.c" },
        { "src/a.c, or...</think>lib/b.c", "lib/b.c" },
        { "a.c", "src/a.c" },
        { "<think>perhaps src/a.c", "" },
        { "b.c", "" },
        { "src/a.c is fine. ANSWER: none", "" },
        { "../src/a.c /src/a.c x/src/a.c src/a.c/.. src/a.c.orig ../a.c", "" },
        { "", "" },
    };
    for (EACH(row, cases))
        ck_assert_str_eq(choose_among(reply_choose_path, row->given, paths), row->expected);
}

TEST(a_name_in_backticks_beats_a_word_of_prose)
{
    static const char *const names[] = { "read", "read_all", "size", NULL };
    static const TextCase cases[] = {
        { "As I read it, `size()` is wrong", "size" },
        { "ANSWER: Ring::read_all(int)", "read_all" },
        { "resize, ready", "" },
    };
    for (EACH(row, cases))
        ck_assert_str_eq(choose_among(reply_choose_name, row->given, names), row->expected);
}

TEST(lines_are_numbered_or_quoted)
{
    static const TextCase cases[] = {
        { "Line 2 is fine.\nANSWER: 6, 3, 6", "3 6" },
        { "Lines 3-6.", "3 4 6" },
        { "L2 to L3", "2 3" },
        { "{\"lines\": [4, 99]}", "4" },
        { "```\n3:     if (n > 6)\n```", "3" },
        { "```c\nif (n > 6)\n```", "3" },
        { "2. Line 3, `n > 6`", "3" },
        { "0-999999999", "2 3 4 6 7" },
        { "return 0;", "" },
        { "-3, 2.4, x6, 6th, 5, 4294967299, 18446744073709551619, 7-2", "" },
    };
    for (EACH(row, cases))
        assert_new_str_eq(choose_lines(row->given), row->expected);
}

TEST(any_reply_chooses_only_lines_that_were_shown)
{
    static const char *const pieces[] = { "1", "3", "7",    "-",       " ",        "\n",     "`",
                                          ":", ".", "\xff", "<think>", "</think>", "ANSWER:" };
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    for (int round = 0; round < 300; round++) {
        g_autoptr(GString) reply = g_string_new(NULL);
        for (int i = 0; i < 12; i++)
            g_string_append(reply, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_autofree char *chosen = choose_lines(reply->str);
        ck_assert(g_regex_match_simple("^(2 ?)?(3 ?)?(4 ?)?(6 ?)?7?$", chosen, 0, 0));
    }
}

#include "report/format.h"

#include "tests/unit/unit.h"

static const Column columns[] = { { "rank", "Rank", CELL_NUMBER },
                                  { "line", "Line", CELL_CODE },
                                  { 0 } };

TEST(other_peoples_words_stay_within_a_code_span)
{
    const TextCase cases[] = {
        { "@all <b>[x](y)", "`@all <b>[x](y)`" },
        { "a|b", "`a\\|b`" },
        { "`a`` b", "``` `a`` b ```" },
        { "a\n# b", "`a^J# b`" },
    };
    for (EACH(c, cases)) {
        g_autoptr(json_t) rows = json_pack("[{s:i, s:s}]", "rank", 1, "line", c->given);
        g_autoptr(GArray) document = document_new();
        g_autoptr(GString) out = g_string_new(NULL);
        document_table(document, columns, rows);
        render_markdown(document, CHARSET_UTF8, out);
        g_autofree char *expected =
            g_strdup_printf("| Rank | Line |\n|--:|---|\n| 1 | %s |\n", c->expected);
        ck_assert_str_eq(out->str, expected);
    }
}

TEST(a_name_in_a_sentence_starts_no_markup_link_or_mention)
{
    g_autoptr(GArray) document = document_new();
    g_autoptr(GString) out = g_string_new(NULL);
    document_heading(document, "%s", "__init__");
    document_sentence(document, "%s", "@ann <i> (#1), GH-1 http://x www.x.org: f() é's 1.5%.");
    render_markdown(document, CHARSET_UTF8, out);
    ck_assert_str_eq(
        out->str,
        "### `__init__`\n\n`@ann` `<i>` (`#1`), `GH-1` `http://x` `www.x.org`: `f()` é's 1.5%.\n");
}

#include "report/format.h"

#include "tests/unit/unit.h"

static const Column columns[] = { { "value", "Value", CELL_SCORE }, { 0 } };

/* Takes @value. */
static void assert_cell(json_t *value, const char *expected)
{
    g_autoptr(json_t) rows = json_pack("[{s:o}]", "value", value);
    g_autoptr(GArray) document = document_new();
    g_autoptr(GString) out = g_string_new(NULL);
    document_table(document, columns, rows);
    render_csv(document, CHARSET_ASCII, out);
    assert_new_str_eq(g_strconcat("value\n", expected, "\n", NULL), out->str);
}

TEST(commas_and_quotes_are_quoted_and_a_row_stays_on_one_line)
{
    assert_cell(json_text("a,b"), "\"a,b\"");
    assert_cell(json_text("say \"hi\""), "\"say \"\"hi\"\"\"");
    assert_cell(json_text("é\nb"), "é^Jb");
}

TEST(text_that_starts_like_a_formula_stays_text)
{
    const TextCase cases[] = {
        { "=1+1", "'=1+1" }, { "+x", "'+x" }, { "-x", "'-x" }, { " @x", "' @x" }, { "a=b", "a=b" }
    };
    for (EACH(c, cases))
        assert_cell(json_text(c->given), c->expected);
}

TEST(numbers_are_neither_marked_nor_rounded)
{
    assert_cell(json_real(-0.03125), "-0.03125");
}

TEST(tables_share_a_header_and_all_else_is_left_out)
{
    g_autoptr(json_t) rows = json_pack("[{s:i}]", "value", 1);
    g_autoptr(GArray) document = document_new();
    g_autoptr(GString) out = g_string_new(NULL);
    document_heading(document, "Heading");
    document_table(document, columns, rows);
    document_aside(document, columns, rows);
    document_table(document, columns, rows);
    render_csv(document, CHARSET_UTF8, out);
    ck_assert_str_eq(out->str, "value\n1\n1\n");
}

static void describe_values(const json_t *rows, Document *document)
{
    document_table(document, columns, (json_t *)rows);
}

static void describe_names(const json_t *rows, Document *document)
{
    static const Column named[] = { { "name", "Name", CELL_CODE },
                                    { "value", NULL, CELL_SCORE },
                                    { 0 } };
    document_table(document, named, (json_t *)rows);
}

TEST(tables_of_several_kinds_become_one_that_says_where_each_row_is_from)
{
    g_autoptr(json_t) rows = json_pack("[{s:i, s:s}]", "value", 1, "name", "a");
    g_autoptr(GArray) document = document_new();
    g_autoptr(GString) out = g_string_new(NULL);
    document_part(document, "values", describe_values, rows);
    document_part(document, "names", describe_names, rows);
    render_csv(document, CHARSET_UTF8, out);
    ck_assert_str_eq(out->str, "table,value,name\nvalues,1,\nnames,1,a\n");
}

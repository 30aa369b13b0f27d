#include "report/format.h"

#include "tests/unit/unit.h"

static const Column columns[] = {
    { "file", "File", CELL_FILE },
    { "name", "Name", CELL_CODE },
    { "score", "Score", CELL_SCORE },
    { "id", NULL, CELL_NUMBER },
    { 0 },
};

static char *table(const char *rows_json, Charset charset)
{
    g_autoptr(json_t) rows = json_loads(rows_json, 0, NULL);
    g_autoptr(GArray) document = document_new();
    GString *out = g_string_new(NULL);
    document_table(document, columns, rows);
    render_text(document, charset, out);
    return g_string_free(out, false);
}

TEST(columns_align_by_cells_with_numbers_to_the_right)
{
    assert_new_str_eq(
        table("[{\"name\": \"日本語\", \"score\": 12.5}, {\"name\": \"f\", \"score\": 0.6667}]",
              CHARSET_UTF8),
        "Name     Score\n"
        "日本語  12.500\n"
        "f        0.667\n");
}

TEST(columns_that_tell_nothing_are_left_out)
{
    assert_new_str_eq(table("[{\"file\": \"a.c\", \"name\": \"f\", \"id\": 1}]", CHARSET_UTF8),
                      "Name\nf\n");
    assert_new_str_eq(table("[]", CHARSET_UTF8), "");
}

TEST(a_cell_cannot_drive_the_terminal)
{
    assert_new_str_eq(table("[{\"name\": \"\\u001b[2J\\né\"}]", CHARSET_ASCII),
                      "Name\n^[[2J^J<U+00E9>\n");
}

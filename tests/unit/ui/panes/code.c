#include "ui/panes/code.h"

#include "tests/unit/unit.h"

/* The last line of @text, with the first letter of its role and a bracket around each colour. */
static char *coloured(const char *path, const char *text)
{
    const char letters[ROLE_COUNT] = {
        [ROLE_KEYWORD] = 'k', [ROLE_STRING] = 's', [ROLE_COMMENT] = 'c', [ROLE_LITERAL] = 'l'
    };
    g_autoptr(Source) source = code_read(path, slice_of(text));
    Slice line = { 0 };
    uint32_t number = 0;
    for (Slice rest = slice_of(text); rest.len; number++)
        line = slice_cut(&rest, '\n');

    g_autoptr(Row) row = row_new(CHARSET_UTF8);
    row_add_code(row, source, number, line);
    GString *out = g_string_new(NULL);
    for (size_t i = 0, start = 0; i < row->runs->len; i++) {
        RowRun run = g_array_index(row->runs, RowRun, i);
        if (letters[run.role])
            g_string_append_printf(out, "%c[", letters[run.role]);
        g_string_append_len(out, row->text->str + start, (gssize)(run.end - start));
        g_string_append(out, letters[run.role] ? "]" : "");
        start = run.end;
    }
    return g_string_free(out, false);
}

TEST(a_line_is_coloured_as_part_of_its_file)
{
    assert_new_str_eq(coloured("a.c", "return f(1, \"if\"); // x"),
                      "k[return] f(l[1], s[\"if\"]); c[// x]");
    assert_new_str_eq(coloured("a.c", "/* one\nif two */ if"), "c[if two */] k[if]");
    assert_new_str_eq(coloured("a.py", "x = '''\nif''' or 2"), "s[if'''] k[or] l[2]");
    assert_new_str_eq(coloured("NEWS", "if 2 \"things\""), "if 2 \"things\"");
}

TEST(colours_never_change_the_text)
{
    static const char *const pieces[] = { "\t", "if", " ",    "\"",   "/*",   "*/", "1",
                                          "日", "\\", "\033", "\xff", "\x80", "?" };
    static const char *const paths[] = { "a.c", "a.rb", "a.sh" };
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    for (int round = 0; round < 3000; round++) {
        g_autoptr(GString) line = g_string_new(NULL);
        for (int i = 0; i < 12; i++)
            g_string_append(line, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);

        g_autoptr(Source) source = code_read(paths[round % 3], slice_of_string(line));
        g_autoptr(Row) row = row_new(CHARSET_UTF8);
        row_add_code(row, source, 1, slice_of_string(line));
        assert_new_str_eq(text_safe(line->str, CHARSET_UTF8), row->text->str);
    }
}

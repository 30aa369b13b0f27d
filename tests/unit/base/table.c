#include "base/table.h"

#include "tests/unit/unit.h"

TEST(cells_lose_their_quotes_and_the_space_around_them)
{
    const TextCase cases[] = {
        { "a, b ,,c,,\r", "a|b||c" },     { " \"a,b\",\"say \"\"hi\"\"\"", "a,b|say \"hi\"" },
        { "6\" nail,b", "6\" nail|b" },   { "\u00a0\"a,b\",1\u00a0000", "a,b|1 000" },
        { "caf\xe9,\x80 5", "café|€ 5" }, { " , ,", "" },
    };
    for (EACH(c, cases)) {
        g_autoptr(GPtrArray) cells = table_split(slice_of(c->given), ',');
        g_ptr_array_add(cells, NULL);
        assert_new_str_eq(g_strjoinv("|", (char **)cells->pdata), c->expected);
    }
}

/* Each row as "LINE:CELL ", with its cell under "b", or as "LINE! " if it is broken. */
static char *outline(Slice text)
{
    g_autoptr(Input) input = unit_input(text);
    g_autoptr(Table) table = table_open(input, "b", NULL);
    GString *out = g_string_new(NULL);
    for (TableRow row; table_next(table, &row);)
        g_string_append_printf(out, "%zu%s%s ", row.line, row.cells ? ":" : "!",
                               row.cells ? table_cell(row.cells, "b") : "");
    return g_string_free(out, false);
}

TEST(a_lost_quote_does_not_join_two_rows)
{
    assert_new_str_eq(outline(BYTES("a,b\n\"one,1\n\"two, too\",2\nthree,3\n")), "2! 4:3 ");
}

TEST(a_row_that_is_too_large_costs_only_itself)
{
    g_autofree char *filler = g_strnfill(9 << 20, 'x');
    g_autofree char *text = g_strconcat("a,b\n\"", filler, "\n", filler, "\nc,d\n\",1\ne,2", NULL);
    assert_new_str_eq(outline(slice_of(text)), "2! 6:2 ");
}

TEST(any_quoted_cell_comes_back)
{
    static const char *const pieces[] = { "\"", ",", ";", "\n", "\r\n", " ", "é", "x" };
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int trial = 0; trial < 200; trial++) {
        g_autoptr(GString) cell = g_string_new("<");
        for (int i = 0; i < 8; i++)
            g_string_append(cell, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_autofree char *expected = g_strdup_printf("3:%s> ", cell->str);
        g_string_replace(cell, "\"", "\"\"", 0);
        g_autofree char *text = g_strdup_printf("a,b,\n\n1,\"%s>\",\r\n,,\n", cell->str);
        assert_new_str_eq(outline(slice_of(text)), expected);
    }
}

#include "ui/terminal/row.h"

#include "tests/unit/unit.h"

/* A letter for the role of each byte: t for text, k for a key, m for a match. */
static char *roles(const Row *row)
{
    const char letters[ROLE_COUNT] = { [ROLE_TEXT] = 't', [ROLE_KEY] = 'k', [ROLE_MATCH] = 'm' };
    GString *out = g_string_new(NULL);
    for (unsigned i = 0; i < row->runs->len; i++) {
        RowRun run = g_array_index(row->runs, RowRun, i);
        while (out->len < run.end)
            g_string_append_c(out, letters[run.role]);
    }
    return g_string_free(out, false);
}

static Row *two_runs(void)
{
    Row *row = row_new(CHARSET_UTF8);
    row_add(row, ROLE_KEY, slice_of("abc"));
    row_add(row, ROLE_TEXT, slice_of("def"));
    return row;
}

TEST(what_is_added_is_made_safe)
{
    g_autoptr(Row) row = row_new(CHARSET_UTF8);
    row_printf(row, ROLE_TEXT, "%s", "\033[2J日");
    ck_assert_str_eq(row->text->str, "^[[2J日");
    ck_assert_uint_eq(row_width(row), 7);
}

TEST(a_field_takes_exactly_its_cells)
{
    const TextCase cases[] = {
        { "ab", "ab  " }, { "abcd", "abcd" }, { "abcde", "abc>" }, { "日本語", "日> " }
    };
    for (EACH(c, cases)) {
        g_autoptr(Row) row = row_new(CHARSET_UTF8);
        row_add_field(row, ROLE_TEXT, c->given, 4);
        ck_assert_str_eq(row->text->str, c->expected);
    }
}

TEST(a_mark_may_cross_runs)
{
    g_autoptr(Row) row = two_runs();
    row_mark(row, 2, 4, ROLE_MATCH);
    assert_new_str_eq(roles(row), "kkmmtt");
}

TEST(a_part_keeps_its_roles)
{
    g_autoptr(Row) whole = two_runs();
    g_autoptr(Row) part = row_new(CHARSET_UTF8);
    row_add_part(part, whole, 2, 5);
    ck_assert_str_eq(part->text->str, "cde");
    assert_new_str_eq(roles(part), "ktt");
}

TEST(a_bar_is_as_long_as_its_share_and_always_takes_the_same_cells)
{
    const struct {
        double share;
        const char *ascii, *utf8;
    } cases[] = {
        { -1, "     ", "     " },  { 0, "     ", "     " }, { 0.001, ":    ", "▌    " },
        { 0.5, "##:  ", "██▌  " }, { 1, "#####", "█████" }, { 1e300, "#####", "█████" },
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Row) ascii = row_new(CHARSET_ASCII);
        g_autoptr(Row) utf8 = row_new(CHARSET_UTF8);
        row_add_bar(ascii, cases[i].share);
        row_add_bar(utf8, cases[i].share);
        ck_assert_str_eq(ascii->text->str, cases[i].ascii);
        ck_assert_str_eq(utf8->text->str, cases[i].utf8);
    }
}

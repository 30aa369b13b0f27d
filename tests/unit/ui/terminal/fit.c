#include "ui/terminal/row.h"

#include "tests/unit/unit.h"

TEST(a_wrapped_line_starts_with_a_word)
{
    static const TextCase cases[] = { { "0123456789 abcde next one", "0123456789 abcde|next one|" },
                                      { "0123456789 abcd next", "0123456789 abcd |next|" },
                                      { "0123456789 abcde ", "0123456789 abcde|" } };
    for (EACH(item, cases)) {
        g_autoptr(Row) row = row_new(CHARSET_UTF8);
        row_add(row, ROLE_TEXT, slice_of(item->given));
        g_autoptr(GPtrArray) lines = fit_row(row, 16, 0, true, 9);
        g_autoptr(GString) shown = g_string_new(NULL);
        for (unsigned i = 0; i < lines->len; i++)
            g_string_append_printf(shown, "%s|", ((Row *)lines->pdata[i])->text->str);
        ck_assert_str_eq(shown->str, item->expected);
    }
}

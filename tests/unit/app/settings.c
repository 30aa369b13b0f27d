#include "app/settings.h"

#include "tests/unit/unit.h"

TEST(spacing_case_quotes_and_line_ends_change_nothing)
{
    const char *const texts[] = {
        "theme = dark\neditor = vi -u 'a # b'\n[keys]\nblame = B\n",
        " Theme\t=\t\"dark\" # at night\r\n\r\nEDITOR=vi -u 'a # b' \r\n [ Keys ] # my\r\nblame=B",
        "theme=dark\reditor=vi -u 'a # b'\r[keys]\rblame=B\r",
    };
    for (EACH(text, texts)) {
        g_autoptr(GPtrArray) mistakes = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(Settings) settings = settings_parse("s", slice_of(*text), mistakes);
        assert_new_str_eq(unit_join_lines(mistakes), "");
        ck_assert_str_eq(settings->values[SETTING_THEME], "dark");
        ck_assert_str_eq(settings->values[SETTING_EDITOR], "vi -u 'a # b'");
        ck_assert_uint_eq(settings->keys->len, 1);
        assert_slice_eq(g_array_index(settings->keys, ConfigEntry, 0).value, "B");
    }
}

TEST(a_mistake_is_placed_and_the_rest_applies)
{
    const TextCase cases[] = {
        { "thme = dark", "s:2: unknown setting 'thme'; there are theme, editor, and keys" },
        { "一二三四五六七八九十一二三四五 = dark",
          "s:2: unknown setting '一二三四五六七八九十一二三'" },
        { "theme dark", "s:2: write NAME = VALUE" },
        { "= dark", "s:2: write NAME = VALUE" },
        { "theme =", "s:2: theme needs the name of a theme" },
        { "theme = 'dark", "s:2: theme needs the name of a theme, with its quotes closed" },
        { "editor = ed", "s:2: 'editor' is already set on line 1" },
        { "[keys]\r\ntheme = dark", "s:3: theme belongs above [keys]" },
        { "[keys] blame = B", "s:2: 'blame = B' needs a line of its own" },
        { "[colours]\ntheme = dark", "s:2: unknown section [colours]" },
    };
    for (EACH(c, cases)) {
        g_autofree char *text = g_strdup_printf("editor = vi\n%s\n[keys]\nup = K", c->given);
        g_autoptr(GPtrArray) mistakes = g_ptr_array_new_with_free_func(g_free);
        g_autoptr(Settings) settings = settings_parse("s", slice_of(text), mistakes);
        ck_assert_uint_eq(mistakes->len, 1);
        ck_assert_msg(g_str_has_prefix(mistakes->pdata[0], c->expected), "%s gave %s", c->given,
                      (char *)mistakes->pdata[0]);
        ck_assert_str_eq(settings->values[SETTING_THEME], "default");
        ck_assert_str_eq(settings->values[SETTING_EDITOR], "vi");
        ck_assert_uint_eq(settings->keys->len, 1);
    }
}

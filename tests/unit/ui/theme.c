#include "ui/theme.h"

#include "tests/unit/unit.h"

TEST(a_line_sets_colours_and_emphasis)
{
    Theme theme;
    ck_assert(theme_parse(&theme, "t", "# comment\n\nerror = Bold  red on blue # why\r\n", NULL));
    const Style *style = &theme.styles[ROLE_ERROR];
    ck_assert_int_eq(style->foreground, 1 + 1);
    ck_assert_int_eq(style->background, 1 + 4);
    ck_assert(style->has[EMPHASIS_BOLD] && !style->has[EMPHASIS_DIM]);
}

TEST(the_selection_shows_in_a_theme_that_says_nothing)
{
    Theme theme;
    ck_assert(theme_parse(&theme, "t", "", NULL));
    ck_assert(theme.styles[ROLE_SELECTED].has[EMPHASIS_REVERSE]);
}

TEST(a_mistake_is_placed_and_leaves_the_theme_plain)
{
    const TextCase cases[] = {
        { "text = red\ntxet = red", "t:2: 'txet' is no role" },
        { "text = red\nkey = pink", "t:2: 'pink' is no colour" },
    };
    for (EACH(c, cases)) {
        g_autoptr(GError) error = NULL;
        Theme theme;
        ck_assert(!theme_parse(&theme, "t", c->given, &error));
        assert_error_has(error, c->expected);
        ck_assert_int_eq(theme.styles[ROLE_TEXT].foreground, 0);
    }
}

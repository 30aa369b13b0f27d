#include "ui/terminal/theme.h"

#include "tests/unit/unit.h"

static const char *const shipped[] = { "dark", "default", "high-contrast", "light", "mono" };

/* Returns the mistakes, one a line. */
static char *parse(Theme *theme, const char *text)
{
    g_autoptr(GPtrArray) mistakes = g_ptr_array_new_with_free_func(g_free);
    *theme = *theme_plain();
    theme_parse(theme, "t", slice_of(text), mistakes);
    return unit_join_lines(mistakes);
}

static Theme read_shipped(const char *name)
{
    /* The build folder has a link to the sources, two folders above this program. */
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL), *text = NULL;
    g_autofree char *folder = g_path_get_dirname(program);
    g_autofree char *path = g_strdup_printf("%s/../../culprit-data/themes/%s.theme", folder, name);
    ck_assert_msg(g_file_get_contents(path, &text, NULL, NULL), "cannot read %s", path);
    Theme theme;
    assert_new_str_eq(parse(&theme, text), "");
    return theme;
}

static bool are_alike(Style a, Style b)
{
    return a.foreground == b.foreground && a.background == b.background &&
           memcmp(a.has, b.has, sizeof a.has) == 0;
}

TEST(a_line_sets_colours_and_emphasis)
{
    Theme theme;
    assert_new_str_eq(parse(&theme, "# comment\n\nError = Bold \t red on 17 # why\r\n"), "");
    ck_assert(are_alike(theme.styles[ROLE_ERROR], (Style){ 1 + 1, 1 + 17, { true } }));
    ck_assert(theme.styles[ROLE_SELECTED].has[EMPHASIS_REVERSE]);
}

TEST(a_colour_has_a_stand_in_among_eight)
{
    const struct {
        const char *line;
        int number, among_eight;
    } cases[] = {
        { "key = cyan", 6, 6 },      { "key = Bright-Red", 9, 1 },
        { "key = #ff5f5f", 203, 1 }, { "key = #1C1C1C", 234, 0 },
        { "key = 252", 252, 7 },     { "key = 22", 22, 2 },
        { "key = 183", 183, 5 },     { "key = 245 or default", 245, -1 },
    };
    for (EACH(c, cases)) {
        Theme theme;
        assert_new_str_eq(parse(&theme, c->line), "");
        ck_assert_int_eq(theme_style(&theme, ROLE_KEY, 256).foreground, 1 + c->number);
        ck_assert_int_eq(theme_style(&theme, ROLE_KEY, 8).foreground, 1 + c->among_eight);
    }
}

TEST(eight_colours_never_hide_text_in_its_background)
{
    for (int number = 0; number < 256; number++) {
        g_autofree char *text = g_strdup_printf("text = on %d\nkey = %d", number, number ^ 1);
        Theme theme;
        assert_new_str_eq(parse(&theme, text), "");
        Style style = theme_style(&theme, ROLE_KEY, 8);
        ck_assert(style.foreground <= 8 && style.background >= 1 && style.background <= 8);
        ck_assert_int_ne(style.foreground, style.background);
    }
}

TEST(a_mistake_is_placed_and_costs_only_its_line)
{
    const TextCase cases[] = {
        { "txet = red", "t:2: 'txet' is not a role" },
        { "key = red pink", "t:2: 'pink' is not a colour" },
        { "key = 256", "t:2: '256' is not a colour" },
        { "key = #fff", "t:2: '#fff' is not a colour" },
        { "key = bright-default", "t:2: 'bright-default' is not a colour" },
        { "key = red blue", "t:2: 'blue' is a second colour" },
        { "key = red on", "t:2: 'on' needs a colour" },
        { "key = 1 or 2 or 3", "t:2: a role has only one 'or'" },
        { "key red", "t:2: write NAME = VALUE" },
        { "TEXT = blue", "t:2: 'TEXT' is already set on line 1" },
    };
    for (EACH(c, cases)) {
        g_autofree char *text = g_strdup_printf("text = red\n%s\nnote = green", c->given);
        Theme theme;
        g_autofree char *mistakes = parse(&theme, text);
        ck_assert_msg(g_str_has_prefix(mistakes, c->expected), "%s gave %s", c->given, mistakes);
        ck_assert_int_eq(theme.styles[ROLE_TEXT].foreground, 1 + 1);
        ck_assert_int_eq(theme.styles[ROLE_KEY].foreground, 0);
        ck_assert_int_eq(theme.styles[ROLE_NOTE].foreground, 1 + 2);
    }
}

TEST(the_mono_file_is_the_plain_theme)
{
    Theme mono = read_shipped("mono");
    for (Role role = 0; role < ROLE_COUNT; role++)
        for (int colours = 8; colours <= 256; colours *= 32)
            ck_assert(are_alike(theme_style(&mono, role, colours),
                                theme_style(theme_plain(), role, colours)));
}

TEST(each_shipped_theme_shows_selection_matches_and_changed_words)
{
    const Role pairs[][2] = { { ROLE_SELECTED, ROLE_TEXT },        { ROLE_MATCH, ROLE_TEXT },
                              { ROLE_MATCH, ROLE_SELECTED },       { ROLE_ADDED_WORD, ROLE_ADDED },
                              { ROLE_REMOVED_WORD, ROLE_REMOVED }, { ROLE_RECENT, ROLE_OLD } };
    for (EACH(name, shipped)) {
        Theme theme = read_shipped(*name);
        for (EACH(pair, pairs))
            for (int colours = 8; colours <= 256; colours *= 32)
                ck_assert_msg(!are_alike(theme_style(&theme, (*pair)[0], colours),
                                         theme_style(&theme, (*pair)[1], colours)),
                              "%s, role %d, %d colours", *name, (*pair)[0], colours);
    }
}

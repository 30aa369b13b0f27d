#include "ui/core/keymap.h"

#include "app/settings.h"
#include "tests/unit/unit.h"

/* @lines start on line 2 of a file called "s". */
static Keymap *rebound(const char *lines, char **told)
{
    g_autofree char *text = g_strconcat("[keys]\n", lines, NULL);
    g_autoptr(GPtrArray) mistakes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Settings) settings = settings_parse("s", slice_of(text), mistakes);
    Keymap *keymap = keymap_new();
    keymap_rebind(keymap, settings->keys, mistakes);
    *told = unit_join_lines(mistakes);
    return keymap;
}

static void assert_sound(const Keymap *keymap)
{
    Action found;
    for (Action action = 0; action < ACTION_COUNT; action++) {
        g_autofree char *list = keymap_list(keymap, action);
        g_auto(GStrv) keys = g_strsplit(list, " ", -1);
        for (char **key = keys; *key; key++)
            ck_assert_msg(keymap_find(keymap, *key, &found) && found == action, "%s is bound twice",
                          *key);
    }
    ck_assert(keymap_is_bound(keymap, ACTION_QUIT) || keymap_is_bound(keymap, ACTION_BACK));
    ck_assert(keymap_find(keymap, "^C", &found) && found == ACTION_STOP);
    ck_assert(keymap_find(keymap, "^Z", &found) && found == ACTION_SUSPEND);
    ck_assert(!keymap_find(keymap, "^S", &found) && !keymap_find(keymap, "^Q", &found));
}

TEST(the_default_keys_are_sound_and_can_be_written_in_the_file)
{
    g_autoptr(GString) lines = g_string_new(NULL);
    for (Action action = 0; action < ACTION_COUNT; action++)
        g_string_append_printf(lines, "%s = %s\n", action_spec(action)->name,
                               action_spec(action)->keys);
    g_autofree char *told = NULL;
    g_autoptr(Keymap) keymap = rebound(lines->str, &told);
    ck_assert_str_eq(told, "");
    assert_sound(keymap);
    for (Action action = 0; action < ACTION_COUNT; action++)
        assert_new_str_eq(keymap_list(keymap, action), action_spec(action)->keys);
}

TEST(part_of_a_keys_name_is_no_key)
{
    g_autoptr(Keymap) keymap = keymap_new();
    Action action;
    ck_assert(!keymap_find(keymap, "Pg", &action) && !keymap_find(keymap, "", &action));
}

TEST(keys_are_read_as_people_write_them)
{
    const TextCase cases[] = {
        { "BLAME\t=\tB  ctrl-g C-k Ctrl+p ^t ", "B ^G ^K ^P ^T" },
        { "blame = backspace ^H f5 Del\nundo-filter = none", "Backspace F5 Delete" },
        { "blame = M-b alt+shift+b shift-ctrl-up Alt--", "Alt-b Alt-B Ctrl-Shift-Up Alt--" },
        { "blame = \"B ^G\"", "B ^G" },
        { "blame = ' '\npage-down = ^F", "Space" },
        { "blame = \"", "\"" },
        { "blame = #", "#" },
        { "blame = # B", "# B" },
        { "blame = B #", "B #" },
        { "blame == # equals", "=" },
        { "blame = é ^ ;", "é ^ ;" },
        { "blame = None", "" },
        { "blame =", "" },
        { "blame = d\ndiff = b", "d" },
    };
    for (EACH(c, cases)) {
        g_autofree char *told = NULL;
        g_autoptr(Keymap) keymap = rebound(c->given, &told);
        ck_assert_str_eq(told, "");
        assert_new_str_eq(keymap_list(keymap, ACTION_BLAME), c->expected);
    }
}

TEST(a_mistake_is_placed_and_the_rest_applies)
{
    const struct {
        const char *lines, *told;
        Action action;
        const char *keys;
    } cases[] = {
        { "blmae = B\ndiff = D", "s:2: 'blmae' is not an action", ACTION_DIFF, "D" },
        { "blame = Dwon B", "s:2: 'Dwon' is not a key", ACTION_BLAME, "B" },
        { "blame = Ctrl-Enter ^1", "s:2: 'Ctrl-Enter' is not a key", ACTION_BLAME, "b" },
        { "blame = ^S", "s:2: ^S is reserved by the terminal", ACTION_BLAME, "b" },
        { "blame = ctrl-z", "s:2: ^Z is a signal", ACTION_BLAME, "b" },
        { "diff = D\nblame = D", "s:3: D is already bound to 'diff' on line 2", ACTION_BLAME, "b" },
        { "blame = B\nblame = D", "s:3: 'blame' is already set on line 2", ACTION_BLAME, "B" },
        { "blame = j", "s:2: 'blame' takes j from 'down'", ACTION_DOWN, "Down" },
        { "stop = Y", "", ACTION_STOP, "Y ^C" },
        { "quit = none", "", ACTION_QUIT, "" },
        { "back =\nquit =\nblame = Q B", "s:3: no key would be left to quit", ACTION_BLAME, "B" },
    };
    for (EACH(c, cases)) {
        g_autofree char *told = NULL;
        g_autoptr(Keymap) keymap = rebound(c->lines, &told);
        ck_assert_msg(*c->told ? g_str_has_prefix(told, c->told) : !*told, "%s gave %s", c->lines,
                      told);
        assert_new_str_eq(keymap_list(keymap, c->action), c->keys);
        assert_sound(keymap);
    }
}

TEST(no_file_makes_the_keys_unsound)
{
    const char *const names[] = { "quit", "back", "stop", "suspend", "blame", "down", "#", "[" };
    const char *const words[] = { "q", "Q", "^C", "^z", "^Q", "j", "#", "=", "none", "\xff", "\r" };
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    for (int round = 0; round < 500; round++) {
        g_autoptr(GString) lines = g_string_new(NULL);
        for (int line = 0; line < 6; line++) {
            g_string_append_printf(lines,
                                   "\n%s =", names[g_rand_int(random) % G_N_ELEMENTS(names)]);
            for (unsigned count = g_rand_int(random) % 3; count > 0; count--)
                g_string_append_printf(lines, " %s",
                                       words[g_rand_int(random) % G_N_ELEMENTS(words)]);
        }
        g_autofree char *told = NULL;
        g_autoptr(Keymap) keymap = rebound(lines->str, &told);
        assert_sound(keymap);
        ck_assert(!*told || g_regex_match_simple("^s:\\d+: ", told, G_REGEX_RAW, 0));
    }
}

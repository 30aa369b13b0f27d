/* The same bytes as a settings file, as what a terminal sends, and as a line at the prompt. */
#include "app/settings.h"
#include "tests/fuzz/fuzz.h"

#include "ui/commands/words.h"
#include "ui/core/keymap.h"
#include "ui/terminal/keyboard.h"

#include <curses.h>

/* No key has two actions, some key quits, and help spells each key as the file may. */
static void check_keymap(const Keymap *keymap)
{
    g_assert(keymap_is_bound(keymap, keymap_exit(keymap)));
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (Action action = 0; action < ACTION_COUNT; action++) {
        g_autofree char *list = keymap_list(keymap, action);
        for (Slice rest = slice_of(list); rest.len;) {
            Slice word = config_next_word(&rest);
            char *key = key_name_parse(word, NULL);
            g_assert(key && slice_is(word, key));
            g_assert(g_hash_table_add(seen, key));
        }
    }
}

static void read_settings(Slice bytes)
{
    g_autofree char *path = fuzz_file("settings", bytes);
    g_autoptr(GPtrArray) mistakes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GString) text = config_read(path, mistakes);
    g_autoptr(Settings) settings =
        settings_parse(path, text ? slice_of_string(text) : bytes, mistakes);
    const char *editor = settings->values[SETTING_EDITOR];
    g_assert(settings->values[SETTING_THEME]);
    g_assert(!editor || g_shell_parse_argv(editor, NULL, NULL, NULL));

    g_autoptr(Keymap) keymap = keymap_new();
    keymap_rebind(keymap, settings->keys, mistakes);
    check_keymap(keymap);
}

/* A key's name is UTF-8, and text has a name and no control. */
static void read_keys(Slice bytes)
{
    g_autofree char *path = fuzz_file("keys", bytes);
    FILE *input = fopen(path, "r"), *output = fopen("/dev/null", "w");
    SCREEN *curses = newterm("vt100", output, input);
    g_assert(curses);
    meta(stdscr, true); /* as on a terminal, which passes all eight bits */
    Keyboard *keyboard = keyboard_new();
    for (Key key; keyboard_read(keyboard, &key);) {
        g_assert(g_utf8_validate(key.name, -1, NULL) && (key.is_text || !key.is_pasted));
        g_assert(!key.is_text || !g_unichar_iscntrl(g_utf8_get_char(key.name)));
    }
    keyboard_free(keyboard);
    endwin();
    delscreen(curses);
    fclose(input);
    fclose(output);
}

/* What completion escapes is read back as the one word that it was. */
static void read_words(Slice bytes)
{
    g_autofree char *line = slice_dup(bytes), *escaped = word_escape(line);
    size_t start;
    g_auto(GStrv) typed = words_so_far(line, &start);
    g_assert(typed[0] && start <= strlen(line));

    g_autofree char *expanded = word_expand_home(line);
    g_auto(GStrv) words = words_split(escaped, NULL);
    g_assert(words && g_strv_length(words) == (*line ? 1 : 0));
    g_assert(!*line || g_str_equal(words[0], expanded));
}

FUZZ(bytes)
{
    read_settings(bytes);
    read_keys(bytes);
    read_words(bytes);
}

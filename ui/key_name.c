#include "ui/key_name.h"

#include "app/config_file.h"

static const char *const named[] = { "Enter",  "Space", "Tab",  "Shift-Tab", "Esc",   "Backspace",
                                     "Delete", "Up",    "Down", "Left",      "Right", "PgUp",
                                     "PgDn",   "Home",  "End",  "F1",        "F2",    "F3",
                                     "F4",     "F5",    "F6",   "F7",        "F8",    "F9",
                                     "F10",    "F11",   "F12",  NULL };

/* A terminal sends the same byte for ^I as for Tab, and so on. */
static const struct {
    const char *alias, *name;
} aliases[] = {
    { "^I", "Tab" },
    { "^J", "Enter" },
    { "^M", "Enter" },
    { "^H", "Backspace" },
    { "^[", "Esc" },
    { "Return", "Enter" },
    { "Escape", "Esc" },
    { "Del", "Delete" },
    { "PageUp", "PgUp" },
    { "PageDown", "PgDn" },
    { "Shift+Tab", "Shift-Tab" },
};

static const char *const control_prefixes[] = { "^", "C-", "Ctrl-", "Ctrl+", NULL };

/* The terminal acts on these itself: flow control, and SIGQUIT. */
static const char *const kept_by_terminal[] = { "^S", "^Q", "^\\", NULL };

static bool is_one_character(Slice word)
{
    return g_utf8_validate_len(word.data, word.len, NULL) &&
           g_utf8_strlen(word.data, (gssize)word.len) == 1 &&
           g_unichar_isgraph(g_utf8_get_char(word.data));
}

char *key_name_parse(Slice word, GError **error)
{
    if (is_one_character(word))
        return slice_dup(word);

    char control[] = { '^', word.len ? g_ascii_toupper(word.data[word.len - 1]) : '\0', '\0' };
    bool is_control = control[1] >= 'A' && control[1] <= '_' &&
                      config_find_word(control_prefixes, slice_head(word, word.len - 1)) >= 0;
    Slice name = is_control ? slice_of(control) : word;
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++)
        if (slice_is_nocase(name, aliases[i].alias))
            return g_strdup(aliases[i].name);

    int index = config_find_word(named, name);
    if (config_find_word(kept_by_terminal, name) >= 0)
        error_set(error, ERROR_FAILED, "%s stays with the terminal", control);
    else if (index >= 0 || is_control)
        return g_strdup(is_control ? control : named[index]);
    else
        error_set(error, ERROR_FAILED, "'%.*s' is no key; write j, ^F, Enter or PgDn, say",
                  CONFIG_QUOTE(word));
    return NULL;
}

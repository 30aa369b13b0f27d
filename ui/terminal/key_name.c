#include "ui/terminal/key_name.h"

#include "app/config_file.h"

typedef struct {
    bool ctrl, alt, shift;
} Held;

/* A terminal sends these as one character, and so cannot tell whether Ctrl or Shift was held. */
static const char *const characters[] = { "Enter", "Space", "Tab", "Esc", "Backspace", NULL };

static const char *const sequences[] = { "Up",   "Down", "Left",   "Right",  "PgUp", "PgDn",
                                         "Home", "End",  "Insert", "Delete", "F1",   "F2",
                                         "F3",   "F4",   "F5",     "F6",     "F7",   "F8",
                                         "F9",   "F10",  "F11",    "F12",    NULL };

/* A terminal sends the same byte for ^I as for Tab, and so on. */
static const struct {
    const char *alias, *name;
} aliases[] = {
    { "^I", "Tab" },      { "^J", "Enter" },      { "^M", "Enter" },   { "^H", "Backspace" },
    { "^[", "Esc" },      { "Return", "Enter" },  { "Escape", "Esc" }, { "Del", "Delete" },
    { "PageUp", "PgUp" }, { "PageDown", "PgDn" },
};

static const char *const ctrl_prefixes[] = { "^", "C-", "Ctrl-", "Ctrl+", NULL };
static const char *const alt_prefixes[] = { "M-", "Alt-", "Alt+", NULL };
static const char *const shift_prefixes[] = { "S-", "Shift-", "Shift+", NULL };

/* The terminal acts on these itself: flow control, and SIGQUIT. */
static const char *const kept_by_terminal[] = { "^S", "^Q", "^\\", NULL };

static bool take_prefix(Slice *word, const char *const *prefixes, bool *is_held)
{
    for (; *prefixes; prefixes++) {
        size_t len = strlen(*prefixes);
        if (word->len > len && slice_is_nocase(slice_head(*word, len), *prefixes)) {
            *word = slice_skip(*word, len);
            return *is_held = true;
        }
    }
    return false;
}

static bool is_one_character(Slice word)
{
    return g_utf8_validate_len(word.data, word.len, NULL) &&
           g_utf8_strlen(word.data, (gssize)word.len) == 1 &&
           g_unichar_isgraph(g_utf8_get_char(word.data));
}

/* Ctrl and Shift become part of a letter: ^F, or F. */
static char *fold_into_letter(Slice word, Held *held)
{
    int upper = word.len == 1 ? g_ascii_toupper(*word.data) : 0;
    if (held->ctrl && upper >= 'A' && upper <= '_') {
        held->ctrl = false;
        return g_strdup_printf("^%c", upper);
    }
    if (held->shift && g_ascii_isalpha(upper)) {
        held->shift = false;
        return g_strdup_printf("%c", upper);
    }
    return slice_dup(word);
}

/* Lends the usual spelling of @key, or NULL if no terminal sends it with what is @held. */
static const char *spell(const char *key, Held held)
{
    bool is_text = *key == '^' && g_ascii_isgraph(key[1]) && !key[2];
    is_text |= is_one_character(slice_of(key));
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++)
        if (slice_is_nocase(slice_of(key), aliases[i].alias))
            key = aliases[i].name;

    int sequence = config_find_word(sequences, slice_of(key));
    int character = config_find_word(characters, slice_of(key));
    if (sequence >= 0)
        return sequences[sequence];
    if (held.ctrl || (held.shift && (held.alt || !slice_is_nocase(slice_of(key), "Tab"))))
        return NULL;
    return character >= 0 ? characters[character] : is_text ? key : NULL;
}

char *key_name_parse(Slice word, GError **error)
{
    Held held = { 0 };
    Slice rest = word;
    while (take_prefix(&rest, ctrl_prefixes, &held.ctrl) ||
           take_prefix(&rest, alt_prefixes, &held.alt) ||
           take_prefix(&rest, shift_prefixes, &held.shift))
        continue;

    g_autofree char *folded = fold_into_letter(rest, &held);
    const char *key = spell(folded, held);
    if (!key)
        error_set(error, ERROR_FAILED, "'%.*s' is no key; write j, ^F, Alt-j, Enter or PgDn, say",
                  CONFIG_QUOTE(word));
    else if (config_find_word(kept_by_terminal, slice_of(key)) >= 0)
        error_set(error, ERROR_FAILED, "%s stays with the terminal", key);
    else
        return g_strconcat(held.ctrl ? "Ctrl-" : "", held.alt ? "Alt-" : "",
                           held.shift ? "Shift-" : "", key, NULL);
    return NULL;
}

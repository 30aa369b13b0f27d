#include "ui/core/keymap.h"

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
        error_set(error, ERROR_FAILED,
                  "'%.*s' is not a key; write one like j, ^F, Alt-j, Enter or PgDn",
                  CONFIG_QUOTE(word));
    else if (config_find_word(kept_by_terminal, slice_of(key)) >= 0)
        error_set(error, ERROR_FAILED, "%s is reserved by the terminal", key);
    else
        return g_strconcat(held.ctrl ? "Ctrl-" : "", held.alt ? "Alt-" : "",
                           held.shift ? "Shift-" : "", key, NULL);
    return NULL;
}

struct Keymap {
    GPtrArray *keys[ACTION_COUNT]; /* of names */
    char *commands[ACTION_COUNT];
};

/* The terminal turns these into signals, so they keep their meaning. */
static const struct {
    const char *key;
    Action action;
} signal_keys[] = { { "^C", ACTION_STOP }, { "^Z", ACTION_SUSPEND } };

typedef struct {
    Keymap *keymap;
    GPtrArray *mistakes;
    const char *places[ACTION_COUNT]; /* of the line that gave an action its keys, or NULL */
    const char *last_exit_place;      /* of the last line that left no key to go back or quit */
} Rebinding;

Keymap *keymap_new(void)
{
    Keymap *keymap = g_new0(Keymap, 1);
    for (Action action = 0; action < ACTION_COUNT; action++) {
        keymap->commands[action] = g_strconcat(":", action_spec(action)->name, NULL);
        keymap->keys[action] = g_ptr_array_new_with_free_func(g_free);
        for (Slice rest = slice_of(action_spec(action)->keys); rest.len;)
            g_ptr_array_add(keymap->keys[action], slice_dup(config_next_word(&rest)));
    }
    return keymap;
}

void keymap_free(Keymap *keymap)
{
    for (Action action = 0; action < ACTION_COUNT; action++) {
        g_ptr_array_unref(keymap->keys[action]);
        g_free(keymap->commands[action]);
    }
    g_free(keymap);
}

static bool has_key(GPtrArray *keys, const char *key, unsigned *index)
{
    return g_ptr_array_find_with_equal_func(keys, key, g_str_equal, index);
}

static void add_key(GPtrArray *keys, const char *key)
{
    if (!has_key(keys, key, NULL))
        g_ptr_array_add(keys, g_strdup(key));
}

bool keymap_find(const Keymap *keymap, const char *key, Action *action)
{
    for (*action = 0; *action < ACTION_COUNT; ++*action)
        if (has_key(keymap->keys[*action], key, NULL))
            return true;
    return false;
}

bool keymap_is_bound(const Keymap *keymap, Action action)
{
    return keymap->keys[action]->len > 0;
}

char *keymap_list(const Keymap *keymap, Action action)
{
    GString *list = g_string_new(NULL);
    for (unsigned i = 0; i < keymap->keys[action]->len; i++)
        g_string_append_printf(list, "%s%s", i ? " " : "", (char *)keymap->keys[action]->pdata[i]);
    return g_string_free(list, false);
}

const char *keymap_key(const Keymap *keymap, Action action)
{
    return keymap_is_bound(keymap, action) ? keymap->keys[action]->pdata[0]
                                           : keymap->commands[action];
}

Action keymap_exit(const Keymap *keymap)
{
    return keymap_is_bound(keymap, ACTION_QUIT) ? ACTION_QUIT : ACTION_BACK;
}

/* The action to which the user has given @key, or ACTION_COUNT. */
static Action claimant(const Rebinding *rebinding, const char *key)
{
    Action action = 0;
    while (action < ACTION_COUNT &&
           !(rebinding->places[action] && has_key(rebinding->keymap->keys[action], key, NULL)))
        action++;
    return action;
}

static bool is_free_for(const Rebinding *rebinding, const char *key, Action action, GError **error)
{
    for (size_t i = 0; i < G_N_ELEMENTS(signal_keys); i++)
        if (g_str_equal(key, signal_keys[i].key) && action != signal_keys[i].action)
            return error_set(error, ERROR_FAILED, "%s is a signal, and always does '%s'", key,
                             action_spec(signal_keys[i].action)->name);

    Action other = claimant(rebinding, key);
    return other == ACTION_COUNT ||
           error_set(error, ERROR_FAILED,
                     "%s is already bound to '%s' on line %s, so this binding is ignored", key,
                     action_spec(other)->name, strrchr(rebinding->places[other], ':') + 1);
}

/* A line without one good key leaves the action as it was. */
static void rebind_action(Rebinding *rebinding, Action action, const ConfigEntry *entry)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new_with_free_func(g_free);
    Slice words = config_unquote(entry->value);
    words = slice_is(words, " ") ? slice_of("Space") : slice_trim(words);
    bool unbinds = !words.len || slice_is_nocase(words, "none");
    for (Slice rest = words; !unbinds && rest.len;) {
        g_autoptr(GError) error = NULL;
        g_autofree char *key = key_name_parse(config_next_word(&rest), &error);
        if (key && is_free_for(rebinding, key, action, &error))
            add_key(keys, key);
        else
            config_report(rebinding->mistakes, entry->place, "%s", error->message);
    }
    if (!keys->len && !unbinds)
        return;

    g_ptr_array_unref(rebinding->keymap->keys[action]);
    rebinding->keymap->keys[action] = g_steal_pointer(&keys);
    rebinding->places[action] = entry->place;
    if (unbinds && (action == ACTION_BACK || action == ACTION_QUIT))
        rebinding->last_exit_place = entry->place;
}

static void yield_claimed_keys(Rebinding *rebinding, Action action)
{
    GPtrArray *keys = rebinding->keymap->keys[action];
    const char *name = action_spec(action)->name;
    for (unsigned i = keys->len; i-- > 0;) {
        Action other = claimant(rebinding, keys->pdata[i]);
        if (other == ACTION_COUNT)
            continue;

        config_report(rebinding->mistakes, rebinding->places[other],
                      "'%s' takes %s from '%s'; to silence this, add %s = KEYS or %s = none",
                      action_spec(other)->name, (char *)keys->pdata[i], name, name, name);
        g_ptr_array_remove_index(keys, i);
        if (action == ACTION_BACK || action == ACTION_QUIT)
            rebinding->last_exit_place = rebinding->places[other];
    }
}

static void keep_a_way_out(const Rebinding *rebinding)
{
    Keymap *keymap = rebinding->keymap;
    if (keymap_is_bound(keymap, ACTION_BACK) || keymap_is_bound(keymap, ACTION_QUIT))
        return;

    Slice defaults = slice_of(action_spec(ACTION_QUIT)->keys);
    g_autofree char *key = slice_dup(config_next_word(&defaults));
    unsigned index;
    for (Action action = 0; action < ACTION_COUNT; action++)
        if (has_key(keymap->keys[action], key, &index))
            g_ptr_array_remove_index(keymap->keys[action], index);
    add_key(keymap->keys[ACTION_QUIT], key);
    config_report(rebinding->mistakes, rebinding->last_exit_place,
                  "no key would be left to quit with, so %s still quits", key);
}

/* Defaults give way only after all lines are read, so that two actions can swap their keys. */
void keymap_rebind(Keymap *keymap, const GArray *entries, GPtrArray *mistakes)
{
    Rebinding rebinding = { .keymap = keymap, .mistakes = mistakes };
    for (unsigned i = 0; i < entries->len; i++) {
        const ConfigEntry *entry = &g_array_index(entries, ConfigEntry, i);
        g_autofree char *name = g_ascii_strdown(entry->name.data, (gssize)entry->name.len);
        Action action = action_named(name);
        if (action < ACTION_COUNT)
            rebind_action(&rebinding, action, entry);
        else
            config_report(mistakes, entry->place,
                          "'%.*s' is not an action; write ACTION = KEYS, with a name from help",
                          CONFIG_QUOTE(entry->name));
    }

    for (Action action = 0; action < ACTION_COUNT; action++)
        if (!rebinding.places[action])
            yield_claimed_keys(&rebinding, action);
    for (size_t i = 0; i < G_N_ELEMENTS(signal_keys); i++)
        add_key(keymap->keys[signal_keys[i].action], signal_keys[i].key);
    keep_a_way_out(&rebinding);
}

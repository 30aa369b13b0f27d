/* Which key does what, and the names of keys as people write them in the settings file. */
#pragma once

#include "base/error.h"
#include "base/slice.h"
#include "ui/core/action.h"

typedef struct Keymap Keymap;

/* It starts with the keys of the action table. */
Keymap *keymap_new(void);
void keymap_free(Keymap *keymap);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Keymap, keymap_free)

/*
 * Gives each action in @entries, a GArray of ConfigEntry, those keys in place of its own. It adds
 * a string to @mistakes for whatever it refuses, and for each key that it takes from an action that
 * the entries leave out. Afterwards no key has two actions, and some key quits.
 */
void keymap_rebind(Keymap *keymap, const GArray *entries, GPtrArray *mistakes);

bool keymap_find(const Keymap *keymap, const char *key, Action *action);

bool keymap_is_bound(const Keymap *keymap, Action action);

/* All the keys of @action, apart by spaces. */
char *keymap_list(const Keymap *keymap, Action action);

/* The key by which hints and messages name @action or, if it has none, its command: ":blame". */
const char *keymap_key(const Keymap *keymap, Action action);

/* Quit or, if that has no key, back. One of them always has. */
Action keymap_exit(const Keymap *keymap);

/* The name under which the screen reports the key: "^F" for "ctrl-f". NULL if it never does. */
char *key_name_parse(Slice word, GError **error);

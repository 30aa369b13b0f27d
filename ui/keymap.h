/* Which key does what. */
#pragma once

#include "ui/action.h"

#include <glib.h>

typedef struct Keymap Keymap;

/* It starts with the keys of the action table. */
Keymap *keymap_new(void);
void keymap_free(Keymap *keymap);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Keymap, keymap_free)

bool keymap_find(const Keymap *keymap, const char *key, Action *action);

/* The key by which hints and messages name @action. */
const char *keymap_key(const Keymap *keymap, Action action);

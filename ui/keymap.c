#include "ui/keymap.h"

struct Keymap {
    GStrv keys[ACTION_COUNT];
};

Keymap *keymap_new(void)
{
    Keymap *keymap = g_new0(Keymap, 1);
    for (Action action = 0; action < ACTION_COUNT; action++)
        keymap->keys[action] = g_strsplit(action_spec(action)->keys, " ", -1);
    return keymap;
}

void keymap_free(Keymap *keymap)
{
    for (Action action = 0; action < ACTION_COUNT; action++)
        g_strfreev(keymap->keys[action]);
    g_free(keymap);
}

bool keymap_find(const Keymap *keymap, const char *key, Action *action)
{
    for (*action = 0; *action < ACTION_COUNT; ++*action)
        if (g_strv_contains((const char *const *)keymap->keys[*action], key))
            return true;
    return false;
}

const char *keymap_key(const Keymap *keymap, Action action)
{
    return keymap->keys[action][0];
}

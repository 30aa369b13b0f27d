#include "ui/preferences.h"

void preferences_load(Desk *desk, Theme *theme)
{
    g_autoptr(GError) error = NULL;
    desk->keymap = keymap_new();
    if (!theme_load(theme, "default", &error))
        desk_complain(desk, error);
}

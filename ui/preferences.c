#include "ui/preferences.h"

#include "app/settings.h"

static void complain(Desk *desk, const char *text)
{
    g_autoptr(GError) error = g_error_new_literal(CULPRIT_ERROR, ERROR_FAILED, text);
    desk_complain(desk, error);
}

/* All are kept among the messages, but there is room to show only one. */
static void tell_mistakes(Desk *desk, const GPtrArray *mistakes)
{
    for (unsigned i = 0; i < mistakes->len; i++)
        complain(desk, mistakes->pdata[i]);
    if (mistakes->len > 1) {
        g_autofree char *summary = g_strdup_printf("%s (and %u more: see :messages)",
                                                   (char *)mistakes->pdata[0], mistakes->len - 1);
        complain(desk, summary);
    }
}

void preferences_load(Desk *desk, Theme *theme)
{
    g_autoptr(GPtrArray) mistakes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Settings) settings = settings_load(mistakes);
    desk->keymap = keymap_new();
    keymap_rebind(desk->keymap, settings->keys, mistakes);

    g_autoptr(GError) error = NULL;
    if (!theme_read(theme, settings->values[SETTING_THEME], mistakes, &error)) {
        config_report(mistakes, settings->places[SETTING_THEME], "%s", error->message);
        theme_read(theme, setting_default(SETTING_THEME), mistakes, NULL);
    }
    tell_mistakes(desk, mistakes);
}

char *preferences_editor(void)
{
    g_autoptr(GPtrArray) told_at_start = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Settings) settings = settings_load(told_at_start);
    return g_strdup(settings->values[SETTING_EDITOR]);
}

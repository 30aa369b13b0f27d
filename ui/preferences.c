#include "ui/preferences.h"

#include "app/settings.h"

static void complain(UiContext *ui, const char *text)
{
    g_autoptr(GError) error = g_error_new_literal(CULPRIT_ERROR, ERROR_FAILED, text);
    ui_complain(ui, error);
}

/* All are kept among the messages, but there is room to show only one. */
static void tell_mistakes(UiContext *ui, const GPtrArray *mistakes)
{
    for (unsigned i = 0; i < mistakes->len; i++)
        complain(ui, mistakes->pdata[i]);
    if (mistakes->len > 1) {
        g_autofree char *summary = g_strdup_printf("%s (and %u more: see :messages)",
                                                   (char *)mistakes->pdata[0], mistakes->len - 1);
        complain(ui, summary);
    }
}

void preferences_load(UiContext *ui, Theme *theme)
{
    g_autoptr(GPtrArray) mistakes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Settings) settings = settings_load(mistakes);
    ui->keymap = keymap_new();
    keymap_rebind(ui->keymap, settings->keys, mistakes);

    g_autoptr(GError) error = NULL;
    if (!theme_read(theme, settings->values[SETTING_THEME], mistakes, &error)) {
        config_report(mistakes, settings->places[SETTING_THEME], "%s", error->message);
        theme_read(theme, setting_default(SETTING_THEME), mistakes, NULL);
    }
    tell_mistakes(ui, mistakes);
}

char *preferences_editor(void)
{
    g_autoptr(GPtrArray) told_at_start = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Settings) settings = settings_load(told_at_start);
    return g_strdup(settings->values[SETTING_EDITOR]);
}

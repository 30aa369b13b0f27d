/* The user's settings file. Mistakes are reported as config_file.h says, and the rest applies. */
#pragma once

#include "app/config_file.h"

typedef enum {
    SETTING_THEME,
    SETTING_EDITOR,
    SETTING_COUNT,
} Setting;

typedef struct {
    char *values[SETTING_COUNT]; /* NULL for one that is not set and has no default */
    char *places[SETTING_COUNT]; /* where each was set: a line, a variable or "the default" */
    GArray *keys;                /* of ConfigEntry: the section [keys], for the keymap */

    /* What the keys borrow from. */
    GString *text;
    GArray *entries;
} Settings;

/* From @text alone; @source is what mistakes call it. */
Settings *settings_parse(const char *source, Slice text, GPtrArray *mistakes);

/* From the user's file, if there is one, and then the environment. */
Settings *settings_load(GPtrArray *mistakes);

void settings_free(Settings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Settings, settings_free)

const char *setting_default(Setting setting);

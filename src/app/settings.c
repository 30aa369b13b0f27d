#include "app/settings.h"

typedef enum {
    TYPE_NAME,    /* which may be in quotes */
    TYPE_COMMAND, /* a program and its arguments, quoted as in a shell */
} SettingType;

static const struct {
    const char *name;
    SettingType type;
    const char *fallback;
    const char *variable; /* which overrides the file */
    const char *help;
} specs[SETTING_COUNT] = {
    [SETTING_THEME] = { "theme", TYPE_NAME, "default", "CULPRIT_THEME", "the name of a theme" },
    [SETTING_EDITOR] = { "editor", TYPE_COMMAND, NULL, NULL, "the command that opens a file" },
};

static const char *const sections[] = { "keys", NULL };

const char *setting_default(Setting setting)
{
    return specs[setting].fallback;
}

static void set(Settings *settings, Setting setting, const char *value, const char *place)
{
    g_free(settings->values[setting]);
    g_free(settings->places[setting]);
    settings->values[setting] = g_strdup(value);
    settings->places[setting] = g_strdup(place);
}

static Setting find_setting(Slice name)
{
    Setting setting = 0;
    while (setting < SETTING_COUNT && !slice_is_nocase(name, specs[setting].name))
        setting++;
    return setting;
}

static char *parse_value(SettingType type, Slice value)
{
    g_autofree char *text = slice_dup(value);
    if (!g_shell_parse_argv(text, NULL, NULL, NULL))
        return NULL;
    return slice_dup(type == TYPE_NAME ? config_unquote(value) : value);
}

static void report_unknown(const ConfigEntry *entry, GPtrArray *mistakes)
{
    g_autoptr(GString) names = g_string_new(NULL);
    for (Setting setting = 0; setting < SETTING_COUNT; setting++)
        g_string_append_printf(names, "%s, ", specs[setting].name);
    config_report(mistakes, entry->place,
                  "unknown setting '%.*s'; there are %sand keys under [keys]",
                  CONFIG_QUOTE(entry->name), names->str);
}

static void apply(Settings *settings, Setting setting, const ConfigEntry *entry,
                  GPtrArray *mistakes)
{
    g_autofree char *value = parse_value(specs[setting].type, entry->value);
    if (entry->section.len)
        config_report(mistakes, entry->place, "%s belongs above [keys]", specs[setting].name);
    else if (!value)
        config_report(mistakes, entry->place, "%s needs %s%s", specs[setting].name,
                      specs[setting].help, entry->value.len ? ", with its quotes closed" : "");
    else
        set(settings, setting, value, entry->place);
}

Settings *settings_parse(const char *source, Slice text, GPtrArray *mistakes)
{
    Settings *settings = g_new0(Settings, 1);
    settings->text = g_string_new_len(text.data, (gssize)text.len);
    settings->entries = config_parse(source, slice_of_string(settings->text), sections, mistakes);
    settings->keys = g_array_new(false, false, sizeof(ConfigEntry));
    for (Setting setting = 0; setting < SETTING_COUNT; setting++)
        set(settings, setting, specs[setting].fallback, "the default");

    for (unsigned i = 0; i < settings->entries->len; i++) {
        const ConfigEntry *entry = &g_array_index(settings->entries, ConfigEntry, i);
        Setting setting = find_setting(entry->name);
        if (setting < SETTING_COUNT)
            apply(settings, setting, entry, mistakes);
        else if (entry->section.len)
            g_array_append_vals(settings->keys, entry, 1);
        else
            report_unknown(entry, mistakes);
    }
    return settings;
}

Settings *settings_load(GPtrArray *mistakes)
{
    g_autofree char *path = config_path("settings");
    bool is_there = path && g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK);
    g_autoptr(GString) text = is_there ? config_read(path, mistakes) : NULL;
    Settings *settings =
        settings_parse(path, text ? slice_of_string(text) : slice_of(""), mistakes);

    for (Setting setting = 0; setting < SETTING_COUNT; setting++) {
        const char *value = specs[setting].variable ? g_getenv(specs[setting].variable) : NULL;
        if (value && *value)
            set(settings, setting, value, specs[setting].variable);
    }
    return settings;
}

void settings_free(Settings *settings)
{
    for (Setting setting = 0; setting < SETTING_COUNT; setting++)
        set(settings, setting, NULL, NULL);
    g_array_unref(settings->keys);
    g_array_unref(settings->entries);
    g_string_free(settings->text, true);
    g_free(settings);
}

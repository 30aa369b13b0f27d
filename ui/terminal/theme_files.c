/* Finds themes by name, the user's before the shipped, and reads each on top of its base. */
#include "app/config_file.h"
#include "app/data_files.h"
#include "base/folder.h"
#include "base/sort.h"
#include "ui/terminal/theme.h"

#define SUFFIX ".theme"

typedef struct {
    Theme *theme;
    GPtrArray *unread; /* of paths; each file is read once, which ends a circle of bases */
    GPtrArray *mistakes;
} Loader;

static GPtrArray *list_files(void)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    char *folders[] = { config_path("themes"), data_file_find("themes", NULL) };
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++) {
        GPtrArray *found = folders[i] ? folder_list(folders[i], SUFFIX, NULL) : NULL;
        if (found)
            g_ptr_array_extend_and_steal(paths, found);
        g_free(folders[i]);
    }
    return paths;
}

static Slice name_of(const char *path)
{
    const char *file = strrchr(path, '/') + 1;
    return (Slice){ file, strlen(file) - strlen(SUFFIX) };
}

GStrv theme_names(void)
{
    g_autoptr(GPtrArray) paths = list_files();
    GPtrArray *names = g_ptr_array_new();
    for (unsigned i = 0; i < paths->len; i++) {
        g_autofree char *name = slice_dup(name_of(paths->pdata[i]));
        if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, g_steal_pointer(&name));
    }
    sort_strings(names);
    g_ptr_array_add(names, NULL);
    return (GStrv)g_ptr_array_free(names, false);
}

static char *take_file(GPtrArray *paths, const char *name)
{
    for (unsigned i = 0; i < paths->len; i++)
        if (slice_is_nocase(name_of(paths->pdata[i]), name))
            return g_ptr_array_steal_index(paths, i);
    return NULL;
}

static bool refuse(const char *name, GError **error)
{
    g_autoptr(GPtrArray) paths = list_files();
    g_autofree char *read_already = take_file(paths, name);
    if (read_already)
        return error_set(error, ERROR_FAILED, "the theme '%s' starts from itself", name);

    g_auto(GStrv) names = theme_names();
    g_autofree char *list = g_strjoinv(", ", names);
    return error_set(error, ERROR_NOT_FOUND, "there is no theme '%s'; %s%s", name,
                     *list ? "choose among " : "install culprit again", list);
}

static bool load(const Loader *loader, const char *name, GError **error);

static void load_base(const Loader *loader, const char *path, Slice text)
{
    g_autoptr(GArray) entries = config_parse(path, text, NULL, NULL);
    for (unsigned i = 0; i < entries->len; i++) {
        const ConfigEntry *entry = &g_array_index(entries, ConfigEntry, i);
        g_autofree char *name = slice_dup(config_unquote(entry->value));
        g_autoptr(GError) error = NULL;
        if (slice_is_nocase(entry->name, THEME_BASE) && !load(loader, name, &error))
            config_report(loader->mistakes, entry->place, "%s", error->message);
    }
}

static bool load(const Loader *loader, const char *name, GError **error)
{
    g_autofree char *path = take_file(loader->unread, name);
    if (!path)
        return refuse(name, error);

    g_autoptr(GString) text = config_read(path, loader->mistakes);
    if (text) {
        load_base(loader, path, slice_of_string(text));
        theme_parse(loader->theme, path, slice_of_string(text), loader->mistakes);
    }
    return true;
}

bool theme_read(Theme *theme, const char *name, GPtrArray *mistakes, GError **error)
{
    g_autoptr(GPtrArray) paths = list_files();
    *theme = *theme_plain();
    return load(&(Loader){ theme, paths, mistakes }, name, error);
}

bool theme_load(Theme *theme, const char *name, GError **error)
{
    g_autoptr(GPtrArray) mistakes = g_ptr_array_new_with_free_func(g_free);
    return theme_read(theme, name, mistakes, error) &&
           (!mistakes->len || error_set(error, ERROR_FAILED, "%s", (char *)mistakes->pdata[0]));
}

#include "base/folder.h"

static int by_name(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *folder_list(const char *folder, const char *suffix, GError **error)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    if (!listing) {
        error_from_errno(error, "cannot list %s", folder);
        return NULL;
    }

    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (const char *name; (name = g_dir_read_name(listing));)
        if (g_str_has_suffix(name, suffix))
            g_ptr_array_add(paths, g_build_filename(folder, name, NULL));
    g_ptr_array_sort(paths, by_name);
    return paths;
}

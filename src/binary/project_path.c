#include "binary/project_path.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>

/* To look at, in a search by name. The root may be a whole home folder. */
#define MOST_FILES 100000

static char *relative_to(const char *root, const char *path)
{
    g_autofree char *folder =
        g_str_has_suffix(root, "/") ? g_strdup(root) : g_strconcat(root, "/", NULL);
    return g_str_has_prefix(path, folder) ? g_strdup(path + strlen(folder)) : NULL;
}

/* -ffile-prefix-map leaves paths that start anywhere: take the longest ending that exists. */
static char *find_mapped(const char *root, const char *file)
{
    for (const char *rest = file; rest; rest = strchr(rest + 1, '/')) {
        g_autofree char *joined = g_build_filename(root, rest, NULL);
        g_autofree char *path = g_canonicalize_filename(joined, NULL);
        char *inside = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? relative_to(root, path) : NULL;
        if (inside || !*rest)
            return inside;
    }
    return NULL;
}

char *project_path(const char *root, const char *compiled_in, const char *file)
{
    g_autofree char *whole = g_path_is_absolute(file) || !compiled_in
                                 ? g_strdup(file)
                                 : g_build_filename(compiled_in, file, NULL);
    if (!g_path_is_absolute(whole))
        return find_mapped(root, whole);

    /* A source that the build made and removed again has no real path. */
    char *real = realpath(whole, NULL);
    g_autofree char *path = real ? g_strdup(real) : g_canonicalize_filename(whole, NULL);
    free(real);
    return relative_to(root, path);
}

bool project_holds(const char *root, const char *path)
{
    g_autofree char *inside = relative_to(root, path);
    return inside != NULL;
}

unsigned project_count_files(const char *root, GHashTable *names)
{
    g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(folders, g_strdup(root));
    unsigned seen = 0, wanted = g_hash_table_size(names);
    for (unsigned i = 0; i < folders->len && seen < MOST_FILES && g_hash_table_size(found) < wanted;
         i++) {
        DIR *folder = opendir(folders->pdata[i]);
        if (!folder)
            continue;
        for (const struct dirent *entry; (entry = readdir(folder)); seen++) {
            void *name;
            if (entry->d_name[0] == '.' || strcmp(entry->d_name, "node_modules") == 0)
                continue;
            if (g_hash_table_lookup_extended(names, entry->d_name, &name, NULL))
                g_hash_table_add(found, name);
            else if (entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN)
                g_ptr_array_add(folders, g_build_filename(folders->pdata[i], entry->d_name, NULL));
        }
        closedir(folder);
    }
    return g_hash_table_size(found);
}

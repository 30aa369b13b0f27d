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

/* A vendored crate, a downloaded one, the target folder or a toolchain. */
static bool is_filled_by_cargo(const char *root, const char *folder)
{
    static const char *const marks[] = { ".cargo-checksum.json", ".cargo-ok", "CACHEDIR.TAG",
                                         ".rustc_info.json", "lib/rustlib" };
    for (size_t i = 0; i < G_N_ELEMENTS(marks); i++) {
        g_autofree char *mark = g_build_filename(root, folder, marks[i], NULL);
        if (g_file_test(mark, G_FILE_TEST_EXISTS))
            return true;
    }
    return false;
}

bool project_is_dependency(const char *root, const char *path)
{
    /* Go's cache of modules names its folders such as "text@v0.3.0". */
    if (g_str_has_suffix(path, ".go") || g_str_has_suffix(path, ".s"))
        return g_str_has_prefix(path, "vendor/") || strstr(path, "/vendor/") || strstr(path, "@v");
    if (!g_str_has_suffix(path, ".rs"))
        return false;

    g_autofree char *folder = g_strdup(path);
    for (char *slash; (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        if (is_filled_by_cargo(root, folder))
            return true;
    }
    return false;
}

void project_each_name(const char *root, ProjectNameFunc visit, void *data)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(folders, g_strdup(root));
    unsigned seen = 0;
    bool goes_on = true;
    for (unsigned i = 0; goes_on && i < folders->len && seen < MOST_FILES; i++) {
        DIR *folder = opendir(folders->pdata[i]);
        if (!folder)
            continue;
        for (const struct dirent *entry; goes_on && (entry = readdir(folder)); seen++) {
            if (entry->d_name[0] == '.' || strcmp(entry->d_name, "node_modules") == 0)
                continue;
            goes_on = visit(folders->pdata[i], entry->d_name, data);
            if (entry->d_type == DT_DIR || entry->d_type == DT_UNKNOWN)
                g_ptr_array_add(folders, g_build_filename(folders->pdata[i], entry->d_name, NULL));
        }
        closedir(folder);
    }
}

static bool strike_name(const char *folder G_GNUC_UNUSED, const char *name, void *missing)
{
    g_hash_table_remove(missing, name);
    return g_hash_table_size(missing) > 0;
}

unsigned project_remove_found(const char *root, GHashTable *names)
{
    unsigned before = g_hash_table_size(names);
    if (before)
        project_each_name(root, strike_name, names);
    return before - g_hash_table_size(names);
}

#include "binary/project_path.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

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

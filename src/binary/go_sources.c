#include "binary/go_sources.h"

#include "base/slice.h"
#include "binary/project_path.h"

struct GoSources {
    const char *root;
    char *library;       /* the folder of Go's own packages, or NULL */
    GHashTable *paths;   /* by the pointer to a file's name */
    GHashTable *modules; /* the folder of each, by its path; NULL until needed */
};

GoSources *go_sources_new(const char *root, const char *runtime_file)
{
    const char *end = runtime_file ? g_strrstr(runtime_file, "/runtime/") : NULL;
    GoSources *sources = g_new0(GoSources, 1);
    sources->root = root;
    sources->library = end ? g_strndup(runtime_file, (size_t)(end + 1 - runtime_file)) : NULL;
    sources->paths = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    return sources;
}

void go_sources_free(GoSources *sources)
{
    g_free(sources->library);
    g_hash_table_unref(sources->paths);
    g_clear_pointer(&sources->modules, g_hash_table_unref);
    g_free(sources);
}

/* Of two modules with one path, the one nearer the root counts. */
static bool note_module(const char *folder, const char *name, void *modules)
{
    if (strcmp(name, "go.mod") != 0)
        return true;
    g_autofree char *path = g_build_filename(folder, name, NULL), *text = NULL;
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR) || !g_file_get_contents(path, &text, NULL, NULL))
        return true;

    for (Slice rest = slice_of(text); rest.len;) {
        Slice line = slice_trim(slice_cut(&rest, '\n'));
        if (!slice_starts(line, "module"))
            continue;
        const char *start = line.data + strlen("module");
        start += strspn(start, " \t\r\n(\"");
        g_autofree char *module = g_strndup(start, strcspn(start, " \t\r\n\""));
        if (!g_hash_table_contains(modules, module))
            g_hash_table_insert(modules, g_steal_pointer(&module), g_strdup(folder));
        break;
    }
    return true;
}

/* -trimpath puts a module's path in place of its folder, with "@version" if another requires it. */
static char *untrim(GoSources *sources, const char *file)
{
    if (!sources->modules) {
        sources->modules = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
        project_each_name(sources->root, note_module, sources->modules);
    }

    g_autofree char *module = g_strdup(file);
    for (char *slash; (slash = strrchr(module, '/'));) {
        const char *rest = file + (slash - module);
        *slash = '\0';
        module[strcspn(module, "@")] = '\0';
        const char *folder = g_hash_table_lookup(sources->modules, module);
        g_autofree char *whole = folder ? g_build_filename(folder, rest, NULL) : NULL;
        if (whole && g_file_test(whole, G_FILE_TEST_IS_REGULAR))
            return g_steal_pointer(&whole);
    }
    return NULL;
}

static char *find_path(GoSources *sources, const char *file)
{
    if (sources->library && g_str_has_prefix(file, sources->library))
        return NULL;

    /* Files that were named on the command line are in no module. */
    bool is_trimmed = !g_path_is_absolute(file) && !g_str_has_prefix(file, "./");
    g_autofree char *whole = is_trimmed ? untrim(sources, file) : g_strdup(file);
    g_autofree char *path = whole ? project_path(sources->root, NULL, whole) : NULL;
    return path && !project_is_dependency(sources->root, path) ? g_steal_pointer(&path) : NULL;
}

const char *go_sources_path(GoSources *sources, const char *file)
{
    void *path = NULL;
    if (file && !g_hash_table_lookup_extended(sources->paths, file, NULL, &path)) {
        path = find_path(sources, file);
        g_hash_table_insert(sources->paths, (void *)file, path);
    }
    return path;
}

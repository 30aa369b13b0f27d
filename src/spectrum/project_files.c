#include "spectrum/project_files.h"

#include "source/test_path.h"

static const char *const system_paths[] = { "/usr/include/*",       "/usr/lib*",
                                            "/usr/local/include/*", "/usr/local/lib*",
                                            "*site-packages/*",     "*dist-packages/*",
                                            "*node_modules/*" };

/* Where packages start, for tools that name classes and not files. */
static const char *const source_roots[] = { "", "src/main/java/", "src/java/", "src/", "source/" };

struct ProjectFiles {
    SpectrumProject project;
    GHashTable *by_given_path;
    const char *left_out, *missing;
};

static void file_free(void *data)
{
    ProjectFile *file = data;
    g_clear_pointer(&file->source, source_free);
    if (file->text)
        g_string_free(file->text, true);
    g_free(file->path);
    g_free(file);
}

ProjectFiles *project_files_new(const SpectrumProject *project)
{
    ProjectFiles *files = g_new0(ProjectFiles, 1);
    if (project)
        files->project = *project;
    files->by_given_path = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, file_free);
    return files;
}

void project_files_free(ProjectFiles *files)
{
    g_hash_table_unref(files->by_given_path);
    g_free(files);
}

static bool matches_any(const char *text, const char *const *patterns, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (g_pattern_match_simple(patterns[i], text))
            return true;
    return false;
}

static bool is_system_path(const char *path)
{
    return matches_any(path, system_paths, G_N_ELEMENTS(system_paths));
}

/*
 * A test's own lines run in that test alone, so they would outrank any fault. Of an absolute path
 * only the last folder counts, as a whole project may lie under /home/test.
 */
static bool is_test_path(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    const char *last = g_path_is_absolute(path) ? strrchr(folder, '/') : NULL;
    return path_is_test(last ? path + (last - folder) + 1 : path);
}

static char *find_under_root(const char *root, const char *ending)
{
    for (size_t i = 0; i < G_N_ELEMENTS(source_roots); i++) {
        g_autofree char *whole = g_build_filename(root, source_roots[i], ending, NULL);
        if (g_file_test(whole, G_FILE_TEST_IS_REGULAR))
            return g_strconcat(source_roots[i], ending, NULL);
    }
    return NULL;
}

/* A path from another workspace becomes the longest of its endings that the project has. */
static char *relative_path(const char *root, const char *given)
{
    g_autofree char *whole = g_canonicalize_filename(given, root);
    g_autofree char *inside = g_build_filename(root, "/", NULL);
    bool is_inside = g_str_has_prefix(whole, inside);
    const char *path = is_inside ? whole + strlen(inside) : whole;
    if (strlen(path) >= PATH_MAX || is_system_path(path))
        return g_strdup(path);

    for (const char *ending = path; ending; ending = strchr(ending, '/')) {
        ending += *ending == '/';
        char *found = find_under_root(root, ending);
        if (found)
            return found;
    }
    return g_strdup(is_inside ? path : given);
}

ProjectFile *project_files_get(ProjectFiles *files, Slice path)
{
    g_autofree char *given = g_strdelimit(slice_dup(path), "\\", '/');
    ProjectFile *file = g_hash_table_lookup(files->by_given_path, given);
    if (file)
        return file;

    /* A frame's path ends at its first colon, so a drive letter has to go. */
    const char *plain = strrchr(given, ':') ? strrchr(given, ':') + 1 : given;
    file = g_new0(ProjectFile, 1);
    file->path = files->project.root ? relative_path(files->project.root, plain) : g_strdup(plain);
    file->is_left_out = is_system_path(file->path) || is_test_path(file->path);
    if (file->is_left_out && !files->left_out)
        files->left_out = file->path;
    g_hash_table_insert(files->by_given_path, g_steal_pointer(&given), file);
    return file;
}

bool project_files_has_source(ProjectFiles *files, ProjectFile *file)
{
    if (!file->was_sought && files->project.read_source) {
        file->text = files->project.read_source(file->path, files->project.data);
        file->source = file->text ? source_new(file->path, slice_of_string(file->text)) : NULL;
    }
    file->was_sought = true;
    return file->source != NULL;
}

/* Puts the classes and functions that lie around @line in front of @name. */
static void qualify(const Source *source, uint32_t line, GString *name)
{
    for (uint32_t first, last; source_block_around(source, line, &first, &last) && first < line;
         line = first) {
        Tokens tokens = source_tokens(source, first, first);
        for (size_t i = 0; i + 1 < tokens.count; i++) {
            if (slice_is(tokens.items[i].text, "class") || slice_is(tokens.items[i].text, "def")) {
                Slice outer = tokens.items[i + 1].text;
                g_string_prepend_len(g_string_prepend_c(name, '.'), outer.data, (gssize)outer.len);
                break;
            }
        }
    }
}

char *project_files_function_at(ProjectFiles *files, ProjectFile *file, uint32_t line)
{
    if (!project_files_has_source(files, file) && !files->missing)
        files->missing = file->path;
    const Source *source = file->source;
    const Function *function = source ? source_function_at(source, line) : NULL;
    if (!function)
        return NULL;

    /* Python runs a def line to define the function, not to call it. */
    if (g_strcmp0(source_language(source), "Python") == 0 && line <= function->name_line &&
        line < function->last_line)
        return NULL;

    GString *name = g_string_new(function->name);
    qualify(source, function->name_line, name);
    return g_string_free(name, false);
}

const char *project_files_left_out(const ProjectFiles *files)
{
    return files->left_out;
}

const char *project_files_missing(const ProjectFiles *files)
{
    return files->missing;
}

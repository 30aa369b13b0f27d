#include "spectrum/project_files.h"

#include "base/folder.h"
#include "base/pattern.h"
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
    GHashTable *classes; /* for each name of a class, the paths of its sources; made when needed */
    Pattern *source_set;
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
    files->source_set =
        pattern_builtin("(?:^|/)src/(?:main|(it|\\w*[tT]est\\w*))/(?:java|kotlin|groovy|scala)/");
    return files;
}

void project_files_free(ProjectFiles *files)
{
    g_hash_table_unref(files->by_given_path);
    g_clear_pointer(&files->classes, g_hash_table_unref);
    pattern_free(files->source_set);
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
 * only the last folder counts, as a whole project may lie under /home/test. Maven's layout
 * tells for certain, whatever a class or its package is called.
 */
static bool is_test_path(ProjectFiles *files, const char *path)
{
    if (pattern_find(files->source_set, slice_of(path), 0))
        return pattern_group(files->source_set, 1).data != NULL;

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

/* @path without the ending of a JVM language; empty if it has none. */
static Slice class_of(const char *path)
{
    static const char *const endings[] = { ".java", ".kt", ".groovy", ".scala", NULL };
    const char *dot = strrchr(path, '.');
    return (Slice){ path, dot && g_strv_contains(endings, dot) ? (size_t)(dot - path) : 0 };
}

static char *class_name(const char *path)
{
    g_autofree char *class = slice_dup(class_of(path));
    return g_path_get_basename(class);
}

static void list_classes(ProjectFiles *files, const char *folder)
{
    g_autoptr(GPtrArray) paths = folder_list(folder, "", NULL);
    for (unsigned i = 0; paths && i < paths->len; i++) {
        const char *path = paths->pdata[i], *name = strrchr(path, '/') + 1;
        if (class_of(name).len) {
            g_autofree char *class = class_name(name);
            if (!g_hash_table_contains(files->classes, class))
                g_hash_table_insert(files->classes, g_strdup(class),
                                    g_ptr_array_new_with_free_func(g_free));
            g_ptr_array_add(g_hash_table_lookup(files->classes, class), g_strdup(path));
        } else if (*name != '.' && !g_str_equal(name, "node_modules") &&
                   g_file_test(path, G_FILE_TEST_IS_DIR) &&
                   !g_file_test(path, G_FILE_TEST_IS_SYMLINK)) {
            list_classes(files, path);
        }
    }
}

/* The source of "org/x/A.java" in any module: the product's before a test's, and none if two are.
 */
static char *find_class(ProjectFiles *files, const char *given)
{
    const char *root = files->project.root;
    if (!files->classes) {
        files->classes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                               (GDestroyNotify)g_ptr_array_unref);
        if (root[1])
            list_classes(files, root);
    }

    g_autofree char *name = class_name(given), *class = slice_dup(class_of(given));
    g_autofree char *ending = g_strconcat("/", class, NULL);
    const GPtrArray *paths = g_hash_table_lookup(files->classes, name);
    const char *product = NULL, *test = NULL;
    for (unsigned i = 0; paths && i < paths->len; i++) {
        g_autofree char *whole = slice_dup(class_of(paths->pdata[i]));
        const char *path = (const char *)paths->pdata[i] + strlen(root);
        path += *path == '/';
        if (!g_str_has_suffix(whole, ending))
            continue;
        if (is_test_path(files, path))
            test = path;
        else if (product)
            return NULL;
        else
            product = path;
    }
    return g_strdup(product ? product : test);
}

/* A path from another workspace becomes the longest of its endings that the project has. */
static char *relative_path(ProjectFiles *files, const char *given)
{
    const char *root = files->project.root;
    g_autofree char *whole = g_canonicalize_filename(given, root);
    g_autofree char *inside = g_build_filename(root, "/", NULL);
    bool is_inside = g_str_has_prefix(whole, inside);
    const char *path = is_inside ? whole + strlen(inside) : whole;
    if (strlen(path) >= PATH_MAX || is_system_path(path))
        return g_strdup(path);

    for (const char *ending = path; ending; ending = strchr(ending, '/')) {
        ending += *ending == '/';
        char *found = find_under_root(root, ending);
        if (!found && ending == path && is_inside && class_of(path).len)
            found = find_class(files, path);
        if (found)
            return found;
    }
    return g_strdup(is_inside ? path : given);
}

void project_files_leave_out(ProjectFiles *files, ProjectFile *file)
{
    file->is_left_out = true;
    if (!files->left_out)
        files->left_out = file->path;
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
    file->path = files->project.root ? relative_path(files, plain) : g_strdup(plain);
    if (is_system_path(file->path) || is_test_path(files, file->path))
        project_files_leave_out(files, file);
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

const Source *project_files_source(ProjectFiles *files, ProjectFile *file)
{
    return project_files_has_source(files, file) ? file->source : NULL;
}

/* The type in Rust's "impl<T> Trait for a::Type<T>"; empty for any other line. */
static Slice implemented_type(Tokens tokens)
{
    Slice type = { 0 };
    if (!tokens.count || !slice_is(tokens.items[0].text, "impl"))
        return type;
    int depth = 0;
    for (size_t i = 1; i < tokens.count; i++) {
        Slice text = tokens.items[i].text;
        if (slice_is(text, "where") || slice_is(text, "{"))
            break;
        depth += slice_is(text, "<") - slice_is(text, ">");
        if (!depth && tokens.items[i].kind == TOKEN_NAME)
            type = text;
    }
    return type;
}

/* Puts the classes and functions that lie around @line in front of @name. */
static void qualify(const Source *source, uint32_t line, GString *name)
{
    for (uint32_t first, last; source_block_around(source, line, &first, &last) && first < line;
         line = first) {
        Tokens tokens = source_tokens(source, first, first);
        Slice type = implemented_type(tokens);
        if (type.len)
            g_string_prepend_len(g_string_prepend_c(name, '.'), type.data, (gssize)type.len);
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

/*
 * One pass over the sources notes which files hold each word. A file is outlined only when a
 * function is sought whose name it holds, and then only its definitions are kept.
 */
#include "record/project_sources.h"

#include "record/process.h"
#include "source/definition.h"
#include "source/rust_tests.h"

#include <sys/stat.h>

/* The root may be a home folder, and a source may be a table that a program wrote. */
#define MOST_ENTRIES 500000
#define MOST_FILE_BYTES (16 << 20)

typedef enum {
    FILE_OTHER,
    FILE_C,
    FILE_CXX,
    FILE_HEADER,
    FILE_RUST,
} FileKind;

typedef struct {
    char *path;
    FileKind kind;
    const char *manifest; /* the text of the nearest Cargo.toml, or NULL */
    bool is_outlined;
} SourceEntry;

typedef struct {
    const SourceEntry *file;
    char *name; /* with the scopes that its file gives it */
    uint32_t line;
    bool is_static;
} Definition;

/* A file that is kept whole, since a function that ran is in it. */
typedef struct {
    char *text;
    Source *source;
    GArray *test_lines; /* NULL unless it is Rust */
} OpenFile;

struct ProjectSources {
    char *root;
    unsigned entries;        /* seen so far; 0 until the sources are listed */
    GPtrArray *files;        /* of SourceEntry */
    GPtrArray *manifests;    /* of strings */
    GHashTable *holders;     /* for each word, its files that may not be outlined yet */
    GHashTable *definitions; /* for each unqualified name, an array of Definition */
    GHashTable *open_files;  /* an OpenFile for each path */
};

static void entry_free(void *data)
{
    SourceEntry *file = data;
    g_free(file->path);
    g_free(file);
}

static void definition_free(void *data)
{
    Definition *definition = data;
    g_free(definition->name);
    g_free(definition);
}

static void open_file_free(void *data)
{
    OpenFile *file = data;
    g_clear_pointer(&file->test_lines, g_array_unref);
    source_free(file->source);
    g_free(file->text);
    g_free(file);
}

static GHashTable *table_of_arrays(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                 (GDestroyNotify)g_ptr_array_unref);
}

static GPtrArray *array_for(GHashTable *table, const char *key, GDestroyNotify item_free)
{
    GPtrArray *array = g_hash_table_lookup(table, key);
    if (!array) {
        array = g_ptr_array_new_with_free_func(item_free);
        g_hash_table_insert(table, g_strdup(key), array);
    }
    return array;
}

ProjectSources *project_sources_new(const char *root)
{
    ProjectSources *sources = g_new(ProjectSources, 1);
    *sources = (ProjectSources){
        .root = g_strdup(root),
        .files = g_ptr_array_new_with_free_func(entry_free),
        .manifests = g_ptr_array_new_with_free_func(g_free),
        .holders = table_of_arrays(),
        .definitions = table_of_arrays(),
        .open_files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, open_file_free),
    };
    return sources;
}

void project_sources_free(ProjectSources *sources)
{
    g_free(sources->root);
    g_ptr_array_unref(sources->files);
    g_ptr_array_unref(sources->manifests);
    g_hash_table_unref(sources->holders);
    g_hash_table_unref(sources->definitions);
    g_hash_table_unref(sources->open_files);
    g_free(sources);
}

/* Empty unless it is a plain file of a size worth reading. */
static char *read_text(const ProjectSources *sources, const char *path)
{
    g_autofree char *whole = g_build_filename(sources->root, path, NULL);
    struct stat status;
    char *text = NULL;
    if (stat(whole, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= MOST_FILE_BYTES)
        g_file_get_contents(whole, &text, NULL, NULL);
    return text ? text : g_strdup("");
}

/* Listing the sources. */

static FileKind kind_of(const char *name)
{
    static const char *const units[] = {
        ".cc", ".cpp", ".cxx", ".c++", ".C", ".cppm", ".ixx", NULL
    };
    static const char *const headers[] = { ".h",   ".hh",  ".hpp", ".hxx", ".inl",
                                           ".ipp", ".tpp", ".tcc", NULL };
    const char *ending = strrchr(name, '.');
    if (!ending)
        return FILE_OTHER;
    if (g_str_equal(ending, ".c"))
        return FILE_C;
    if (g_str_equal(ending, ".rs"))
        return FILE_RUST;
    if (g_strv_contains(units, ending))
        return FILE_CXX;
    return g_strv_contains(headers, ending) ? FILE_HEADER : FILE_OTHER;
}

static const OpenFile *open_file(ProjectSources *sources, const char *path)
{
    OpenFile *file = g_hash_table_lookup(sources->open_files, path);
    if (!file) {
        file = g_new0(OpenFile, 1);
        file->text = read_text(sources, path);
        file->source = source_new(path, slice_of(file->text));
        if (kind_of(path) == FILE_RUST)
            file->test_lines = rust_tests_lines(file->source);
        g_hash_table_insert(sources->open_files, g_strdup(path), file);
    }
    return file;
}

static size_t word_length(const char *text)
{
    size_t length = 0;
    while (g_ascii_isalnum(text[length]) || text[length] == '_' || text[length] & 0x80)
        length++;
    return length;
}

static void add_file(ProjectSources *sources, const char *path, const char *manifest)
{
    SourceEntry *file = g_new(SourceEntry, 1);
    *file = (SourceEntry){ g_strdup(path), kind_of(path), manifest, false };
    g_ptr_array_add(sources->files, file);

    g_autofree char *text = read_text(sources, path);
    for (char *at = text; *at;) {
        char *end = at + word_length(at);
        if (!*end)
            break;
        *end = '\0';
        if (end > at && !g_ascii_isdigit(*at)) {
            GPtrArray *holders = array_for(sources->holders, at, NULL);
            if (!holders->len || holders->pdata[holders->len - 1] != file)
                g_ptr_array_add(holders, file);
        }
        at = end + 1;
    }
}

static bool holds(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

/* Whether a tool fills it with downloads and products. Cargo's target has a CACHEDIR.TAG. */
static bool is_tool_folder(const char *whole, const char *name)
{
    return g_str_equal(name, "node_modules") || g_str_equal(name, "CMakeFiles") ||
           holds(whole, "CACHEDIR.TAG") || holds(whole, "pyvenv.cfg") || holds(whole, "conda-meta");
}

/* Links are not followed, and PATH_MAX caps the depth. */
static void list_folder(ProjectSources *sources, const char *folder, const char *manifest)
{
    g_autofree char *whole = g_build_filename(sources->root, folder, NULL);
    if (holds(whole, "Cargo.toml")) {
        g_autofree char *path = g_build_filename(folder, "Cargo.toml", NULL);
        char *text = g_strdelimit(read_text(sources, path), "-", '_');
        g_ptr_array_add(sources->manifests, text);
        manifest = text;
    }

    sources->entries++;
    g_autoptr(GDir) listing = g_dir_open(whole, 0, NULL);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_autofree char *inner = g_build_filename(whole, name, NULL);
        struct stat status;
        if (++sources->entries > MOST_ENTRIES)
            break;
        if (*name == '.' || lstat(inner, &status) != 0)
            continue;
        if (S_ISDIR(status.st_mode) && !is_tool_folder(inner, name))
            list_folder(sources, path, manifest);
        else if (S_ISREG(status.st_mode) && kind_of(name) != FILE_OTHER)
            add_file(sources, path, manifest);
    }
}

/* Outlining them. */

static const char *const googletest[] = { "TEST", "TEST_F", "TEST_P", "TYPED_TEST", NULL };

static const char *last_part(const char *name)
{
    const char *operator_name = strstr(name, "operator");
    const char *colons = g_strrstr_len(name, operator_name ? operator_name - name : -1, "::");
    return colons ? colons + strlen("::") : name;
}

/* How many functions of its name come before @function on its line. */
static unsigned namesakes_before(const Source *source, const Function *function)
{
    const Function *first = &g_array_index(source_functions(source), Function, 0);
    unsigned count = 0;
    for (const Function *at = function; at > first && at[-1].name_line == function->name_line; at--)
        count += g_str_equal(at[-1].name, function->name);
    return count;
}

/* The name that GoogleTest or Check gives to the body of its macro @function; or NULL. */
static char *made_name(const Source *source, const Function *function)
{
    Tokens head = source_tokens(source, function->name_line, function->last_line);
    unsigned earlier = namesakes_before(source, function);
    while (head.count && (!slice_is(head.items[0].text, function->name) || earlier-- > 0))
        head = (Tokens){ head.items + 1, head.count - 1 };
    if (head.count < 5)
        return NULL;

    g_autofree char *first = slice_dup(head.items[2].text), *second = slice_dup(head.items[4].text);
    if (g_strv_contains(googletest, function->name))
        return g_strdup_printf("%s_%s_Test::TestBody", first, second);
    return g_str_equal(function->name, "START_TEST") ? g_strconcat(first, "_fn", NULL) : NULL;
}

static bool is_static(const Source *source, const Function *function)
{
    Tokens head = source_tokens(source, function->first_line, function->name_line);
    for (size_t i = 0; i < head.count && !slice_is(head.items[i].text, "{"); i++)
        if (slice_is(head.items[i].text, "static"))
            return true;
    return false;
}

static void outline_file(ProjectSources *sources, SourceEntry *file)
{
    file->is_outlined = true;
    g_autofree char *text = read_text(sources, file->path);
    g_autoptr(Source) source = source_new(file->path, slice_of(text));
    const GArray *functions = source_functions(source);
    for (unsigned i = 0; i < functions->len; i++) {
        const Function *function = &g_array_index(functions, Function, i);
        char *name = definition_name(source, function);
        const Function *outer = source_function_at(source, function->first_line - 1);
        if (file->kind == FILE_RUST && outer && outer->last_line >= function->last_line) {
            g_autofree char *outer_name = definition_name(source, outer);
            g_free(name);
            name = g_strconcat(outer_name, "::", function->name, NULL);
        }
        g_autofree char *made = made_name(source, function);
        if (made) {
            g_autofree char *written = name;
            name = g_strdup_printf("%.*s%s", (int)(last_part(written) - written), written, made);
        }
        Definition *definition = g_new(Definition, 1);
        *definition = (Definition){ file, name, function->name_line, is_static(source, function) };
        g_ptr_array_add(array_for(sources->definitions, last_part(name), definition_free),
                        definition);
    }
}

static void outline_holders(ProjectSources *sources, const char *word)
{
    const GPtrArray *holders = g_hash_table_lookup(sources->holders, word);
    for (unsigned i = 0; holders && i < holders->len; i++) {
        SourceEntry *file = holders->pdata[i];
        if (!file->is_outlined)
            outline_file(sources, file);
    }
    g_hash_table_remove(sources->holders, word);
}

/* Those with the unqualified @name, or NULL. */
static const GPtrArray *definitions_of(ProjectSources *sources, const char *name)
{
    if (!sources->entries)
        list_folder(sources, "", NULL);

    const char *start = name + (*name == '~');
    g_autofree char *word = g_strndup(start, word_length(start));
    outline_holders(sources, word);
    if (g_str_has_prefix(name, "operator"))
        outline_holders(sources, "operator");
    if (g_str_has_suffix(name, "_fn"))
        outline_holders(sources, "START_TEST");
    for (size_t i = 0; g_str_equal(name, "TestBody") && googletest[i]; i++)
        outline_holders(sources, googletest[i]);
    return g_hash_table_lookup(sources->definitions, name);
}

/* Choosing among definitions. Each gets a rank: the higher the likelier, and 0 if it cannot be. */

/* What @name has in front of @written, with its colons; NULL if it does not end so. */
static char *outer_scopes(const char *name, const char *written)
{
    if (!g_str_has_suffix(name, written))
        return NULL;
    g_autofree char *outer = g_strndup(name, strlen(name) - strlen(written));
    return !*outer || g_str_has_suffix(outer, "::") ? g_steal_pointer(&outer) : NULL;
}

static char *stem_of(const char *path)
{
    char *name = g_path_get_basename(path);
    name[strcspn(name, ".")] = '\0';
    return g_strdelimit(name, "-", '_');
}

static unsigned rank_in_rust(const Definition *definition, const char *outer)
{
    g_autofree char *crate = g_strndup(outer, strcspn(outer, ":"));
    g_autofree char *declared = g_strdup_printf("name = \"%s\"", crate);
    g_autofree char *module = stem_of(definition->file->path);
    const char *manifest = definition->file->manifest;
    if (!g_str_equal(module, crate) && !(manifest && strstr(manifest, declared)))
        return 0;

    if (g_str_equal(module, "mod")) {
        g_autofree char *folder = g_path_get_dirname(definition->file->path);
        g_free(module);
        module = stem_of(folder);
    }
    bool is_top = g_str_equal(module, "lib") || g_str_equal(module, "main");
    g_autofree char *ending = g_strconcat(is_top ? crate : module, "::", NULL);
    g_autofree char *before = outer_scopes(outer, ending);

    /* A method may be written far from its type. */
    return before ? 2 : strstr(definition->name, "::") != NULL;
}

static unsigned rank_in_c(const Definition *definition, const char *outer,
                          const SoughtFunction *sought)
{
    /* "using namespace" or a macro may hide a class's namespaces, but that class is not std's. */
    bool is_member = last_part(definition->name) != definition->name;
    if (*outer && (!is_member || g_str_has_prefix(outer, "std::") || *outer == '_'))
        return 0;

    const SourceEntry *file = definition->file;
    unsigned rank = *outer ? 1 : 3;
    if (sought->unit && kind_of(sought->unit) != FILE_OTHER) {
        g_autofree char *unit = g_path_get_basename(sought->unit);
        g_autofree char *own = g_path_get_basename(file->path);
        if (g_str_equal(unit, own))
            return rank + 4;
        return file->kind == FILE_HEADER ? rank : 0;
    }
    if (!sought->unit && definition->is_static && !is_member)
        return 0;
    if (file->kind == FILE_C && g_str_has_prefix(sought->symbol, "_Z"))
        return 0;

    g_autofree char *program = sought->program ? stem_of(sought->program) : NULL;
    g_autofree char *stem = stem_of(file->path);
    g_autofree char *unit = g_strconcat("/", path_name(file->path), "/", NULL);
    bool is_linked = sought->units && strstr(sought->units, unit);
    return rank + (is_linked ? 4 : 0) + (g_strcmp0(program, stem) == 0);
}

static uint32_t line_of_overload(ProjectSources *sources, const SourceEntry *file,
                                 const FunctionName *name)
{
    g_autofree char *whole = g_strconcat(name->bare, name->parameters, NULL);
    return definition_find(open_file(sources, file->path)->source, whole);
}

const char *project_sources_find(ProjectSources *sources, const SoughtFunction *sought, int *line)
{
    /* A lambda or a closure is where its function is. */
    g_autoptr(GString) name = g_string_new(sought->name->bare);
    const char *lambda = strstr(name->str, "::{");
    g_string_truncate(name, lambda ? (size_t)(lambda - name->str) : name->len);
    g_string_replace(name, " ", "", 0);

    bool is_rust = function_name_mangling(sought->symbol) == MANGLING_RUST;
    const GPtrArray *definitions = definitions_of(sources, last_part(name->str));
    const Definition *best = NULL;
    unsigned best_rank = 0;
    bool is_ambiguous = false, is_overloaded = false;
    for (unsigned i = 0; definitions && i < definitions->len; i++) {
        const Definition *definition = definitions->pdata[i];
        g_autofree char *outer = outer_scopes(name->str, definition->name);
        if (!outer || is_rust != (definition->file->kind == FILE_RUST))
            continue;
        unsigned rank =
            is_rust ? rank_in_rust(definition, outer) : rank_in_c(definition, outer, sought);
        if (rank > best_rank) {
            best = definition;
            best_rank = rank;
            is_ambiguous = is_overloaded = false;
        } else if (best && rank == best_rank) {
            is_ambiguous |= definition->file != best->file;
            is_overloaded = true;
        }
    }
    if (!best || is_ambiguous)
        return NULL;

    /* A trait's method may have been derived, and be no kin of the only one that is written. */
    if (is_overloaded || (is_rust && *sought->name->parameters))
        *line = (int)line_of_overload(sources, best->file, sought->name);
    else
        *line = (int)best->line;
    return *line ? best->file->path : NULL;
}

bool project_sources_hides_name(ProjectSources *sources, const char *path, const char *name,
                                int line)
{
    if (kind_of(path) == FILE_OTHER || line <= 0)
        return false;
    const Source *source = open_file(sources, path)->source;
    const Function *function = source_function_at(source, (uint32_t)line);
    if (function && g_str_equal(function->name, last_part(name)))
        return false;
    return source_line_has_code(source, (uint32_t)line) && !definition_find(source, name);
}

char *project_sources_name_at(ProjectSources *sources, const char *path, int line)
{
    const Source *source = open_file(sources, path)->source;
    const Function *function = source_function_at(source, (uint32_t)line);
    return function ? definition_name(source, function) : NULL;
}

bool project_sources_is_rust_test(ProjectSources *sources, const char *path, const char *name,
                                  int line)
{
    const OpenFile *file = open_file(sources, path);
    g_assert(file->test_lines);

    /* The compiler writes the main() of a test build, and says that it starts the crate's file. */
    if (g_str_equal(last_part(name), "main") && !definition_find(file->source, "main"))
        return true;
    for (unsigned i = 0; i < file->test_lines->len; i += 2)
        if ((uint32_t)line >= g_array_index(file->test_lines, uint32_t, i) &&
            (uint32_t)line <= g_array_index(file->test_lines, uint32_t, i + 1))
            return true;
    return false;
}

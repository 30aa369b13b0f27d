#include "record/symbols.h"

#include "binary/elf_file.h"
#include "binary/project_path.h"
#include "probes/native/layout.h"
#include "record/project_sources.h"
#include "source/test_path.h"

#include <string.h>
#include <sys/stat.h>

/* A suite may have thousands of programs, each with all the debugging information of a library. */
#define MOST_OPEN_FILES 16

#define OVERLOADED (-1)

struct Symbols {
    const Journal *journal;
    const char *root;
    GHashTable *files;       /* an ElfFile, or NULL, for some modules' keys */
    GHashTable *functions;   /* a Symbol for each key and offset */
    GHashTable *described;   /* a Symbol for each symbol, path and line */
    GHashTable *paths;       /* the path in the project, or NULL, for each name of a source */
    GHashTable *test_paths;  /* a TestSign for each path in the project */
    GHashTable *first_lines; /* the line of each "path:name", or OVERLOADED */
    ProjectSources *sources; /* NULL until they are needed */
    Omissions omissions;
    bool has_test_folder; /* where tests have one, a file's name elsewhere says nothing */
};

static void function_free(void *data)
{
    Symbol *function = data;
    g_free(function->symbol);
    function_name_clear(&function->name);
    g_free(function);
}

static void file_free(void *file)
{
    if (file)
        elf_file_close(file);
}

Symbols *symbols_new(const Journal *journal, const char *root)
{
    Symbols *symbols = g_new(Symbols, 1);
    *symbols = (Symbols){
        .journal = journal,
        .root = root,
        .files = g_hash_table_new_full(NULL, NULL, NULL, file_free),
        .functions = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, function_free),
        .described = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, function_free),
        .paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .test_paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .first_lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .omissions.unhooked = g_hash_table_new(g_str_hash, g_str_equal),
    };
    return symbols;
}

void symbols_free(Symbols *symbols)
{
    g_hash_table_unref(symbols->files);
    g_hash_table_unref(symbols->functions);
    g_hash_table_unref(symbols->described);
    g_hash_table_unref(symbols->paths);
    g_hash_table_unref(symbols->test_paths);
    g_hash_table_unref(symbols->first_lines);
    g_hash_table_unref(symbols->omissions.unhooked);
    g_clear_pointer(&symbols->sources, project_sources_free);
    g_free(symbols->omissions.gone);
    g_free(symbols->omissions.stripped);
    g_free(symbols->omissions.outside);
    g_free(symbols);
}

static void keep_example(char **example, const char *text)
{
    *example = *example ? *example : g_strdup(text);
}

/* The table's own copy of @path, which is from the project's root. */
static char *keep_path(Symbols *symbols, const char *path)
{
    void *kept = NULL;
    if (!g_hash_table_lookup_extended(symbols->test_paths, path, &kept, NULL)) {
        kept = g_strdup(path);
        g_hash_table_insert(symbols->test_paths, kept, GINT_TO_POINTER(path_test_sign(path)));
    }
    return kept;
}

static char *path_of(Symbols *symbols, const char *compiled_in, const char *source)
{
    g_autofree char *key = g_strconcat(source, "\n", compiled_in, NULL);
    void *path = NULL;
    if (g_hash_table_lookup_extended(symbols->paths, key, NULL, &path))
        return path;

    path = project_path(symbols->root, compiled_in, source);
    g_hash_table_insert(symbols->paths, g_steal_pointer(&key), path);
    if (path)
        keep_path(symbols, path);
    return path;
}

static void note_unhooked(const char *compiled_in, const char *source, void *data)
{
    Symbols *symbols = data;
    char *path = path_of(symbols, compiled_in, source);
    if (path && !g_hash_table_lookup(symbols->test_paths, path))
        g_hash_table_add(symbols->omissions.unhooked, path);
}

static bool is_unchanged(const ModuleFile *module, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    g_autofree char *stamp =
        g_strdup_printf(MODULE_STAMP, (uint64_t)status.st_size, (int64_t)status.st_mtim.tv_sec,
                        (int64_t)status.st_mtim.tv_nsec);
    return g_str_equal(stamp, module->stamp);
}

static const ModuleFile *module_of(const Symbols *symbols, uint32_t key)
{
    return g_hash_table_lookup(symbols->journal->modules, GUINT_TO_POINTER(key));
}

/* Lent until the next call. */
static ElfFile *file_of(Symbols *symbols, uint32_t key)
{
    void *file = NULL;
    const ModuleFile *module = module_of(symbols, key);
    if (!module || g_hash_table_lookup_extended(symbols->files, GUINT_TO_POINTER(key), NULL, &file))
        return file;
    if (g_hash_table_size(symbols->files) >= MOST_OPEN_FILES)
        g_hash_table_remove_all(symbols->files);

    g_autofree char *copy =
        g_strdup_printf("%s/" MODULE_PREFIX "%08" PRIx32, symbols->journal->folder, key);
    g_autofree char *path = workspace_reach(symbols->journal->workspace, module->path);
    file = elf_file_open(is_unchanged(module, path) ? path : copy);
    g_hash_table_insert(symbols->files, GUINT_TO_POINTER(key), file);
    if (file)
        elf_file_each_unhooked(file, note_unhooked, symbols);
    else
        keep_example(&symbols->omissions.gone, module->path);
    return file;
}

/*
 * A program that is not position-independent has an address of its own for a library's function
 * whose address it takes, and the library then reports that one.
 */
static ElfFunction find_definition(Symbols *symbols, const char *imported)
{
    g_autofree char *symbol = g_strdup(imported);
    GHashTableIter modules;
    g_hash_table_iter_init(&modules, symbols->journal->modules);
    for (void *key; g_hash_table_iter_next(&modules, &key, NULL);) {
        ElfFile *file = file_of(symbols, GPOINTER_TO_UINT(key));
        uint32_t address = file ? elf_file_export(file, symbol) : 0;
        if (address)
            return elf_file_function(file, address);
    }
    return (ElfFunction){ .is_imported = true };
}

static TestSign sign_of(const Symbols *symbols, const char *path)
{
    return (TestSign)GPOINTER_TO_INT(g_hash_table_lookup(symbols->test_paths, path));
}

static ProjectSources *sources_of(Symbols *symbols)
{
    if (!symbols->sources) {
        g_autofree char *root =
            workspace_reach(symbols->journal ? symbols->journal->workspace : NULL, symbols->root);
        symbols->sources = project_sources_new(root);
    }
    return symbols->sources;
}

static bool is_rust(const Symbol *function)
{
    return function->path && g_str_has_suffix(function->path, ".rs");
}

static bool is_doctest(const Symbol *function)
{
    return strstr(function->name.bare, "DOCTEST_ANON_") != NULL;
}

static void note_function(Symbols *symbols, Symbol *function)
{
    if (is_rust(function))
        function->is_test = project_sources_is_rust_test(sources_of(symbols), function->path,
                                                         function->name.bare, function->line);
    TestSign sign = sign_of(symbols, function->path);
    if (!function->is_test && (sign == TEST_SIGN_NONE || sign == TEST_SIGN_NAME))
        function->needs_line = project_sources_hides_name(sources_of(symbols), function->path,
                                                          function->name.bare, function->line);
    symbols->has_test_folder |= sign == TEST_SIGN_FOLDER;
    if (sign == TEST_SIGN_NAME && g_str_equal(function->symbol, "main"))
        symbols_mark_as_test(symbols, function);
    char *key = g_strconcat(function->path, ":", function->name.bare, NULL);
    int known = GPOINTER_TO_INT(g_hash_table_lookup(symbols->first_lines, key));
    int line = known && known != function->line ? OVERLOADED : function->line;
    g_hash_table_insert(symbols->first_lines, key, GINT_TO_POINTER(line));
}

static Symbol *look_up(Symbols *symbols, uint32_t key, uint32_t offset)
{
    ElfFile *file = file_of(symbols, key);
    ElfFunction found = file ? elf_file_function(file, offset) : (ElfFunction){ 0 };
    if (found.is_imported)
        found = find_definition(symbols, found.symbol);

    Symbol *function = g_new0(Symbol, 1);
    function->symbol = g_strdup(found.symbol ? found.symbol : "");
    function->name = function_name_of(function->symbol);
    function->line = found.line;
    if (found.symbol && found.file)
        function->path = path_of(symbols, found.compiled_in, found.file);

    if (function->path)
        note_function(symbols, function);
    else if (found.file && !strstr(found.file, "/usr/"))
        keep_example(&symbols->omissions.outside, found.file);
    else if (file && !found.file && !found.is_imported)
        keep_example(&symbols->omissions.stripped, module_of(symbols, key)->path);
    return function;
}

const Symbol *symbols_function(Symbols *symbols, uint32_t module, uint32_t offset)
{
    uint64_t key = (uint64_t)module << 32 | offset;
    Symbol *function = g_hash_table_lookup(symbols->functions, &key);
    if (!function) {
        function = look_up(symbols, module, offset);
        g_hash_table_insert(symbols->functions, g_memdup2(&key, sizeof key), function);
    }
    return function;
}

/*
 * Where a function is inlined, Go copies its closures and names the copies after the caller, which
 * may be a test. So closures are named after the function in whose text they stand: "Walk.func".
 */
static FunctionName go_name_of(Symbols *symbols, const Function *function)
{
    FunctionName name = function_name_of_go(function->symbol);
    const char *closure = strstr(name.bare, ".func");
    if (!closure || !g_ascii_isdigit(closure[strlen(".func")]))
        return name;

    g_autofree char *holder =
        project_sources_name_at(sources_of(symbols), function->path, function->line);
    if (holder) {
        GString *bare = g_string_append(g_string_new(holder), ".func");
        g_string_replace(bare, "::", ".", 0);
        g_free(name.bare);
        name.bare = g_string_free(bare, false);
    }
    return name;
}

static FunctionName name_of(Symbols *symbols, const Function *function)
{
    if (function->path && g_str_has_suffix(function->path, ".go"))
        return go_name_of(symbols, function);
    return function_name_described(function->symbol, function->name);
}

const Symbol *symbols_described_in(Symbols *symbols, const Function *function, const char *program)
{
    Symbol found = { .name = name_of(symbols, function),
                     .path = function->path,
                     .line = function->line };
    if (!function->path && function->is_wanted) {
        SoughtFunction sought = { function->symbol, &found.name, function->source, program,
                                  function->units };
        found.path = project_sources_find(sources_of(symbols), &sought, &found.line);
        symbols->omissions.has_undescribed |= found.path != NULL;
    }

    const char *file = found.path ? found.path : function->source;
    g_autofree char *key = g_strdup_printf("%s\n%s\n%s\n%d", function->symbol, found.name.bare,
                                           file ? file : "", found.line);
    Symbol *symbol = g_hash_table_lookup(symbols->described, key);
    if (symbol) {
        function_name_clear(&found.name);
        return symbol;
    }

    symbol = g_memdup2(&found, sizeof found);
    symbol->symbol = g_strdup(function->symbol);
    if (found.path) {
        symbol->path = keep_path(symbols, found.path);
        note_function(symbols, symbol);
    }
    g_hash_table_insert(symbols->described, g_steal_pointer(&key), symbol);
    return symbol;
}

const Symbol *symbols_described(Symbols *symbols, const Function *function)
{
    return symbols_described_in(symbols, function, NULL);
}

void symbols_mark_function_as_test(const Symbol *function)
{
    ((Symbol *)function)->is_test = true; /* the table owns it */
}

void symbols_mark_as_test(Symbols *symbols, const Symbol *function)
{
    if (is_rust(function))
        symbols_mark_function_as_test(function);
    else if (function->path && !is_doctest(function))
        g_hash_table_insert(symbols->test_paths, g_strdup(function->path),
                            GINT_TO_POINTER(TEST_SIGN_FRAMEWORK));
}

/* A harness of one file may have any name, as t.c has. */
static bool is_test_beside_main(const Symbols *symbols, const Symbol *function)
{
    if (!function->path || !g_str_has_prefix(function->name.bare, "test_"))
        return false;
    g_autofree char *key = g_strconcat(function->path, ":main", NULL);
    return !symbols->has_test_folder && g_hash_table_contains(symbols->first_lines, key);
}

bool symbols_is_test(const Symbols *symbols, const Symbol *function)
{
    if (function->is_test || is_doctest(function) || is_test_beside_main(symbols, function))
        return true;
    TestSign sign = function->path ? sign_of(symbols, function->path) : TEST_SIGN_NONE;
    return sign == TEST_SIGN_NAME ? !symbols->has_test_folder : sign != TEST_SIGN_NONE;
}

char *symbols_doubtful_test(const Symbols *symbols)
{
    g_autoptr(GList) paths =
        g_list_sort(g_hash_table_get_keys(symbols->test_paths), (GCompareFunc)strcmp);
    for (const GList *path = paths; path && !symbols->has_test_folder; path = path->next)
        if (sign_of(symbols, path->data) == TEST_SIGN_NAME)
            return g_strdup(path->data);
    return NULL;
}

/* What a compiler makes up to construct the static objects of a file or a module. */
static bool is_initialiser(const Symbol *function)
{
    const char *name = function->name.bare;
    return g_str_has_prefix(name, "_GLOBAL__") || g_str_has_prefix(name, "__cxx_global_") ||
           g_str_has_prefix(name, "__static_initialization") ||
           g_str_has_prefix(function->symbol, "_ZGI");
}

/* What a build script wrote has no history, and the name of its folder changes with each build. */
static bool is_cargo_output(const char *path)
{
    return g_pattern_match_simple("target/*/build/*/out/*", path) ||
           g_pattern_match_simple("*/target/*/build/*/out/*", path);
}

char *symbols_frame(const Symbols *symbols, const Symbol *function)
{
    if (!function->path || symbols_is_test(symbols, function) || is_initialiser(function) ||
        is_cargo_output(function->path))
        return NULL;

    /* A frame is split at its first colon. */
    g_autofree char *path = g_strdelimit(g_strdup(function->path), ":", '_');
    if (function->needs_line)
        return g_strdup_printf("%s:%s(line %d)", path, function->name.bare, function->line);
    g_autofree char *key = g_strconcat(function->path, ":", function->name.bare, NULL);
    bool is_overloaded =
        GPOINTER_TO_INT(g_hash_table_lookup(symbols->first_lines, key)) == OVERLOADED;
    return g_strconcat(path, ":", function->name.bare,
                       is_overloaded ? function->name.parameters : "", NULL);
}

const Omissions *symbols_omissions(const Symbols *symbols)
{
    return &symbols->omissions;
}

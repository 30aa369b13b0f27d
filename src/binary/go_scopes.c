#include "binary/go_scopes.h"

#include "binary/go_sources.h"

/* Inlined in one function. It bounds the memory that a damaged file can ask for. */
#define MOST_CALLS (1 << 16)

typedef struct {
    Scope scope;    /* first, so that one is the other. Its function is NULL if it has no code */
    uint64_t own;   /* its first instruction, not counting those of calls inlined in it */
    uint64_t first; /* counting them */
} Copy;

typedef struct {
    uint64_t start;
    int32_t copy;
} Piece;

/* The code of one function of the table. */
typedef struct {
    GArray *copies; /* of Copy: the function itself, and then each inlined call after its caller */
    GArray *pieces; /* by address */
} Body;

struct GoScopes {
    const GoTable *table;
    GoSources *sources;
    GHashTable *bodies;    /* by number, once read */
    GHashTable *functions; /* by name and file */
    GStringChunk *texts;
};

static void body_free(void *data)
{
    Body *body = data;
    g_array_unref(body->copies);
    g_array_unref(body->pieces);
    g_free(body);
}

static const char *file_at(const GoTable *table, const GoFunction *function, uint64_t address)
{
    return go_table_file(table, function, go_table_value(table, function, GO_FILE, address));
}

static const char *find_runtime_file(const GoTable *table)
{
    for (unsigned i = 0; i < go_table_count(table); i++) {
        GoFunction function = go_table_function(table, i);
        if (strcmp(function.named.name, "runtime.main") == 0)
            return file_at(table, &function, function.span.start);
    }
    return NULL;
}

GoScopes *go_scopes_new(const GoTable *table, const char *root)
{
    GoScopes *scopes = g_new0(GoScopes, 1);
    scopes->table = table;
    scopes->sources = go_sources_new(root, find_runtime_file(table));
    scopes->bodies = g_hash_table_new_full(NULL, NULL, NULL, body_free);
    scopes->functions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    scopes->texts = g_string_chunk_new(4096);
    return scopes;
}

void go_scopes_free(GoScopes *scopes)
{
    go_sources_free(scopes->sources);
    g_hash_table_unref(scopes->bodies);
    g_hash_table_unref(scopes->functions);
    g_string_chunk_free(scopes->texts);
    g_free(scopes);
}

/* The instances of a generic function are one, which a stack trace calls "pkg.Map[...]". */
static char *without_type_arguments(const char *name)
{
    const char *open = strchr(name, '['), *close = strrchr(name, ']');
    if (!open || !close || close < open)
        return g_strdup(name);
    return g_strdup_printf("%.*s[...%s", (int)(open - name), name, close);
}

/* @address is that of an instruction of its own, in @holder. */
static Function *describe(GoScopes *scopes, GoName named, const GoFunction *holder,
                          uint64_t address)
{
    const char *file = file_at(scopes->table, holder, address);
    g_autofree char *name = without_type_arguments(named.name);
    g_autofree char *key = g_strconcat(named.is_wrapper ? "\n" : "", name, "\n", file, NULL);
    Function *function = g_hash_table_lookup(scopes->functions, key);
    if (!function) {
        function = g_new0(Function, 1);
        function->symbol = g_string_chunk_insert(scopes->texts, name);
        function->path = go_sources_path(scopes->sources, file);
        function->source = function->path ? NULL : file;
        function->is_wanted = function->path && !named.is_wrapper;
        g_hash_table_insert(scopes->functions, g_steal_pointer(&key), function);
    }

    /* Before Go 1.20, the earliest line with which a copy begins has to do. */
    int line = named.line ? named.line : go_table_value(scopes->table, holder, GO_LINE, address);
    if (line > 0 && (!function->line || line < function->line))
        function->line = line;
    return function;
}

static Copy *copy_at(const Body *body, uint64_t address)
{
    const Piece *piece = LAST_UP_TO(body->pieces, Piece, start, address);
    return &g_array_index(body->copies, Copy, piece ? piece->copy : 0);
}

static void read_pieces(Body *body, const GoTable *table, const GoFunction *function)
{
    g_array_set_size(body->copies, 1);
    for (GoRun run = go_table_runs(table, function, GO_INLINED_CALL);
         go_run_next(&run) && run.value >= -1 && run.value < MOST_CALLS;) {
        Piece piece = { run.span.start, run.value + 1 };
        g_array_append_val(body->pieces, piece);
        g_array_set_size(body->copies, MAX(body->copies->len, (unsigned)piece.copy + 1));
        Copy *copy = &g_array_index(body->copies, Copy, piece.copy);
        if (!copy->own)
            copy->own = copy->first = piece.start;
    }
}

static Body *read_body(GoScopes *scopes, const GoFunction *function)
{
    Body *body = g_new(Body, 1);
    body->copies = g_array_new(false, true, sizeof(Copy));
    body->pieces = g_array_new(false, false, sizeof(Piece));
    read_pieces(body, scopes->table, function);

    Copy *copies = &g_array_index(body->copies, Copy, 0);
    uint64_t own = copies->own ? copies->own : function->span.start;
    copies->scope.function = describe(scopes, function->named, function, own);
    for (int32_t i = 1; i < (int32_t)body->copies->len; i++) {
        GoName named;
        uint64_t call;
        if (!copies[i].own || !go_table_inlined_call(scopes->table, function, i - 1, &named, &call))
            continue;
        Copy *outer = copy_at(body, call);
        if (!outer->scope.function)
            outer = copies;
        copies[i].scope =
            (Scope){ describe(scopes, named, function, copies[i].own), &outer->scope };
        for (; outer; outer = (Copy *)outer->scope.outer)
            outer->first = MIN(outer->first, copies[i].own);
    }
    copies->first = go_table_start(scopes->table, function);
    return body;
}

static const Body *body_of(GoScopes *scopes, unsigned number)
{
    Body *body = g_hash_table_lookup(scopes->bodies, GUINT_TO_POINTER(number));
    if (!body) {
        GoFunction function = go_table_function(scopes->table, number);
        body = read_body(scopes, &function);
        g_hash_table_insert(scopes->bodies, GUINT_TO_POINTER(number), body);
    }
    return body;
}

const Scope *go_scopes_at(GoScopes *scopes, uint64_t address)
{
    unsigned number;
    if (!go_table_find(scopes->table, address, &number))
        return NULL;
    const Body *body = body_of(scopes, number);
    const Copy *copy = copy_at(body, address);
    return copy->scope.function ? &copy->scope : &g_array_index(body->copies, Copy, 0).scope;
}

/* The project's code may also be inlined in a wrapper, or in a library's generic function. */
static bool has_project_code(GoScopes *scopes, unsigned number)
{
    GoFunction function = go_table_function(scopes->table, number);
    for (GoRun run = go_table_runs(scopes->table, &function, GO_FILE); go_run_next(&run);)
        if (go_sources_path(scopes->sources, go_table_file(scopes->table, &function, run.value)))
            return true;
    return false;
}

bool go_scopes_have_project(GoScopes *scopes)
{
    for (unsigned i = go_table_count(scopes->table); i-- > 0;)
        if (has_project_code(scopes, i))
            return true;
    return false;
}

/* Copies that begin at one address lie within each other, and the innermost comes last. */
static void add_body_sites(const Body *body, GArray *sites)
{
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (unsigned i = body->copies->len; i-- > 0;) {
        const Copy *copy = &g_array_index(body->copies, Copy, i);
        if (copy->scope.function && copy->scope.function->is_wanted &&
            g_hash_table_add(taken, GSIZE_TO_POINTER(copy->first)))
            g_array_append_val(sites, ((Site){ copy->first, &copy->scope }));
    }
}

void go_scopes_add_sites(GoScopes *scopes, GArray *sites)
{
    for (unsigned i = 0; i < go_table_count(scopes->table); i++)
        if (has_project_code(scopes, i))
            add_body_sites(body_of(scopes, i), sites);
}

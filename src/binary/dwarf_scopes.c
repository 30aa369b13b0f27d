#include "binary/dwarf_scopes.h"

#include "base/slice.h"
#include "binary/dwarf_name.h"
#include "binary/project_path.h"
#include "binary/span.h"
#include "binary/symbol_name.h"

#include <dwarf.h>
#include <unistd.h>

/* Within one another. It bounds the recursion over a damaged file. */
#define MOST_SCOPES 500

/* A linker moves the code that it discards to 0 or 1. */
#define DISCARDED 1

typedef struct Unit Unit;

typedef struct Copy {
    Scope scope; /* first, so that one is the other. Its function is NULL until asked for */
    Unit *unit;
    Dwarf_Die entry;
    uint64_t start; /* where it is entered */
    uint64_t first; /* its first instruction. gcc's start is often before that, in no copy's code */
    int depth;
} Copy;

/* A run of a copy's instructions. */
typedef struct {
    Span span;
    Copy *copy;
    int around; /* the nearest earlier piece that reaches past its start, or -1 */
} Piece;

/* A namespace, type or function, by where in memory its entry and those within it lie. */
typedef struct {
    Span span;
    Dwarf_Die entry;
    int parent; /* or -1 */
} Container;

typedef struct {
    const char *path; /* from the root, or NULL */
    const char *name; /* as the compiler gave it, or NULL */
} Source;

typedef enum {
    UNIT_UNJUDGED,
    UNIT_FOREIGN,
    UNIT_PROJECT, /* it may hold the project's code */
} UnitKind;

struct Unit {
    Dwarf_Die entry;
    const char *compiled_in;
    UnitKind kind;
    GPtrArray *copies;   /* outer before inner. This and the rest are NULL until it is walked */
    GArray *pieces;      /* by address, outer before inner */
    GArray *containers;  /* in the order of the file */
    GArray *definitions; /* of Dwarf_Die: functions that are given no code */
    GHashTable *sources; /* by libdw's pointer to the name */
};

typedef struct {
    Span span;
    Unit *unit;
} UnitSpan;

struct DwarfScopes {
    ElfSymbols *symbols;
    const char *root;
    GPtrArray *units;        /* those of the file itself */
    GHashTable *unit_of;     /* any unit, by its Dwarf_CU */
    GArray *spans;           /* of UnitSpan, by address */
    GHashTable *unit_names;  /* the last names of the units' sources */
    GHashTable *paths;       /* project_path() of each whole name, or NULL */
    GHashTable *functions;   /* by name and place */
    GHashTable *by_origin;   /* the same, by the entry that their copies refer to */
    GHashTable *undescribed; /* a Scope for each ElfSymbol that a unit covers and leaves out */
    GStringChunk *texts;
};

static const char *text_of(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(entry, name, &attribute));
}

static int number_of(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr_integrate(entry, name, &attribute), &number);
    return (int)MIN(number, INT_MAX);
}

static const char *keep(DwarfScopes *scopes, char *text)
{
    const char *kept = text ? g_string_chunk_insert_const(scopes->texts, text) : NULL;
    g_free(text);
    return kept;
}

/* Units */

static void unit_free(void *data)
{
    Unit *unit = data;
    if (unit->copies) {
        g_ptr_array_unref(unit->copies);
        g_array_unref(unit->pieces);
        g_array_unref(unit->containers);
        g_array_unref(unit->definitions);
    }
    g_hash_table_unref(unit->sources);
    g_free(unit);
}

static Unit *unit_for(DwarfScopes *scopes, Dwarf_CU *key)
{
    Unit *unit = g_hash_table_lookup(scopes->unit_of, key);
    if (!unit) {
        unit = g_new0(Unit, 1);
        dwarf_cu_die(key, &unit->entry, NULL, NULL, NULL, NULL, NULL, NULL);
        unit->compiled_in = text_of(&unit->entry, DW_AT_comp_dir);
        unit->sources = g_hash_table_new_full(NULL, NULL, NULL, g_free);
        g_hash_table_insert(scopes->unit_of, key, unit);
    }
    return unit;
}

/* The entry whose lines and addresses are @unit's: with -gsplit-dwarf, that of its skeleton. */
static Dwarf_Die skeleton_of(Unit *unit)
{
    uint8_t type = 0;
    Dwarf_Die skeleton = { 0 };
    dwarf_cu_info(unit->entry.cu, NULL, &type, NULL, &skeleton, NULL, NULL, NULL);
    return type == DW_UT_split_compile && skeleton.addr ? skeleton : unit->entry;
}

static int by_span_start(const void *left, const void *right)
{
    return COMPARE(((const Span *)left)->start, ((const Span *)right)->start);
}

static void list_units(DwarfScopes *scopes, Dwarf *dwarf)
{
    uint8_t type;
    Dwarf_Die entry, split;
    for (Dwarf_CU *key = NULL;
         dwarf_get_units(dwarf, key, &key, NULL, &type, &entry, &split) == 0;) {
        if ((type != DW_UT_compile && type != DW_UT_skeleton) ||
            dwarf_srclang(&entry) == DW_LANG_Go)
            continue;
        UnitSpan found = { .unit = unit_for(scopes, split.addr ? split.cu : key) };
        g_ptr_array_add(scopes->units, found.unit);
        const char *name = text_of(&found.unit->entry, DW_AT_name);
        if (name)
            g_hash_table_add(scopes->unit_names, g_path_get_basename(name));

        Dwarf_Addr base;
        for (ptrdiff_t at = 0;
             (at = dwarf_ranges(&entry, at, &base, &found.span.start, &found.span.end)) > 0;)
            if (found.span.start > DISCARDED && found.span.start < found.span.end)
                g_array_append_val(scopes->spans, found);
    }
    g_array_sort(scopes->spans, by_span_start);
}

DwarfScopes *dwarf_scopes_new(Dwarf *dwarf, ElfSymbols *symbols, const char *root)
{
    DwarfScopes *scopes = g_new0(DwarfScopes, 1);
    scopes->symbols = symbols;
    scopes->root = root;
    scopes->units = g_ptr_array_new();
    scopes->unit_of = g_hash_table_new_full(NULL, NULL, NULL, unit_free);
    scopes->spans = g_array_new(false, false, sizeof(UnitSpan));
    scopes->unit_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    scopes->paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    scopes->functions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    scopes->by_origin = g_hash_table_new(NULL, NULL);
    scopes->undescribed = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    scopes->texts = g_string_chunk_new(4096);
    if (dwarf)
        list_units(scopes, dwarf);
    return scopes;
}

void dwarf_scopes_free(DwarfScopes *scopes)
{
    g_ptr_array_unref(scopes->units);
    g_hash_table_unref(scopes->unit_of);
    g_array_unref(scopes->spans);
    g_hash_table_unref(scopes->unit_names);
    g_hash_table_unref(scopes->paths);
    g_hash_table_unref(scopes->functions);
    g_hash_table_unref(scopes->by_origin);
    g_hash_table_unref(scopes->undescribed);
    g_string_chunk_free(scopes->texts);
    g_free(scopes);
}

bool dwarf_scopes_are_empty(const DwarfScopes *scopes)
{
    return scopes->spans->len == 0;
}

bool dwarf_scopes_have_source(const DwarfScopes *scopes, const char *name)
{
    return g_hash_table_contains(scopes->unit_names, name);
}

static Unit *unit_at(const DwarfScopes *scopes, uint64_t address)
{
    const UnitSpan *found = LAST_UP_TO(scopes->spans, UnitSpan, span.start, address);
    return found && span_holds(found->span, address) ? found->unit : NULL;
}

bool dwarf_scopes_cover(const DwarfScopes *scopes, uint64_t address)
{
    return unit_at(scopes, address) != NULL;
}

/* Sources */

static char *whole_name(const Unit *unit, const char *name)
{
    if (g_path_is_absolute(name) || !unit->compiled_in)
        return g_strdup(name);
    return g_build_filename(unit->compiled_in, name, NULL);
}

static const char *path_of(DwarfScopes *scopes, const Unit *unit, const char *name)
{
    /* Such as "<built-in>", which is no file in the folder of the build. */
    if (g_str_has_suffix(name, ">"))
        return NULL;

    g_autofree char *whole = whole_name(unit, name);
    void *path;
    if (!g_hash_table_lookup_extended(scopes->paths, whole, NULL, &path)) {
        path = project_path(scopes->root, NULL, whole);
        if (path && project_is_dependency(scopes->root, path))
            g_clear_pointer(&path, g_free);
        g_hash_table_insert(scopes->paths, g_steal_pointer(&whole), path);
    }
    return path;
}

static Source source_named(DwarfScopes *scopes, Unit *unit, const char *name)
{
    if (!name)
        return (Source){ 0 };
    Source *source = g_hash_table_lookup(unit->sources, name);
    if (!source) {
        source = g_new(Source, 1);
        *source = (Source){ path_of(scopes, unit, name), name };
        g_hash_table_insert(unit->sources, (void *)name, source);
    }
    return *source;
}

/* dwarf_decl_file() takes file 0 for none, which in DWARF 5 it is not. */
static Source source_of(DwarfScopes *scopes, Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word index;
    if (dwarf_formudata(dwarf_attr_integrate(entry, name, &attribute), &index) != 0)
        return (Source){ 0 };

    Unit *unit = unit_for(scopes, attribute.cu);
    Dwarf_Die skeleton = skeleton_of(unit);
    Dwarf_Half version = 0;
    Dwarf_Files *files;
    dwarf_cu_info(attribute.cu, &version, NULL, NULL, NULL, NULL, NULL, NULL);
    if ((!index && version < 5) || dwarf_getsrcfiles(&skeleton, &files, NULL) != 0)
        return (Source){ 0 };
    return source_named(scopes, unit, dwarf_filesrc(files, index, NULL, NULL));
}

static Source source_at(DwarfScopes *scopes, Unit *unit, uint64_t address, int *line)
{
    Dwarf_Die skeleton = skeleton_of(unit);
    Dwarf_Line *row = dwarf_getsrc_die(&skeleton, address);
    if (!row)
        return (Source){ 0 };
    dwarf_lineno(row, line);
    return source_named(scopes, unit, dwarf_linesrc(row, NULL, NULL));
}

static bool lists_project_file(DwarfScopes *scopes, Unit *unit)
{
    Dwarf_Die skeleton = skeleton_of(unit);
    Dwarf_Files *files;
    size_t count;
    if (dwarf_getsrcfiles(&skeleton, &files, &count) != 0)
        return false;
    for (size_t i = 0; i < count; i++) {
        const char *name = dwarf_filesrc(files, i, NULL, NULL);
        if (name && strcmp(name, "???") != 0 && source_named(scopes, unit, name).path)
            return true;
    }
    return false;
}

/*
 * A unit's list of files is slow to get, so most are judged by their names. One that was made on
 * this machine, as by link-time optimisation or for a unity build, may include the project's files.
 */
static bool judge_unit(DwarfScopes *scopes, Unit *unit)
{
    const char *name = text_of(&unit->entry, DW_AT_name);
    if (!name || g_str_has_suffix(name, ">"))
        return lists_project_file(scopes, unit);

    /* rustc appends "/@/" and the name of a part of the crate. */
    const char *part = strstr(name, "/@/");
    g_autofree char *file = part ? g_strndup(name, (size_t)(part - name)) : g_strdup(name);
    if (path_of(scopes, unit, file))
        return true;
    g_autofree char *whole = whole_name(unit, file);
    return !part && access(whole, F_OK) == 0 && lists_project_file(scopes, unit);
}

static bool is_project_unit(DwarfScopes *scopes, Unit *unit)
{
    if (unit->kind == UNIT_UNJUDGED)
        unit->kind = judge_unit(scopes, unit) ? UNIT_PROJECT : UNIT_FOREIGN;
    return unit->kind == UNIT_PROJECT;
}

bool dwarf_scopes_have_project(DwarfScopes *scopes)
{
    for (unsigned i = 0; i < scopes->units->len; i++)
        if (is_project_unit(scopes, scopes->units->pdata[i]))
            return true;
    return false;
}

/* Walking a unit */

static Copy *outer_of(const Copy *copy)
{
    return (Copy *)copy->scope.outer;
}

/* gcc gives the entry as an address, and DWARF 5 allows a distance from the start. */
static uint64_t start_of(Dwarf_Die *entry, uint64_t listed_first)
{
    Dwarf_Attribute attribute;
    Dwarf_Addr address;
    Dwarf_Word distance;
    if (!dwarf_attr(entry, DW_AT_entry_pc, &attribute))
        return listed_first;
    if (dwarf_formaddr(&attribute, &address) == 0)
        return address;
    return dwarf_formudata(&attribute, &distance) == 0 ? listed_first + distance : listed_first;
}

/* NULL if @entry has no code. The first of a function's ranges is not its cold part. */
static Copy *add_copy(Unit *unit, Dwarf_Die *entry, Copy *outer)
{
    Copy *copy = NULL;
    Piece piece;
    Dwarf_Addr base;
    for (ptrdiff_t at = 0;
         (at = dwarf_ranges(entry, at, &base, &piece.span.start, &piece.span.end)) > 0;) {
        if (piece.span.start <= DISCARDED)
            return copy;
        if (!copy) {
            copy = g_new(Copy, 1);
            *copy = (Copy){ { NULL, (Scope *)outer }, unit, *entry };
            copy->start = start_of(entry, piece.span.start);
            copy->depth = outer ? outer->depth + 1 : 0;
            g_ptr_array_add(unit->copies, copy);
        }
        if (piece.span.start >= piece.span.end)
            continue;
        if (span_holds(piece.span, copy->start))
            copy->first = copy->start;
        else if (!copy->first || (copy->first < copy->start && piece.span.start > copy->start))
            copy->first = piece.span.start;
        piece.copy = copy;
        g_array_append_val(unit->pieces, piece);
    }
    return copy;
}

typedef struct {
    Unit *unit;
    int container;
    Copy *copy;
    int depth;
} Position;

static uint64_t walk_children(Dwarf_Die *parent, Position position);

/* These return where in memory the last entry that they looked at lies. */
static uint64_t walk_container(Dwarf_Die *entry, Position position)
{
    GArray *containers = position.unit->containers;
    Container container = { { (uintptr_t)entry->addr }, *entry, position.container };
    position.container = (int)containers->len;
    g_array_append_val(containers, container);
    uint64_t last = walk_children(entry, position);
    g_array_index(containers, Container, position.container).span.end = last + 1;
    return last;
}

static uint64_t walk_entry(Dwarf_Die *entry, Position position)
{
    switch (dwarf_tag(entry)) {
    case DW_TAG_subprogram:
        if (dwarf_hasattr(entry, DW_AT_declaration))
            break;
        position.copy = add_copy(position.unit, entry, NULL);
        if (!position.copy)
            g_array_append_vals(position.unit->definitions, entry, 1);
        return walk_container(entry, position);
    case DW_TAG_inlined_subroutine:
        if (!position.copy)
            break;
        Copy *copy = add_copy(position.unit, entry, position.copy);
        position.copy = copy ? copy : position.copy;
        return walk_children(entry, position);
    case DW_TAG_namespace:
    case DW_TAG_module:
    case DW_TAG_class_type:
    case DW_TAG_structure_type:
    case DW_TAG_union_type:
    case DW_TAG_enumeration_type:
        if (dwarf_haschildren(entry) > 0)
            return walk_container(entry, position);
        break;
    case DW_TAG_lexical_block:
    case DW_TAG_try_block:
    case DW_TAG_catch_block:
        return walk_children(entry, position);
    default:
        break;
    }
    return (uintptr_t)entry->addr;
}

static uint64_t walk_children(Dwarf_Die *parent, Position position)
{
    uint64_t last = (uintptr_t)parent->addr;
    Dwarf_Die child;
    if (++position.depth > MOST_SCOPES || dwarf_child(parent, &child) != 0)
        return last;
    do
        last = walk_entry(&child, position);
    while (dwarf_siblingof(&child, &child) == 0 && (uintptr_t)child.addr > last);
    return last;
}

static int by_start_and_depth(const void *left, const void *right)
{
    const Piece *a = left, *b = right;
    if (a->span.start != b->span.start)
        return COMPARE(a->span.start, b->span.start);
    return COMPARE(a->copy->depth, b->copy->depth);
}

static void walk_unit(Unit *unit)
{
    if (unit->copies)
        return;
    unit->copies = g_ptr_array_new_with_free_func(g_free);
    unit->pieces = g_array_new(false, false, sizeof(Piece));
    unit->containers = g_array_new(false, false, sizeof(Container));
    unit->definitions = g_array_new(false, false, sizeof(Dwarf_Die));
    walk_children(&unit->entry, (Position){ unit, -1 });

    g_array_sort(unit->pieces, by_start_and_depth);
    Piece *pieces = (Piece *)(void *)unit->pieces->data;
    for (int i = 0; i < (int)unit->pieces->len; i++) {
        int around = i - 1;
        while (around >= 0 && pieces[around].span.end <= pieces[i].span.start)
            around = pieces[around].around;
        pieces[i].around = around;
    }
}

static Copy *copy_at(const Unit *unit, uint64_t address)
{
    const Piece *piece = LAST_UP_TO(unit->pieces, Piece, span.start, address);
    while (piece && !span_holds(piece->span, address))
        piece = piece->around < 0 ? NULL : &g_array_index(unit->pieces, Piece, piece->around);
    return piece ? piece->copy : NULL;
}

static bool find_parent(Dwarf_Die *entry, Dwarf_Die *parent, void *scopes)
{
    Unit *unit = unit_for(scopes, entry->cu);
    walk_unit(unit);
    uint64_t place = (uintptr_t)entry->addr;
    const Container *around = LAST_UP_TO(unit->containers, Container, span.start, place - 1);
    while (around && !span_holds(around->span, place))
        around =
            around->parent < 0 ? NULL : &g_array_index(unit->containers, Container, around->parent);
    if (around)
        *parent = around->entry;
    return around != NULL;
}

/* Functions */

static bool is_within(const Copy *copy, const Copy *outer)
{
    while (copy && copy != outer)
        copy = outer_of(copy);
    return copy != NULL;
}

static const char *linkage_name_of(Dwarf_Die *entry)
{
    const char *name = text_of(entry, DW_AT_linkage_name);
    return name ? name : text_of(entry, DW_AT_MIPS_linkage_name);
}

/* Where @copy's function is, when its entry does not say: by the line of its first instruction. */
static Source source_by_code(DwarfScopes *scopes, Copy *copy, int *line)
{
    Copy *inner = copy_at(copy->unit, copy->first);
    while (inner && outer_of(inner) != copy)
        inner = outer_of(inner);
    if (!inner)
        return source_at(scopes, copy->unit, copy->first, line);
    *line = number_of(&inner->entry, DW_AT_call_line);
    return source_of(scopes, &inner->entry, DW_AT_call_file);
}

/* Whether the compiler wrote it. It also says so of lambdas, coroutines and parallel blocks. */
static bool is_implicit(DwarfScopes *scopes, Dwarf_Die *entry, const char *name)
{
    static const char *const prefixes[] = { "_GLOBAL__",    "__static_initialization",
                                            "__cxx_global", "__tls_",
                                            "__tcf_",       "_sub_I_",
                                            "_sub_D_",      "_ZT" };
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++)
        if (g_str_has_prefix(name, prefixes[i]))
            return true;
    if (!dwarf_hasattr_integrate(entry, DW_AT_artificial) || g_str_has_prefix(name, "operator()"))
        return false;
    Dwarf_Die declaration = dwarf_name_declaration(*entry), parent;
    return find_parent(&declaration, &parent, scopes) && dwarf_tag(&parent) != DW_TAG_namespace &&
           dwarf_tag(&parent) != DW_TAG_subprogram;
}

/* The one function that is called @name at that place. */
static Function *intern(DwarfScopes *scopes, Function function, const char *name, int line)
{
    const char *place = function.path ? function.path : function.source;
    char *key = g_strdup_printf("%s\n%s\n%d", name, place ? place : "", line);
    Function *known = g_hash_table_lookup(scopes->functions, key);
    if (known) {
        g_free(key);
        return known;
    }
    known = g_memdup2(&function, sizeof function);
    g_hash_table_insert(scopes->functions, key, known);
    return known;
}

static void set_source(Function *function, Source source)
{
    function->path = source.path;
    function->source = source.path ? NULL : source.name;
    function->is_wanted = source.path != NULL;
}

/* @copy, which may be NULL, is one of those that @entry describes. */
static Function *describe(DwarfScopes *scopes, Dwarf_Die *entry, Copy *copy)
{
    Function function = { linkage_name_of(entry), .line = number_of(entry, DW_AT_decl_line) };
    int declared_line = function.line;
    Source source = source_of(scopes, entry, DW_AT_decl_file);
    Dwarf_Die declaration = dwarf_name_declaration(*entry), parent;
    bool is_nested = find_parent(&declaration, &parent, scopes);
    if (!source.name && is_nested && dwarf_tag(&parent) != DW_TAG_namespace) {
        /* gcc tells only where a lambda's type is. */
        source = source_of(scopes, &parent, DW_AT_decl_file);
        function.line = declared_line = number_of(&parent, DW_AT_decl_line);
    }
    if (!source.name && copy)
        source = source_by_code(scopes, copy, &function.line);
    set_source(&function, source);

    const char *plain = dwarf_diename(entry);
    function.is_wanted &= plain || function.symbol;
    if (!function.symbol)
        function.symbol = plain ? plain : "?";
    function.is_wanted &= !is_implicit(scopes, entry, plain ? plain : function.symbol);

    /* -g1 leaves out the namespaces and types, which the symbol then tells better. */
    bool is_flattened = !is_nested && g_str_has_prefix(function.symbol, "_ZN");
    g_autofree char *name = is_flattened ? NULL : dwarf_name_qualified(*entry, find_parent, scopes);
    if (name && strcmp(name, function.symbol) != 0)
        function.name = keep(scopes, dwarf_name_bare(name));
    return intern(scopes, function, name ? name : function.symbol, declared_line);
}

/* gcc gives no linkage name to a C++ function that only its own file can call. */
static void take_mangled_symbol(DwarfScopes *scopes, Function *function, const Copy *copy)
{
    if (copy->depth || g_str_has_prefix(function->symbol, "_Z"))
        return;
    const ElfSymbol *symbol = elf_symbols_around(scopes->symbols, copy->start);
    g_autofree char *plain = dwarf_name_bare(function->symbol);
    if (!symbol || !g_str_has_prefix(symbol->name, "_Z") ||
        (!function->name && !strstr(symbol->name, plain)))
        return;
    if (!function->name)
        function->name = function->symbol;
    function->symbol = keep(scopes, symbol_without_clone(symbol->name));
}

static Function *function_of(DwarfScopes *scopes, Copy *copy)
{
    if (copy->scope.function)
        return copy->scope.function;

    Dwarf_Attribute link;
    Dwarf_Die origin;
    if (!dwarf_formref_die(dwarf_attr(&copy->entry, DW_AT_abstract_origin, &link), &origin))
        origin = copy->entry;
    Function *function = g_hash_table_lookup(scopes->by_origin, origin.addr);
    if (!function) {
        function = describe(scopes, &copy->entry, copy);
        g_hash_table_insert(scopes->by_origin, origin.addr, function);
    }
    take_mangled_symbol(scopes, function, copy);
    return copy->scope.function = function;
}

static const Scope *scope_of(DwarfScopes *scopes, Copy *copy)
{
    for (Copy *each = copy; each; each = outer_of(each))
        function_of(scopes, each);
    return &copy->scope;
}

static Function *describe_symbol(DwarfScopes *scopes, Unit *unit, const ElfSymbol *symbol)
{
    const char *name = keep(scopes, symbol_without_clone(symbol->name));
    for (unsigned i = 0; i < unit->definitions->len; i++) {
        Dwarf_Die *entry = &g_array_index(unit->definitions, Dwarf_Die, i);
        const char *own = linkage_name_of(entry);
        if (g_strcmp0(own ? own : dwarf_diename(entry), name) == 0 &&
            dwarf_hasattr_integrate(entry, DW_AT_decl_file))
            return describe(scopes, entry, NULL);
    }

    Function function = { name };
    set_source(&function, source_at(scopes, unit, symbol->address, &function.line));
    function.is_wanted &= !symbol_is_runtime(symbol->name, NULL);
    return intern(scopes, function, name, 0);
}

/*
 * A unit gives no addresses for a function that gcc found to be the same as another, and clang's
 * -g1 has no entry for one into which nothing is inlined.
 */
static const Scope *scope_of_symbol(DwarfScopes *scopes, Unit *unit, const ElfSymbol *symbol)
{
    Scope *scope = g_hash_table_lookup(scopes->undescribed, symbol);
    if (!scope) {
        scope = g_new0(Scope, 1);
        scope->function = describe_symbol(scopes, unit, symbol);
        g_hash_table_insert(scopes->undescribed, (void *)symbol, scope);
    }
    return scope;
}

const Scope *dwarf_scopes_at(DwarfScopes *scopes, uint64_t address)
{
    Unit *unit = unit_at(scopes, address);
    if (!unit || !is_project_unit(scopes, unit))
        return NULL;
    walk_unit(unit);
    Copy *copy = copy_at(unit, address);
    if (copy)
        return scope_of(scopes, copy);
    const ElfSymbol *symbol = elf_symbols_around(scopes->symbols, address);
    return symbol ? scope_of_symbol(scopes, unit, symbol) : NULL;
}

/* Sites */

static Copy *outermost_of(Copy *copy)
{
    while (copy->depth)
        copy = outer_of(copy);
    return copy;
}

/* Gives @address to @copy, or to one within it. False if it is an unrelated copy's. */
static bool claim(GHashTable *claims, uint64_t address, Copy *copy)
{
    Copy *there = copy_at(copy->unit, address);
    if (!there || outermost_of(there) != outermost_of(copy))
        return false;

    Copy *holder = g_hash_table_lookup(claims, GSIZE_TO_POINTER(address));
    if (holder && !is_within(copy, holder))
        return is_within(holder, copy);
    g_hash_table_insert(claims, GSIZE_TO_POINTER(address), copy);
    return true;
}

/*
 * Several units describe an inline function of which the linker kept one, and it may fold equal
 * functions too. The unit that scopes are looked up in speaks for the address.
 */
static bool is_kept(DwarfScopes *scopes, Copy *copy)
{
    Unit *unit = unit_at(scopes, outermost_of(copy)->start);
    return unit == copy->unit || (unit && !is_project_unit(scopes, unit));
}

static void claim_starts(DwarfScopes *scopes, Unit *unit, GHashTable *claims)
{
    g_autoptr(GPtrArray) displaced = g_ptr_array_new();
    for (unsigned i = 0; i < unit->copies->len; i++) {
        Copy *copy = unit->copies->pdata[i];
        if (!is_kept(scopes, copy) || !function_of(scopes, copy)->is_wanted)
            continue;
        if (copy->first == copy->start)
            claim(claims, copy->start, copy);
        else
            g_ptr_array_add(displaced, copy);
    }

    /* A copy that begins with no instruction of its own yields to one that does. */
    for (unsigned i = 0; i < displaced->len; i++) {
        Copy *copy = displaced->pdata[i];
        if (!claim(claims, copy->start, copy) && copy->first)
            claim(claims, copy->first, copy);
    }
}

static void add_undescribed_sites(DwarfScopes *scopes, GArray *sites)
{
    const GArray *symbols = elf_symbols_functions(scopes->symbols);
    for (unsigned i = 0; i < symbols->len; i++) {
        const ElfSymbol *symbol = &g_array_index(symbols, ElfSymbol, i);
        Unit *unit = unit_at(scopes, symbol->address);
        if (!unit || !is_project_unit(scopes, unit) || copy_at(unit, symbol->address) ||
            symbol != elf_symbols_around(scopes->symbols, symbol->address) ||
            symbol->type != STT_FUNC || symbol_is_cold_part(symbol->name))
            continue;
        Site site = { symbol->address, scope_of_symbol(scopes, unit, symbol) };
        if (site.scope->function->is_wanted)
            g_array_append_val(sites, site);
    }
}

void dwarf_scopes_add_sites(DwarfScopes *scopes, GArray *sites)
{
    g_autoptr(GHashTable) claims = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < scopes->units->len; i++) {
        Unit *unit = scopes->units->pdata[i];
        if (!is_project_unit(scopes, unit))
            continue;
        walk_unit(unit);
        claim_starts(scopes, unit, claims);
    }

    GHashTableIter each;
    g_hash_table_iter_init(&each, claims);
    for (void *address, *copy; g_hash_table_iter_next(&each, &address, &copy);) {
        Site site = { GPOINTER_TO_SIZE(address), scope_of(scopes, copy) };
        g_array_append_val(sites, site);
    }
    add_undescribed_sites(scopes, sites);
}

#include "binary/image.h"

#include "base/slice.h"
#include "binary/bare_frames.h"
#include "binary/call_frames.h"
#include "binary/debug_file.h"
#include "binary/dwarf_scopes.h"
#include "binary/elf_symbols.h"
#include "binary/go_scopes.h"
#include "binary/project_path.h"
#include "binary/span.h"
#include "binary/symbol_name.h"

#include <unistd.h>

#define PAGE 4096

/* Each pointer after the first three is NULL until it is needed. */
struct Image {
    int fd;
    char *path, *root;
    Elf *elf;
    DebugFile *debug;
    ElfSymbols *symbols;
    DwarfScopes *scopes;
    GoTable *go_table;
    GoScopes *go_scopes;
    Dwarf_CFI *eh_frame;
    CallFrames *eh_frames, *debug_frames;
    GArray *sites;
    GHashTable *symbol_scopes;    /* a Scope for an ElfSymbol */
    GHashTable *symbol_functions; /* their Function, by name and source */
    GStringChunk *texts;
    const char *units; /* for its Functions */
    bool is_go_read, is_judged;
    ImageKind kind;
};

Image *image_open(int fd, const char *path, const char *root)
{
    elf_version(EV_CURRENT);
    g_autoptr(Image) image = g_new0(Image, 1);
    image->fd = fd;
    image->path = g_strdup(path);
    image->root = g_strdup(root);
    image->symbol_scopes = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    image->symbol_functions = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    image->texts = g_string_chunk_new(1024);

    /* Not mapped, since a build may truncate the file. */
    image->elf = elf_begin(fd, ELF_C_READ, NULL);
    GElf_Ehdr header;
    if (!gelf_getehdr(image->elf, &header) || header.e_machine != EM_X86_64 ||
        header.e_ident[EI_CLASS] != ELFCLASS64 || header.e_ident[EI_DATA] != ELFDATA2LSB)
        return NULL;
    return g_steal_pointer(&image);
}

void image_free(Image *image)
{
    g_clear_pointer(&image->sites, g_array_unref);
    g_clear_pointer(&image->eh_frames, call_frames_free);
    g_clear_pointer(&image->debug_frames, call_frames_free);
    g_clear_pointer(&image->eh_frame, dwarf_cfi_end);
    g_clear_pointer(&image->go_scopes, go_scopes_free);
    g_clear_pointer(&image->go_table, go_table_free);
    g_clear_pointer(&image->scopes, dwarf_scopes_free);
    g_clear_pointer(&image->symbols, elf_symbols_free);
    g_clear_pointer(&image->debug, debug_file_close);
    g_hash_table_unref(image->symbol_scopes);
    g_hash_table_unref(image->symbol_functions);
    g_string_chunk_free(image->texts);
    elf_end(image->elf);
    if (image->fd >= 0)
        close(image->fd);
    g_free(image->path);
    g_free(image->root);
    g_free(image);
}

static DebugFile *debug_of(Image *image)
{
    if (!image->debug)
        image->debug = debug_file_open(image->elf, image->path);
    return image->debug;
}

static ElfSymbols *symbols_of(Image *image)
{
    if (!image->symbols)
        image->symbols = elf_symbols_new(image->elf, debug_file_linked(debug_of(image)));
    return image->symbols;
}

static bool has_section(const Image *image, const char *name)
{
    GElf_Shdr header;
    return elf_section_named(image->elf, name, &header) != NULL;
}

bool image_is_go(Image *image)
{
    return has_section(image, ".go.buildinfo");
}

/* Go's DWARF is slow to expand, and tells no more than its table unless C is linked in. */
static Dwarf *dwarf_of(Image *image)
{
    bool is_only_go = image_is_go(image) && !has_section(image, ".eh_frame");
    return is_only_go ? NULL : debug_file_dwarf(debug_of(image));
}

static DwarfScopes *scopes_of(Image *image)
{
    if (!image->scopes)
        image->scopes = dwarf_scopes_new(dwarf_of(image), symbols_of(image), image->root);
    return image->scopes;
}

/* This and the next are NULL unless it is Go. */
static const GoTable *go_table_of(Image *image)
{
    if (!image->is_go_read && image_is_go(image))
        image->go_table = go_table_new(image->elf);
    image->is_go_read = true;
    return image->go_table;
}

static GoScopes *go_scopes_of(Image *image)
{
    if (!image->go_scopes && go_table_of(image))
        image->go_scopes = go_scopes_new(image->go_table, image->root);
    return image->go_scopes;
}

uint64_t image_bias(const Image *image, uint64_t start, uint64_t offset)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(image->elf, i, &segment); i++) {
        Span mapped = { segment.p_offset / PAGE * PAGE, segment.p_offset + segment.p_filesz };
        if (segment.p_type == PT_LOAD && (segment.p_flags & PF_X) && span_holds(mapped, offset))
            return start - offset - (segment.p_vaddr - segment.p_offset);
    }
    return start - offset;
}

/* Symbols */

/* A wrapper between Go's two calling conventions has the name of the function that it calls. */
static bool find_go_function(Image *image, const char *name, GoFunction *found)
{
    const GoTable *table = go_table_of(image);
    bool has_found = false;
    for (unsigned i = 0; table && i < go_table_count(table); i++) {
        GoFunction function = go_table_function(table, i);
        if (strcmp(function.named.name, name) != 0)
            continue;
        *found = function;
        has_found = true;
        if (!function.named.is_wrapper)
            break;
    }
    return has_found;
}

uint64_t image_go_entry(Image *image, const char *name)
{
    GoFunction function;
    return find_go_function(image, name, &function) ? function.span.start : 0;
}

uint64_t image_go_return(Image *image, const char *caller, const char *callee)
{
    GoFunction function;
    uint64_t entry = image_go_entry(image, callee);
    if (!entry || !find_go_function(image, caller, &function))
        return 0;
    return go_function_return_from(&function, image->elf, entry);
}

uint64_t image_symbol(Image *image, const char *symbol)
{
    GoFunction function;
    if (strchr(symbol, '.') && find_go_function(image, symbol, &function))
        return go_table_start(image->go_table, &function);
    return elf_symbols_find(symbols_of(image), symbol);
}

bool image_imports(Image *image, const char *symbol)
{
    return elf_symbols_import(symbols_of(image), symbol);
}

typedef struct {
    SymbolFunc visit;
    void *data;
    const GoTable *table; /* whose functions are visited apart; or NULL */
} Visitor;

static void visit_symbol(const ElfSymbol *symbol, void *data)
{
    const Visitor *visitor = data;
    unsigned number;
    if (visitor->table && go_table_find(visitor->table, symbol->address, &number))
        return;
    if (symbol->type == STT_FUNC || symbol->type == STT_OBJECT)
        visitor->visit(symbol->name, symbol->address, symbol->type == STT_FUNC, visitor->data);
}

void image_each_symbol(Image *image, SymbolFunc visit, void *data)
{
    const GoTable *table = go_table_of(image);
    elf_symbols_each(symbols_of(image), visit_symbol, &(Visitor){ visit, data, table });
    for (unsigned i = 0; table && i < go_table_count(table); i++) {
        GoFunction function = go_table_function(table, i);
        visit(function.named.name, go_table_start(table, &function), true, data);
    }
}

/* Whose it is */

static bool is_the_systems(const Image *image)
{
    static const char *const folders[] = { "/usr/", "/lib/", "/lib64/", "/bin/", "/sbin/" };
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        if (g_str_has_prefix(image->path, folders[i]))
            return !project_holds(image->root, image->path);
    return false;
}

static void note_macro(const ElfSymbol *symbol, void *has_macros)
{
    *(bool *)has_macros |= g_str_has_prefix(symbol->name, "__rustc_proc_macro_decls_");
}

/* A build script or a procedural macro, which runs only while the project is built. */
static bool is_for_cargo(Image *image)
{
    bool has_macros = false;
    if (has_section(image, ".rustc"))
        elf_symbols_each(symbols_of(image), note_macro, &has_macros);
    g_autofree char *name = g_path_get_basename(image->path);
    return has_macros || g_str_has_prefix(name, "build-script-") ||
           g_str_has_prefix(name, "build_script_");
}

/* In the project, and not what a package manager fetches. */
static bool lies_in_project(const Image *image)
{
    if (!project_holds(image->root, image->path))
        return false;
    const char *rest = image->path + strlen(image->root) - g_str_has_suffix(image->root, "/");
    return !strstr(rest, "/node_modules/") && !strstr(rest, "/site-packages/");
}

typedef struct {
    DwarfScopes *scopes;
    GHashTable *names;
} Undescribed;

static void note_undescribed(const ElfSymbol *symbol, void *data)
{
    const Undescribed *sources = data;
    if (symbol->type != STT_FILE)
        return;
    const char *slash = strrchr(symbol->name, '/'), *name = slash ? slash + 1 : symbol->name;
    if (symbol_names_source(name) && !dwarf_scopes_have_source(sources->scopes, name))
        g_hash_table_add(sources->names, (void *)name);
}

/* How many of the sources that were compiled without -g have the name of one of the project's. */
static unsigned count_undescribed(Image *image, unsigned *total)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    elf_symbols_each(symbols_of(image), note_undescribed,
                     &(Undescribed){ scopes_of(image), names });
    *total = g_hash_table_size(names);

    g_autofree char **all = (GStrv)g_hash_table_get_keys_as_array(names, NULL);
    g_autofree char *joined = g_strjoinv("/", all);
    g_autofree char *units = g_strconcat("/", joined, "/", NULL);
    image->units = g_string_chunk_insert(image->texts, units);
    return project_remove_found(image->root, names);
}

static ImageKind judge_go(Image *image)
{
    GoScopes *go = go_scopes_of(image);
    if ((go && go_scopes_have_project(go)) || dwarf_scopes_have_project(scopes_of(image)))
        return IMAGE_DESCRIBED;
    return !go && lies_in_project(image) ? IMAGE_STRIPPED : IMAGE_FOREIGN;
}

static ImageKind judge(Image *image)
{
    if (is_the_systems(image) || is_for_cargo(image))
        return IMAGE_FOREIGN;
    if (image_is_go(image))
        return judge_go(image);

    DwarfScopes *scopes = scopes_of(image);
    unsigned total, own = count_undescribed(image, &total);
    if (dwarf_scopes_have_project(scopes))
        return own ? IMAGE_SYMBOLS : IMAGE_DESCRIBED;

    /* Any program may have a main.c or a util.c. */
    if (own && own * 2 >= total)
        return IMAGE_SYMBOLS;
    if (!lies_in_project(image))
        return IMAGE_FOREIGN;
    if (dwarf_scopes_are_empty(scopes))
        return elf_symbols_are_stripped(symbols_of(image)) ? IMAGE_STRIPPED : IMAGE_SYMBOLS;

    /* Either a tool that is kept in the project, or only the runtime that it links has DWARF. */
    uint64_t main = image_symbol(image, "main");
    return main && !dwarf_scopes_cover(scopes, main) ? IMAGE_SYMBOLS : IMAGE_FOREIGN;
}

ImageKind image_kind(Image *image)
{
    if (!image->is_judged)
        image->kind = judge(image);
    image->is_judged = true;
    return image->kind;
}

/* Scopes and sites */

static Scope *scope_of_symbol(Image *image, const ElfSymbol *symbol)
{
    Scope *scope = g_hash_table_lookup(image->symbol_scopes, symbol);
    if (scope)
        return scope;

    /* The clones and cold part of a global function are local. */
    g_autofree char *name = symbol_without_clone(symbol->name);
    const char *source = symbol->source;
    g_autofree char *key = g_strconcat(name, "\n", source, NULL);
    if (source && strcmp(name, symbol->name) != 0 &&
        !g_hash_table_contains(image->symbol_functions, key)) {
        char *cut = strchr(key, '\n') + 1, first = *cut;
        *cut = '\0';
        if (!g_hash_table_contains(image->symbol_functions, key))
            *cut = first;
    }

    scope = g_new0(Scope, 1);
    scope->function = g_hash_table_lookup(image->symbol_functions, key);
    if (!scope->function) {
        scope->function = g_new0(Function, 1);
        scope->function->symbol = g_string_chunk_insert(image->texts, name);
        scope->function->source = source;
        scope->function->units = image->units;
        g_hash_table_insert(image->symbol_functions, g_steal_pointer(&key), scope->function);
    }
    g_hash_table_insert(image->symbol_scopes, (void *)symbol, scope);
    return scope;
}

/* A runtime's function may also go by a plain name, as a sanitizer's malloc() does. */
static bool is_runtime_at(const GArray *symbols, unsigned last)
{
    const ElfSymbol *all = (const ElfSymbol *)(void *)symbols->data;
    for (unsigned i = last + 1; i-- > 0 && all[i].address == all[last].address;)
        if (all[i].type != STT_FUNC || symbol_is_runtime(all[i].name, all[i].source))
            return true;
    return false;
}

static void add_symbol_sites(Image *image)
{
    /* A C library that is linked in follows the program's own code, and begins with this. */
    uint64_t library = image_symbol(image, "__libc_start_main");

    /* Clones come second, to find the functions that they are of. */
    const GArray *symbols = elf_symbols_functions(symbols_of(image));
    for (int clones = 0; clones <= 1; clones++) {
        for (unsigned i = 0; i < symbols->len; i++) {
            const ElfSymbol *symbol = &g_array_index(symbols, ElfSymbol, i);
            bool is_alias = i + 1 < symbols->len && symbol[1].address == symbol->address;
            if (is_alias || (strchr(symbol->name, '.') != NULL) != clones || !symbol->size ||
                (library && symbol->address >= library) || symbol_is_cold_part(symbol->name) ||
                dwarf_scopes_cover(scopes_of(image), symbol->address) || is_runtime_at(symbols, i))
                continue;
            Site site = { symbol->address, scope_of_symbol(image, symbol) };
            site.scope->function->is_wanted = true;
            g_array_append_val(image->sites, site);
        }
    }
}

/* Of Span. A segment will not do, since some linkers put constants in the same one. */
static GArray *code_sections(const Image *image)
{
    GArray *spans = g_array_new(false, false, sizeof(Span));
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(image->elf, section));)
        if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_EXECINSTR))
            g_array_append_val(spans, ((Span){ header.sh_addr, header.sh_addr + header.sh_size }));
    return spans;
}

static int by_address(const void *left, const void *right)
{
    return COMPARE(((const Site *)left)->address, ((const Site *)right)->address);
}

static void keep_sites_in_code(Image *image)
{
    g_autoptr(GArray) code = code_sections(image);
    g_array_sort(image->sites, by_address);
    Site *sites = (Site *)(void *)image->sites->data;
    unsigned kept = 0;
    for (unsigned i = 0; i < image->sites->len; i++) {
        bool is_code = false;
        for (unsigned j = 0; j < code->len && !is_code; j++)
            is_code = span_holds(g_array_index(code, Span, j), sites[i].address);
        if (is_code && (!kept || sites[kept - 1].address != sites[i].address))
            sites[kept++] = sites[i];
    }
    g_array_set_size(image->sites, kept);
}

const GArray *image_sites(Image *image)
{
    if (image->sites)
        return image->sites;

    image->sites = g_array_new(false, false, sizeof(Site));
    if (image_kind(image) == IMAGE_SYMBOLS || image_kind(image) == IMAGE_DESCRIBED) {
        dwarf_scopes_add_sites(scopes_of(image), image->sites);
        if (go_scopes_of(image))
            go_scopes_add_sites(image->go_scopes, image->sites);
        else if (image_kind(image) == IMAGE_SYMBOLS)
            add_symbol_sites(image);
        keep_sites_in_code(image);
    }
    return image->sites;
}

const Scope *image_scope_at(Image *image, uint64_t address)
{
    /* Finding the sites settles which functions are wanted. */
    const Scope *scope = image_sites(image)->len ? dwarf_scopes_at(image->scopes, address) : NULL;
    if (!scope && go_scopes_of(image))
        scope = go_scopes_at(image->go_scopes, address);
    if (scope)
        return scope;
    const ElfSymbol *symbol = elf_symbols_around(symbols_of(image), address);
    return symbol ? scope_of_symbol(image, symbol) : NULL;
}

/* Unwinding */

/* Go's handler of signals makes it look as if the interrupted instruction had called these. */
static bool is_injected(const GoFunction *function)
{
    static const char *const names[] = { "runtime.sigpanic", "runtime.sigpanic0",
                                         "runtime.asyncPreempt", NULL };
    return g_strv_contains(names, function->named.name);
}

/* Go's functions save no registers, so the size of a frame is all that is needed. */
static Step step_in_go(const GoTable *table, uint64_t address, Frame *frame, ReadWordFunc read,
                       void *data)
{
    unsigned number;
    address -= !frame->is_exact;
    if (!table || !go_table_find(table, address, &number))
        return STEP_UNKNOWN;
    GoFunction function = go_table_function(table, number);
    int32_t size = go_table_value(table, &function, GO_FRAME_SIZE, address);
    if (size < 0)
        return STEP_UNKNOWN;

    uint64_t stack = frame->registers[REGISTER_RSP] + (uint64_t)size, caller;
    if (function.is_outermost || !read(stack, &caller, data) || !caller)
        return STEP_ENDED;
    frame->registers[REGISTER_RIP] = caller;
    frame->registers[REGISTER_RSP] = stack + sizeof(uint64_t);
    frame->is_exact = is_injected(&function);
    return STEP_TAKEN;
}

bool image_unwind(Image *image, uint64_t bias, Frame *frame, ReadWordFunc read, void *data)
{
    uint64_t address = frame->registers[REGISTER_RIP] - bias;
    Step step = step_in_go(go_table_of(image), address, frame, read, data);
    if (step != STEP_UNKNOWN)
        return step == STEP_TAKEN;

    if (!image->eh_frames) {
        /* Failing that section, libdw reads the whole file, and libelf leaks those already read. */
        if (has_section(image, ".eh_frame") || !elf_nextscn(image->elf, NULL))
            image->eh_frame = dwarf_getcfi_elf(image->elf);
        image->eh_frames = call_frames_new(image->eh_frame);
    }
    step = call_frames_step(image->eh_frames, address, frame, read, data);
    if (step != STEP_UNKNOWN)
        return step == STEP_TAKEN;

    if (!image->debug_frames)
        image->debug_frames = call_frames_new(dwarf_getcfi(dwarf_of(image)));
    step = call_frames_step(image->debug_frames, address, frame, read, data);
    if (step != STEP_UNKNOWN)
        return step == STEP_TAKEN;

    const ElfSymbol *symbol = elf_symbols_around(symbols_of(image), address - !frame->is_exact);
    return bare_frames_step(symbol ? symbol->address + bias : 0, frame, read, data);
}

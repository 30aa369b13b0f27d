#include "binary/elf_file.h"

#include "base/slice.h"
#include "binary/debug_file.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

/* Within one another. It bounds the recursion over a damaged file. */
#define MOST_SCOPES 500

typedef struct {
    Dwarf_Addr start, end;
    Dwarf_Die unit;
} UnitRange;

struct ElfFile {
    int fd;
    Elf *elf;
    DebugFile *debug;
    Dwarf *dwarf;        /* NULL without debugging information */
    GHashTable *defined; /* these two give the symbol for an address */
    GHashTable *imported;
    GHashTable *exports; /* and this the address for a symbol */
    GArray *ranges;      /* of UnitRange, by address. clang writes no index of them */
};

static void add_symbol(ElfFile *file, const GElf_Sym *symbol, char *name)
{
    if (!name || !symbol->st_value || GELF_ST_TYPE(symbol->st_info) != STT_FUNC)
        return;

    void *address = GUINT_TO_POINTER((uint32_t)symbol->st_value);
    bool is_defined = symbol->st_shndx != SHN_UNDEF;
    GHashTable *table = is_defined ? file->defined : file->imported;
    if (!g_hash_table_contains(table, address))
        g_hash_table_insert(table, address, name);
    if (is_defined && GELF_ST_BIND(symbol->st_info) != STB_LOCAL)
        g_hash_table_insert(file->exports, name, address);
}

static void read_symbols(ElfFile *file, unsigned table_type)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) || header.sh_type != table_type)
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        GElf_Sym symbol;
        for (int i = 0; data && gelf_getsym(data, i, &symbol); i++)
            add_symbol(file, &symbol, elf_strptr(file->elf, header.sh_link, symbol.st_name));
    }
}

static int by_start(const void *left, const void *right)
{
    return COMPARE(((const UnitRange *)left)->start, ((const UnitRange *)right)->start);
}

static void read_ranges(ElfFile *file)
{
    UnitRange range;
    Dwarf_Addr base;
    for (Dwarf_CU *unit = NULL;
         dwarf_get_units(file->dwarf, unit, &unit, NULL, NULL, &range.unit, NULL) == 0;)
        for (ptrdiff_t at = 0;
             (at = dwarf_ranges(&range.unit, at, &base, &range.start, &range.end)) > 0;)
            if (range.start > 1) /* the linker moves what it discards to 0 or 1 */
                g_array_append_val(file->ranges, range);
    g_array_sort(file->ranges, by_start);
}

ElfFile *elf_file_open(const char *path)
{
    elf_version(EV_CURRENT);
    g_autoptr(ElfFile) file = g_new0(ElfFile, 1);
    file->defined = g_hash_table_new(NULL, NULL);
    file->imported = g_hash_table_new(NULL, NULL);
    file->exports = g_hash_table_new(g_str_hash, g_str_equal);
    file->ranges = g_array_new(false, false, sizeof(UnitRange));
    file->fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    file->elf = file->fd >= 0 ? elf_begin(file->fd, ELF_C_READ, NULL) : NULL;
    if (!file->elf || elf_kind(file->elf) != ELF_K_ELF)
        return NULL;

    read_symbols(file, SHT_DYNSYM);
    read_symbols(file, SHT_SYMTAB);
    file->debug = debug_file_open(file->elf, path);
    file->dwarf = debug_file_dwarf(file->debug);
    if (file->dwarf)
        read_ranges(file);
    return g_steal_pointer(&file);
}

void elf_file_close(ElfFile *file)
{
    g_clear_pointer(&file->debug, debug_file_close);
    elf_end(file->elf);
    if (file->fd >= 0)
        close(file->fd);
    g_hash_table_unref(file->defined);
    g_hash_table_unref(file->imported);
    g_hash_table_unref(file->exports);
    g_array_unref(file->ranges);
    g_free(file);
}

static Dwarf_Die *unit_around(const ElfFile *file, uint32_t address)
{
    UnitRange *ranges = (UnitRange *)(void *)file->ranges->data;
    size_t low = 0;
    for (size_t high = file->ranges->len; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (ranges[middle].start <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low && address < ranges[low - 1].end ? &ranges[low - 1].unit : NULL;
}

static const char *attribute_text(Dwarf_Die *unit, unsigned name)
{
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr(unit, name, &attribute));
}

ElfFunction elf_file_function(ElfFile *file, uint32_t address)
{
    ElfFunction function = { g_hash_table_lookup(file->imported, GUINT_TO_POINTER(address)), true };
    if (function.symbol)
        return function;

    function = (ElfFunction){ g_hash_table_lookup(file->defined, GUINT_TO_POINTER(address)) };
    Dwarf_Die *unit = unit_around(file, address);
    Dwarf_Line *line = unit ? dwarf_getsrc_die(unit, address) : NULL;
    if (line) {
        function.file = dwarf_linesrc(line, NULL, NULL);
        function.compiled_in = attribute_text(unit, DW_AT_comp_dir);
        dwarf_lineno(line, &function.line);
    }
    return function;
}

static uint32_t address_of(const ElfFile *file, uint64_t offset)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++)
        if (segment.p_type == PT_LOAD && offset - segment.p_offset < segment.p_filesz)
            return (uint32_t)(offset - segment.p_offset + segment.p_vaddr);
    return 0;
}

/* By its size, since in a stripped library the nearest symbol is some other function's. */
static const char *symbol_around(const ElfFile *file, uint32_t address)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        GElf_Shdr header;
        if (!gelf_getshdr(section, &header) ||
            (header.sh_type != SHT_SYMTAB && header.sh_type != SHT_DYNSYM))
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        GElf_Sym symbol;
        for (int i = 0; data && gelf_getsym(data, i, &symbol); i++)
            if (GELF_ST_TYPE(symbol.st_info) == STT_FUNC &&
                address - symbol.st_value < symbol.st_size)
                return elf_strptr(file->elf, header.sh_link, symbol.st_name);
    }
    return NULL;
}

static const char *inlined_name(Dwarf_Die *call)
{
    Dwarf_Attribute attribute;
    const char *symbol =
        dwarf_formstring(dwarf_attr_integrate(call, DW_AT_linkage_name, &attribute));
    return symbol ? symbol : dwarf_diename(call);
}

static Dwarf_Word attribute_number(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word number = 0;
    dwarf_formudata(dwarf_attr(entry, name, &attribute), &number);
    return number;
}

/*
 * Appends the inlined calls within @scope that hold @address, innermost first. dwarf_getscopes()
 * would not look in the namespaces where clang and link-time optimisation put functions.
 */
static bool find_inlined(Dwarf_Die *scope, uint32_t address, int depth, GArray *calls)
{
    Dwarf_Die child;
    if (depth > MOST_SCOPES || dwarf_child(scope, &child) != 0)
        return false;
    do {
        /* The linker moves what it discards to 0 or 1. */
        Dwarf_Addr start;
        bool holds = dwarf_haspc(&child, address) > 0 && (dwarf_lowpc(&child, &start) || start > 1);
        if (!holds && !dwarf_haschildren(&child))
            continue;
        if (!find_inlined(&child, address, depth + 1, calls) && !holds)
            continue;
        if (dwarf_tag(&child) == DW_TAG_inlined_subroutine)
            g_array_append_val(calls, child);
        return true;
    } while (dwarf_siblingof(&child, &child) == 0);
    return false;
}

GArray *elf_file_functions_at(ElfFile *file, uint64_t offset)
{
    GArray *functions = g_array_new(false, false, sizeof(ElfFunction));
    uint32_t address = address_of(file, offset);
    ElfFunction function = elf_file_function(file, address);

    /* With -gsplit-dwarf the scopes are in a file of their own. */
    g_autoptr(GArray) calls = g_array_new(false, false, sizeof(Dwarf_Die));
    Dwarf_Die *unit = unit_around(file, address), split = { 0 };
    Dwarf_Files *sources = NULL;
    if (unit && dwarf_getsrcfiles(unit, &sources, NULL) == 0) {
        dwarf_cu_info(unit->cu, NULL, NULL, NULL, &split, NULL, NULL, NULL);
        find_inlined(split.addr ? &split : unit, address, 0, calls);
    }
    for (unsigned i = 0; i < calls->len; i++) {
        Dwarf_Die *call = &g_array_index(calls, Dwarf_Die, i);
        function.symbol = inlined_name(call);
        g_array_append_val(functions, function);
        function.file = dwarf_filesrc(sources, attribute_number(call, DW_AT_call_file), NULL, NULL);
        function.line = (int)attribute_number(call, DW_AT_call_line);
    }

    function.symbol = symbol_around(file, address);
    return g_array_append_val(functions, function);
}

uint32_t elf_file_export(const ElfFile *file, const char *symbol)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(file->exports, symbol));
}

bool elf_file_is_static(const ElfFile *file)
{
    GElf_Phdr segment;
    for (int i = 0; gelf_getphdr(file->elf, i, &segment); i++)
        if (segment.p_type == PT_INTERP)
            return false;
    return true;
}

void elf_file_each_unhooked(const ElfFile *file, SourceFunc visit, void *data)
{
    for (unsigned i = 0; i < file->ranges->len; i++) {
        Dwarf_Die *unit = &g_array_index(file->ranges, UnitRange, i).unit;
        const char *producer = attribute_text(unit, DW_AT_producer);
        const char *source = attribute_text(unit, DW_AT_name);
        if (source && producer && g_str_has_prefix(producer, "GNU C") && strstr(producer, " -") &&
            !strstr(producer, "-finstrument-functions") && !strstr(producer, "-ffreestanding"))
            visit(attribute_text(unit, DW_AT_comp_dir), source, data);
    }
}

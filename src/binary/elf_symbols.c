#include "binary/elf_symbols.h"

#include "base/slice.h"
#include "binary/span.h"

/* In a symbol's version: only programs linked against an older library get this one. */
#define VERSION_HIDDEN 0x8000

typedef struct {
    const Elf64_Sym *symbols;
    size_t count;
    Slice names; /* ends in a NUL */
} Table;

struct ElfSymbols {
    Table full, dynamic;
    const Elf64_Half *versions; /* of the dynamic ones, or NULL */
    GArray *functions;          /* NULL until asked for */
};

static Elf_Data *data_of_type(Elf *elf, unsigned type, GElf_Shdr *header)
{
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, header) || header->sh_type != type)
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        return data && data->d_buf ? data : NULL;
    }
    return NULL;
}

static Table read_table(Elf *elf, unsigned type)
{
    GElf_Shdr header;
    Elf_Data *data = gelf_getclass(elf) == ELFCLASS64 ? data_of_type(elf, type, &header) : NULL;
    Elf_Data *names = data ? elf_getdata(elf_getscn(elf, header.sh_link), NULL) : NULL;
    if (!names || !names->d_buf || !names->d_size || ((char *)names->d_buf)[names->d_size - 1])
        return (Table){ 0 };
    return (
        Table){ data->d_buf, data->d_size / sizeof(Elf64_Sym), { names->d_buf, names->d_size } };
}

ElfSymbols *elf_symbols_new(Elf *elf, Elf *debug)
{
    ElfSymbols *symbols = g_new0(ElfSymbols, 1);
    symbols->dynamic = read_table(elf, SHT_DYNSYM);
    symbols->full = read_table(elf, SHT_SYMTAB);
    if (!symbols->full.count && debug)
        symbols->full = read_table(debug, SHT_SYMTAB);

    GElf_Shdr header;
    Elf_Data *versions = data_of_type(elf, SHT_GNU_versym, &header);
    if (versions && versions->d_size / sizeof(Elf64_Half) >= symbols->dynamic.count)
        symbols->versions = versions->d_buf;
    return symbols;
}

void elf_symbols_free(ElfSymbols *symbols)
{
    g_clear_pointer(&symbols->functions, g_array_unref);
    g_free(symbols);
}

bool elf_symbols_are_stripped(const ElfSymbols *symbols)
{
    return symbols->full.count == 0;
}

static const char *name_of(const Table *table, const Elf64_Sym *symbol)
{
    return symbol->st_name < table->names.len ? table->names.data + symbol->st_name : "";
}

static bool is_named(const Table *table, const Elf64_Sym *symbol, const char *name)
{
    const char *own = name_of(table, symbol);
    return *own == *name && strcmp(own, name) == 0;
}

static uint64_t find_in(const Table *table, const Elf64_Half *versions, const char *name)
{
    uint64_t lesser = 0;
    for (size_t i = 0; i < table->count; i++) {
        const Elf64_Sym *symbol = &table->symbols[i];
        int type = ELF64_ST_TYPE(symbol->st_info);
        if (symbol->st_shndx == SHN_UNDEF || (type != STT_FUNC && type != STT_OBJECT) ||
            !is_named(table, symbol, name))
            continue;
        bool is_old = versions && (versions[i] & VERSION_HIDDEN);
        if (ELF64_ST_BIND(symbol->st_info) != STB_LOCAL && !is_old)
            return symbol->st_value;
        if (!lesser)
            lesser = symbol->st_value;
    }
    return lesser;
}

uint64_t elf_symbols_find(const ElfSymbols *symbols, const char *name)
{
    uint64_t address = find_in(&symbols->dynamic, symbols->versions, name);
    return address ? address : find_in(&symbols->full, NULL, name);
}

bool elf_symbols_import(const ElfSymbols *symbols, const char *name)
{
    const Table *table = &symbols->dynamic;
    for (size_t i = 0; i < table->count; i++)
        if (table->symbols[i].st_shndx == SHN_UNDEF && is_named(table, &table->symbols[i], name))
            return true;
    return false;
}

void elf_symbols_each(const ElfSymbols *symbols, ElfSymbolFunc visit, void *data)
{
    const Table *table = symbols->full.count ? &symbols->full : &symbols->dynamic;
    const char *source = NULL;
    for (size_t i = 0; i < table->count; i++) {
        const Elf64_Sym *raw = &table->symbols[i];
        ElfSymbol symbol = {
            .name = name_of(table, raw),
            .address = raw->st_value,
            .size = raw->st_size,
            .type = ELF64_ST_TYPE(raw->st_info),
            .is_local = ELF64_ST_BIND(raw->st_info) == STB_LOCAL,
        };
        if (symbol.type == STT_FILE)
            source = *symbol.name ? symbol.name : NULL;
        /* Some linkers list hidden symbols, which they make local, under the last file. */
        if (symbol.is_local && ELF64_ST_VISIBILITY(raw->st_other) == STV_DEFAULT)
            symbol.source = source;
        if (*symbol.name && raw->st_shndx != SHN_UNDEF)
            visit(&symbol, data);
    }
}

static void add_function(const ElfSymbol *symbol, void *functions)
{
    if (symbol->address && (symbol->type == STT_FUNC || symbol->type == STT_GNU_IFUNC))
        g_array_append_vals(functions, symbol, 1);
}

/* Of the names of one address, the best comes last: a global one, with few underscores. */
static int by_address(const void *left, const void *right)
{
    const ElfSymbol *a = left, *b = right;
    if (a->address != b->address)
        return COMPARE(a->address, b->address);
    if (a->is_local != b->is_local)
        return COMPARE(b->is_local, a->is_local);
    return COMPARE(strspn(b->name, "_"), strspn(a->name, "_"));
}

const GArray *elf_symbols_functions(ElfSymbols *symbols)
{
    if (!symbols->functions) {
        symbols->functions = g_array_new(false, false, sizeof(ElfSymbol));
        elf_symbols_each(symbols, add_function, symbols->functions);
        g_array_sort(symbols->functions, by_address);
    }
    return symbols->functions;
}

const ElfSymbol *elf_symbols_around(ElfSymbols *symbols, uint64_t address)
{
    const GArray *functions = elf_symbols_functions(symbols);
    const ElfSymbol *symbol = LAST_UP_TO(functions, ElfSymbol, address, address);
    return symbol && address - symbol->address < MAX(symbol->size, 1) ? symbol : NULL;
}

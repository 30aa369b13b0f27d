/* The symbol tables of one 64-bit ELF file. They borrow the file, and belong to one thread. */
#pragma once

#include <gelf.h>
#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct ElfSymbols ElfSymbols;

typedef struct {
    const char *name;
    const char *source; /* the file that a local symbol is listed under, or NULL */
    uint64_t address, size;
    int type; /* STT_FUNC and so on */
    bool is_local;
} ElfSymbol;

/* @debug, which may be NULL, is the file that holds what was stripped from @elf. */
ElfSymbols *elf_symbols_new(Elf *elf, Elf *debug);
void elf_symbols_free(ElfSymbols *symbols);

/* Whether it has only those that the dynamic loader needs. */
bool elf_symbols_are_stripped(const ElfSymbols *symbols);

/* The address of the function or object @name, or 0. A global one hides a local one. */
uint64_t elf_symbols_find(const ElfSymbols *symbols, const char *name);
bool elf_symbols_import(const ElfSymbols *symbols, const char *name);

/* Calls @visit for each symbol that the file defines, and each that names a source. */
typedef void (*ElfSymbolFunc)(const ElfSymbol *symbol, void *data);
void elf_symbols_each(const ElfSymbols *symbols, ElfSymbolFunc visit, void *data);

/* Of ElfSymbol, by address: the functions, and the resolvers of indirect ones. */
const GArray *elf_symbols_functions(ElfSymbols *symbols);

/* By its size, since in a stripped library the nearest symbol is some other function's. */
const ElfSymbol *elf_symbols_around(ElfSymbols *symbols, uint64_t address);

/* The names and source files of the functions in one program or library. It belongs to one thread.
 */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct ElfFile ElfFile;

/* Its strings are lent by the file, and are NULL where it does not tell. */
typedef struct {
    const char *symbol;
    bool is_imported; /* the address only stands in for another module's function of that name */
    const char *file, *compiled_in;
    int line;
} ElfFunction;

/* NULL if @path cannot be read as ELF. */
ElfFile *elf_file_open(const char *path);
void elf_file_close(ElfFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ElfFile, elf_file_close)

/* The function that starts at @address. */
ElfFunction elf_file_function(ElfFile *file, uint32_t address);

/*
 * Of ElfFunction: those that the instruction at @offset in the file is part of, each with the line
 * that it is at. Inlined ones come first, and the last is the one that was called.
 */
GArray *elf_file_functions_at(ElfFile *file, uint64_t offset);

/* The address of the exported function @symbol, or 0. */
uint32_t elf_file_export(const ElfFile *file, const char *symbol);

/* Whether it is a program that needs no dynamic loader, which therefore preloads nothing into it.
 */
bool elf_file_is_static(const ElfFile *file);

typedef void (*SourceFunc)(const char *compiled_in, const char *source, void *data);

/* Calls @visit for each source that gcc, which records its flags, compiled without the hooks. */
void elf_file_each_unhooked(const ElfFile *file, SourceFunc visit, void *data);

/* Opens the DWARF of an ELF file, be it compressed or in a file beside it. One thread owns it. */
#pragma once

#include <elfutils/libdw.h>
#include <gelf.h>

typedef struct DebugFile DebugFile;

/* Borrows @elf, which is at @path. */
DebugFile *debug_file_open(Elf *elf, const char *path);
void debug_file_close(DebugFile *file);

/* The file that .gnu_debuglink names, if it is there and from the same build; or NULL. */
Elf *debug_file_linked(const DebugFile *file);

/* NULL if there is none. The first call reads all of it into memory. */
Dwarf *debug_file_dwarf(DebugFile *file);

/* The section called @name, or NULL. */
Elf_Scn *elf_section_named(Elf *elf, const char *name, GElf_Shdr *header);

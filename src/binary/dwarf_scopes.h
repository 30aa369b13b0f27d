/*
 * The functions and inlined copies that a file's DWARF describes. Each unit is read when first
 * needed. It borrows what it is made from, lends what it returns, and belongs to one thread.
 */
#pragma once

#include "binary/elf_symbols.h"
#include "binary/image.h"

#include <elfutils/libdw.h>

typedef struct DwarfScopes DwarfScopes;

/* @dwarf may be NULL, and then describes nothing. Go's units are left out. */
DwarfScopes *dwarf_scopes_new(Dwarf *dwarf, ElfSymbols *symbols, const char *root);
void dwarf_scopes_free(DwarfScopes *scopes);

bool dwarf_scopes_are_empty(const DwarfScopes *scopes);

/* Whether some unit was compiled from the project's sources. */
bool dwarf_scopes_have_project(DwarfScopes *scopes);

/* Whether a unit was compiled from a file with the last name @name. */
bool dwarf_scopes_have_source(const DwarfScopes *scopes, const char *name);

/* Whether a unit holds the code at @address. */
bool dwarf_scopes_cover(const DwarfScopes *scopes, uint64_t address);

/* Appends a Site for each copy of the project's functions, each address once. */
void dwarf_scopes_add_sites(DwarfScopes *scopes, GArray *sites);

/* The innermost scope at @address. NULL in units that can have none of the project's code. */
const Scope *dwarf_scopes_at(DwarfScopes *scopes, uint64_t address);

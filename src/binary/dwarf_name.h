/*
 * The names of DWARF's functions, with the namespaces and types around them. An entry does not
 * point at its parent, so the caller, who has walked the unit, tells that.
 */
#pragma once

#include <elfutils/libdw.h>
#include <stdbool.h>

/* The entry that first declares what @entry defines, or is a copy of. */
Dwarf_Die dwarf_name_declaration(Dwarf_Die entry);

/* Finds the namespace, type or function around @entry. */
typedef bool (*DwarfParentFunc)(Dwarf_Die *entry, Dwarf_Die *parent, void *data);

/* Such as "shop::Cart<int>::add". NULL if @entry has no name. */
char *dwarf_name_qualified(Dwarf_Die entry, DwarfParentFunc parent_of, void *data);

/* @name without the arguments of templates. */
char *dwarf_name_bare(const char *name);

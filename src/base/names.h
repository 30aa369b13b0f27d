/*
 * Numbers distinct strings 0, 1, 2... in the order that they are first seen.
 *
 * The table owns a copy of each string, which stays put until the table is freed. One thread at
 * a time may add to it.
 */
#pragma once

#include "base/idmap.h"

typedef struct Names Names;

Names *names_new(void);
void names_free(Names *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Names, names_free)

uint32_t names_add(Names *names, Slice name);

/* The name's number, or ID_NONE. */
uint32_t names_find(const Names *names, Slice name);

/* The name, which also ends in a NUL. */
Slice names_get(const Names *names, uint32_t id);

uint32_t names_count(const Names *names);

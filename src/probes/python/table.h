/* A hash table from a pair of addresses to an address. It runs in users' tests, so without GLib. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    void *key; /* NULL in a free slot */
    const void *subkey;
    void *value;
} Slot;

/* All zeros is an empty table. Its user frees @slots. */
typedef struct {
    Slot *slots;
    size_t size, used;
} Table;

/* The key's value, or NULL. */
void *table_get(const Table *table, const void *key, const void *subkey);

/* Adds a key that is not there yet. False if memory ran out. */
bool table_add(Table *table, Slot slot);

#include "probes/python/table.h"

#include <stdint.h>
#include <stdlib.h>

#define FIRST_SIZE 256
#define GOLDEN_RATIO 0x9e3779b97f4a7c15u

static Slot *find(const Table *table, const void *key, const void *subkey)
{
    uint64_t hash = ((uint64_t)(uintptr_t)key * 31 + (uintptr_t)subkey) * GOLDEN_RATIO;
    for (size_t i = (size_t)(hash >> 32);; i++) {
        Slot *slot = &table->slots[i & (table->size - 1)];
        if (!slot->key || (slot->key == key && slot->subkey == subkey))
            return slot;
    }
}

static bool grow(Table *table)
{
    Table larger = { .size = table->size ? 2 * table->size : FIRST_SIZE, .used = table->used };
    larger.slots = calloc(larger.size, sizeof(Slot));
    if (!larger.slots)
        return false;

    for (size_t i = 0; i < table->size; i++) {
        Slot slot = table->slots[i];
        if (slot.key)
            *find(&larger, slot.key, slot.subkey) = slot;
    }
    free(table->slots);
    *table = larger;
    return true;
}

void *table_get(const Table *table, const void *key, const void *subkey)
{
    return table->size ? find(table, key, subkey)->value : NULL;
}

bool table_add(Table *table, Slot slot)
{
    if (2 * table->used >= table->size && !grow(table))
        return false;
    *find(table, slot.key, slot.subkey) = slot;
    table->used++;
    return true;
}

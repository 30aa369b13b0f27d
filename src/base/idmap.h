/*
 * A flat map from 64-bit keys to 32-bit values, and the hash that makes such keys from text.
 *
 * It serves the loops that run once per frame or log line, tens of millions of times, where a
 * GHashTable would allocate each key. One thread at a time may change a map.
 */
#pragma once

#include "base/slice.h"

#include <stdint.h>

#define ID_NONE UINT32_MAX

typedef struct IdMap IdMap;

IdMap *idmap_new(void);
void idmap_free(IdMap *map);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IdMap, idmap_free)

/* The key's value, or ID_NONE. */
uint32_t idmap_get(const IdMap *map, uint64_t key);

/* Starts to fetch the key's slot from memory, for a caller that has other work to do first. */
void idmap_prefetch(const IdMap *map, uint64_t key);

/* Stores @value, which is not ID_NONE, over any earlier one. */
void idmap_set(IdMap *map, uint64_t key, uint32_t value);

/* Fast and well mixed, but neither secret nor the same on every machine: only a cache may store it.
 */
uint64_t hash_slice(Slice text);

/* Folds @value into a running @hash. */
static inline uint64_t hash_mix(uint64_t hash, uint64_t value)
{
    hash = (hash ^ value) * UINT64_C(0x9e3779b97f4a7c15);
    return hash ^ (hash >> 32);
}

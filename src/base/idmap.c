#include "base/idmap.h"

#define FIRST_CAPACITY 64
#define CACHE_LINE_BYTES 64

/* The key is in halves so that a slot takes 12 bytes, not 16. */
typedef struct {
    uint32_t low, high;
    uint32_t value_plus_one; /* 0 in an empty slot */
} Slot;

struct IdMap {
    Slot *slots;
    size_t capacity; /* a power of two */
    size_t count;
};

static uint64_t slot_key(const Slot *slot)
{
    return (uint64_t)slot->high << 32 | slot->low;
}

static size_t home_of(const IdMap *map, uint64_t key)
{
    return (size_t)hash_mix(hash_mix(0, key), 0) & (map->capacity - 1);
}

/* The slot that holds @key, or the empty one where it belongs. */
static inline Slot *probe(const IdMap *map, uint64_t key)
{
    for (size_t at = home_of(map, key);; at++) {
        Slot *slot = &map->slots[at & (map->capacity - 1)];
        if (!slot->value_plus_one || slot_key(slot) == key)
            return slot;
    }
}

static void grow(IdMap *map)
{
    g_autofree Slot *old = map->slots;
    size_t old_capacity = map->capacity;

    map->capacity *= 2;
    map->slots = g_new0(Slot, map->capacity);
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i].value_plus_one)
            *probe(map, slot_key(&old[i])) = old[i];
}

IdMap *idmap_new(void)
{
    IdMap *map = g_new0(IdMap, 1);
    map->capacity = FIRST_CAPACITY;
    map->slots = g_new0(Slot, map->capacity);
    return map;
}

void idmap_free(IdMap *map)
{
    g_free(map->slots);
    g_free(map);
}

uint32_t idmap_get(const IdMap *map, uint64_t key)
{
    return probe(map, key)->value_plus_one - 1;
}

void idmap_prefetch(const IdMap *map, uint64_t key)
{
    size_t home = home_of(map, key), next = home + CACHE_LINE_BYTES / sizeof(Slot);
    __builtin_prefetch(&map->slots[home], 1, 0);
    __builtin_prefetch(&map->slots[next & (map->capacity - 1)], 1, 0);
}

void idmap_set(IdMap *map, uint64_t key, uint32_t value)
{
    g_assert(value != ID_NONE);
    Slot *slot = probe(map, key);
    map->count += !slot->value_plus_one;
    *slot = (Slot){ (uint32_t)key, (uint32_t)(key >> 32), value + 1 };
    if (map->count > map->capacity / 4 * 3)
        grow(map);
}

/* Fewer than eight bytes as a big-endian number. Reads that overlap stand in for a loop. */
static uint64_t pack_tail(Slice text)
{
    const unsigned char *bytes = (const unsigned char *)text.data;
    uint32_t head, tail;
    if (text.len >= sizeof head) {
        size_t skipped = text.len - sizeof tail;
        memcpy(&head, bytes, sizeof head);
        memcpy(&tail, bytes + skipped, sizeof tail);
        return (uint64_t)GUINT32_FROM_BE(head) << 8 * skipped | GUINT32_FROM_BE(tail);
    }
    if (!text.len)
        return 0;
    size_t last = text.len - 1, middle = text.len / 2;
    return (uint64_t)bytes[0] << 8 * last | (uint64_t)bytes[middle] << 8 * (last - middle) |
           bytes[last];
}

uint64_t hash_slice(Slice text)
{
    uint64_t hash = hash_mix(1, text.len);
    uint64_t word;
    for (; text.len >= sizeof word; text = slice_skip(text, sizeof word)) {
        memcpy(&word, text.data, sizeof word);
        hash = hash_mix(hash, word);
    }

    return hash_mix(hash_mix(hash, pack_tail(text)), 0);
}

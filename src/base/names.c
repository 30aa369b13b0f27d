#include "base/names.h"

struct Names {
    IdMap *ids; /* by hash; a name whose hash is taken goes under the next free key */
    GArray *slices;
    GStringChunk *storage;
};

Names *names_new(void)
{
    Names *names = g_new(Names, 1);
    names->ids = idmap_new();
    names->slices = g_array_new(false, false, sizeof(Slice));
    names->storage = g_string_chunk_new(4096);
    return names;
}

void names_free(Names *names)
{
    idmap_free(names->ids);
    g_array_unref(names->slices);
    g_string_chunk_free(names->storage);
    g_free(names);
}

static uint32_t find(const Names *names, Slice name, uint64_t *key)
{
    for (*key = hash_slice(name);; ++*key) {
        uint32_t id = idmap_get(names->ids, *key);
        if (id == ID_NONE || slice_equal(names_get(names, id), name))
            return id;
    }
}

uint32_t names_add(Names *names, Slice name)
{
    uint64_t key;
    uint32_t id = find(names, name, &key);
    if (id == ID_NONE) {
        id = names->slices->len;
        name.data =
            g_string_chunk_insert_len(names->storage, name.len ? name.data : "", (gssize)name.len);
        g_array_append_val(names->slices, name);
        idmap_set(names->ids, key, id);
    }
    return id;
}

uint32_t names_find(const Names *names, Slice name)
{
    uint64_t key;
    return find(names, name, &key);
}

Slice names_get(const Names *names, uint32_t id)
{
    return g_array_index(names->slices, Slice, id);
}

uint32_t names_count(const Names *names)
{
    return names->slices->len;
}

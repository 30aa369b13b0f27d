#include "git/oid.h"

#include <git2.h>

OidText oid_hex(const Oid *oid)
{
    OidText hex;
    git_oid_tostr(hex.text, sizeof hex.text, (const git_oid *)oid);
    return hex;
}

OidText oid_short(const Oid *oid)
{
    OidText hex = oid_hex(oid);
    hex.text[OID_SHORT_SIZE] = '\0';
    return hex;
}

bool oid_parse(Slice hex, Oid *oid)
{
    return hex.len == OID_HEX_SIZE && git_oid_fromstrn((git_oid *)oid, hex.data, hex.len) == 0;
}

static unsigned hash_key(const void *oid)
{
    unsigned hash;
    memcpy(&hash, oid, sizeof hash);
    return hash;
}

static gboolean keys_equal(const void *a, const void *b)
{
    return oid_equal(a, b);
}

GHashTable *oid_table_new(GDestroyNotify free_key, GDestroyNotify free_value)
{
    return g_hash_table_new_full(hash_key, keys_equal, free_key, free_value);
}

bool oids_contain(const GArray *oids, const Oid *oid)
{
    for (unsigned i = 0; i < oids->len; i++)
        if (oid_equal(&g_array_index(oids, Oid, i), oid))
            return true;
    return false;
}

void oids_add_once(GArray *oids, const Oid *oid)
{
    if (!oids_contain(oids, oid))
        g_array_append_vals(oids, oid, 1);
}

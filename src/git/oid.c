#include "git/oid.h"

#include <git2.h>

#define UNCOMMITTED_MARK "uncommit"
#define MARK_SIZE (sizeof UNCOMMITTED_MARK - 1)

OidText oid_hex(const Oid *oid)
{
    OidText hex;
    git_oid_tostr(hex.text, sizeof hex.text, (const git_oid *)oid);
    return hex;
}

Oid oid_as_uncommitted(const Oid *hash)
{
    Oid oid = *hash;
    memcpy(oid.bytes + OID_SIZE - MARK_SIZE, UNCOMMITTED_MARK, MARK_SIZE);
    return oid;
}

bool oid_is_uncommitted(const Oid *oid)
{
    return memcmp(oid->bytes + OID_SIZE - MARK_SIZE, UNCOMMITTED_MARK, MARK_SIZE) == 0;
}

OidText oid_short(const Oid *oid)
{
    if (oid_is_uncommitted(oid))
        return (OidText){ "uncommitted changes" };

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

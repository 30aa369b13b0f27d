/* The name of a git object, as a plain value. */
#pragma once

#include "base/slice.h"

#include <stdint.h>

#define OID_SIZE 20
#define OID_HEX_SIZE 40
#define OID_SHORT_SIZE 7

/* All zeros stands for no object. */
typedef struct {
    unsigned char bytes[OID_SIZE];
} Oid;

/* Returned by value, so that it can be used in an argument list without being freed. */
typedef struct {
    char text[OID_HEX_SIZE + 1];
} OidText;

OidText oid_hex(const Oid *oid);

/* For people: the first digits, or "uncommitted changes". */
OidText oid_short(const Oid *oid);

/* A snapshot of the work tree has a made-up name, which ends as no hash can be expected to. */
Oid oid_as_uncommitted(const Oid *hash);
bool oid_is_uncommitted(const Oid *oid);

/* Takes a whole hash only. */
bool oid_parse(Slice hex, Oid *oid);

static inline bool oid_equal(const Oid *a, const Oid *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

static inline int oid_compare(const Oid *a, const Oid *b)
{
    return memcmp(a, b, sizeof *a);
}

static inline bool oid_is_set(const Oid *oid)
{
    return !oid_equal(oid, &(Oid){ 0 });
}

static inline Slice oid_slice(const Oid *oid)
{
    return (Slice){ (const char *)oid->bytes, OID_SIZE };
}

/* A table whose keys point to an Oid, or to a struct that starts with one. */
GHashTable *oid_table_new(GDestroyNotify free_key, GDestroyNotify free_value);

/* For a GArray of Oid. */
bool oids_contain(const GArray *oids, const Oid *oid);
void oids_add_once(GArray *oids, const Oid *oid);

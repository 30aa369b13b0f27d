/*
 * What one change to one file brought and took away, as fingerprints of names and of lines. It lets
 * a file's whole history be searched as "git log -S" would, without reading a blob twice.
 */
#pragma once

#include "git/repo.h"

typedef struct {
    uint32_t hash;
    uint32_t line; /* the first that has it: in the new file if it was gained, else in the old */
} Print;

/* Gained or lost is only what the change left more often, or less often, than it found. */
typedef struct {
    uint32_t added, removed;          /* lines */
    uint32_t gained, lost, functions; /* prints, in this order; the last name what it changed */
    Print prints[];
} Digest;

/* Lent for the life of @repo. A blob that is not set is an empty file. Any thread may call it. */
const Digest *digest_between(Repo *repo, const Oid *old, const Oid *new, GError **error);

/* Takes the first name of three or more characters off *@rest. */
bool name_next(Slice *rest, Slice *name);

/* Whether @name could be neither a keyword nor plain English. */
bool name_stands_out(Slice name);

/* A name's fingerprint is even, and a line's odd. */
uint32_t print_of_name(Slice name);

static inline bool print_is_line(uint32_t hash)
{
    return hash & 1;
}

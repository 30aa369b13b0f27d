/* The history index: jumps over the commits that left a file alone. Any thread may use it. */
#pragma once

#include "git/cache.h"
#include "git/tree.h"

typedef struct Index Index;

/* Borrows @cache. */
Index *index_new(Cache *cache);
void index_free(Index *index);

/*
 * Moves @file's commit back along first parents to the one that last changed its path, and sets
 * its blob, which is left unset if the path is absent. False if the index cannot tell.
 */
bool index_last_change(Index *index, FileVersion *file);

/* For index_build.c. */

/* A commit that is to be added. */
typedef struct {
    Oid oid, tree;
    Oid parent, parent_tree; /* the first; not set for a root */
    GArray *merged;          /* of Oid: its other parents; may be NULL */
    GArray *changes;         /* of Change, against the first parent */
} IndexEntry;

/* Whether the index can be used at all. It is checked, and replaced if it is damaged. */
bool index_is_usable(Index *index);

bool index_has(Index *index, const Oid *commit);

/* Adds to @commits the merged parents that are not yet indexed, as after an interruption. */
void index_list_pending(Index *index, GArray *commits);

/* Adds @entries in one transaction. Each one's first parent is indexed, or earlier in the list. */
CacheStatus index_add(Index *index, const IndexEntry *entries, size_t count);

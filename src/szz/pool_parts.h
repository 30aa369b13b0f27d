/* The steps of pool_gather(), in their order. */
#pragma once

#include "git/blame.h"
#include "szz/pool.h"

/* The entry for @commit, added if need be. */
PoolEntry *pool_entry_for(Pool *pool, const Oid *commit, GError **error);

/* In pool_lines.c. */
bool pool_blame(Pool *pool, GError **error);
bool pool_follow_chains(Pool *pool, Trace *trace, GError **error);

/* In pool_changes.c. */
bool pool_read_histories(Pool *pool, GError **error);
bool pool_read_recent(Pool *pool, GError **error);
bool pool_read_branch(Pool *pool, GError **error);

/* In pool_messages.c. */
void pool_compare_messages(Pool *pool);

/* A change to one of the fix's files. */
typedef struct {
    FileChange change;
    PoolEntry *entry;
} Turn;

/* In pool_hunks.c: follows @site's hunks and functions back through its @turns, latest first. */
bool pool_follow_site(Pool *pool, const Site *site, const GArray *turns, GError **error);

/* Keeps the lowest @number, which is from 1. */
static inline void take_turn(unsigned *turn, unsigned number)
{
    *turn = *turn ? MIN(*turn, number) : number;
}

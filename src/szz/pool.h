/*
 * Every commit that something about a fix points to, with what points there. A pool belongs to one
 * thread.
 */
#pragma once

#include "szz/clues.h"
#include "szz/gist.h"
#include "szz/stems.h"
#include "szz/trace.h"

/* A clue that a commit gained or lost. */
typedef struct {
    uint32_t clue;
    bool is_gained;
    SourceLine at;
} Hit;

typedef struct PoolEntry PoolEntry;

struct PoolEntry {
    Oid commit;
    const Gist *gist;
    bool is_chosen; /* to be weighed */

    /* By blame. */
    unsigned wrote[LINE_ROLE_COUNT];
    GArray *lines[LINE_ROLE_COUNT]; /* of SourceLine, the first few; may be NULL */
    double closeness; /* its share of all lines, each weighed by its distance from a hunk */
    bool is_in_block;

    /* How many chains, of changed lines and of those above insertions, end at it or pass it. */
    unsigned origins, skips;
    bool has_moved; /* it was passed for a move, and not for white space alone */

    /* Its place from the latest, from 1, among the changes to each of these; or 0. */
    unsigned hunk_turn, function_turn, file_turn, history_turn;
    SourceLine touched; /* where it changed the first three */
    unsigned spots;     /* how many of the fix's hunks it changed the lines of */
    bool has_made_file;
    bool is_on_branch; /* the trunk does not have it yet */

    GArray *hits;        /* of Hit; may be NULL */
    GPtrArray *searched; /* the paths whose changes have been searched for clues; may be NULL */
    unsigned files;      /* how many it changed; known after pool_read_whole() */

    /* The likeness of its message to the fix's, of its subject alone, and to the changed names. */
    double words, subject_words, code_words;
    double local_words; /* as the first, by the words that are rare in the fix's files too */
    double citations;
    const PoolEntry *cited_by; /* the latest to do so */
};

typedef struct Pool {
    Repo *repo;
    Job *job;
    Clues *clues;
    const Gist *fix;
    GPtrArray *entries;
    GHashTable *by_commit;
    unsigned lines[LINE_ROLE_COUNT]; /* how many have each role */
    unsigned chains;
    Stems stems; /* of the fix's message */
} Pool;

/* Borrows @clues, and adds the chains that it follows to @trace. */
Pool *pool_gather(Repo *repo, Clues *clues, Trace *trace, Job *job, GError **error);
void pool_free(Pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pool, pool_free)

static inline PoolEntry *pool_at(const Pool *pool, size_t index)
{
    return pool->entries->pdata[index];
}

static inline bool entry_only_passed(const PoolEntry *entry)
{
    return entry->skips && !entry->origins;
}

/* How strongly @entry's hits point to it: rare clues with one of @roles, gained or lost. */
double entry_clue_weight(const Pool *pool, const PoolEntry *entry, unsigned roles, bool of_lines,
                         bool is_gained);

/* The rarest of those hits, or NULL. */
const Hit *entry_rarest_hit(const Pool *pool, const PoolEntry *entry, unsigned roles, bool of_lines,
                            bool is_gained);

/* Searches the files of @entry that have not been, and counts them. */
bool pool_read_whole(Pool *pool, PoolEntry *entry, GError **error);

/*
 * Every commit that something about a fix points to, with what points there. A pool belongs to one
 * thread.
 */
#pragma once

#include "szz/clues.h"
#include "szz/gist.h"
#include "szz/token_pairs.h"
#include "szz/trace.h"

/* How many commits before the fix have their messages read, whichever files they changed. */
#define RECENT_MESSAGES 1000

/* A clue that a commit gained or lost. */
typedef struct {
    uint32_t clue;
    bool is_gained;
    SourceLine at;
} Hit;

/* How much a commit's message has in common with the fix, by words and their rarity. */
typedef struct {
    double words;       /* with the fix's message */
    double local_words; /* the same, by the words that are rare in the fix's files too */
    double cosine;      /* the same, less for each rare word that the fix's lacks */
    double code_words;  /* with the names that the fix adds or removes */
    double subject;     /* its subject alone, with the fix's message */
    double subject_met; /* the part of its subject that is in the fix's message or names */
} Likenesses;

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
    unsigned new_spots; /* at how many there was nothing before it */
    unsigned distance;  /* 1 + the lines between one of those and its nearest change; or 0 */
    PairCredit pairs;
    SourceLine pair_at; /* where it wrote one of those */
    bool has_made_file;
    bool is_on_branch; /* the trunk does not have it yet */

    GArray *hits;        /* of Hit; may be NULL */
    GArray *visits;      /* of Hit: the clues that name functions which it changed; may be NULL */
    GPtrArray *searched; /* the paths whose changes have been searched for clues; may be NULL */
    unsigned files;      /* how many it changed; known after pool_read_whole() */
    unsigned added, removed; /* lines, in those that were searched */

    Likenesses like;

    /* By the commits that cite it. */
    double citations;
    double citing_cosine;      /* the highest of theirs */
    bool is_cited_nearby;      /* one of them changed the fix's lines or functions */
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
    unsigned chains, spots;
    PairCredit pairs;

    /* Private. */
    IdMap *stem_places;
    double *stem_weights;
} Pool;

/* Borrows @clues, and adds the chains that it follows to @trace. */
Pool *pool_gather(Repo *repo, Clues *clues, Trace *trace, Job *job, GError **error);
void pool_free(Pool *pool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pool, pool_free)

static inline PoolEntry *pool_at(const Pool *pool, size_t index)
{
    return pool->entries->pdata[index];
}

/* 1 for the latest, less for each one before, and 0 for no turn. */
static inline double by_turn(unsigned turn)
{
    return turn ? 1.0 / turn : 0;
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

/* Likewise, for the functions that it changed. */
double entry_visit_weight(const Pool *pool, const PoolEntry *entry, unsigned roles);

/* How much a stem of the fix's message tells; 0 for any other. */
double pool_stem_weight(const Pool *pool, uint32_t stem);

/* Searches the files of @entry that have not been, and counts them. */
bool pool_read_whole(Pool *pool, PoolEntry *entry, GError **error);

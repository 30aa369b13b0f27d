/*
 * A repository's file in the cache folder, which holds its history index and whatever else was
 * costly to work out. Processes and threads share it. It is disposable: one that is damaged is
 * replaced, and one that cannot be written is done without, so nothing here ever fails.
 */
#pragma once

#include "base/db.h"

typedef struct Cache Cache;

/*
 * The file is opened when first needed. @identity names the repository, and @state whatever makes
 * earlier files for it stale. With no @folder, memos last only as long as the Cache.
 */
Cache *cache_new(const char *folder, const char *identity, const char *state);

/* Writes the memos that are still waiting. */
void cache_free(Cache *cache);

/* Whether it was given a folder. */
bool cache_is_kept(const Cache *cache);

/* Locks the cache and starts a transaction; or returns NULL, unlocked, if there is no file. */
Db *cache_begin(Cache *cache, DbAccess access);

typedef enum {
    CACHE_DONE,
    CACHE_BUSY,   /* another process is writing; try again */
    CACHE_FAILED, /* what was read must not be used */
} CacheStatus;

CacheStatus cache_end(Cache *cache);

/* Within a transaction: changes each time that the file is replaced by an empty one. */
unsigned cache_generation(const Cache *cache);

/*
 * SQLite notices a broken page but not a flipped byte, so each row carries a checksum. This takes
 * the running @sum on, and cache_verify() has the file replaced if a stored one differs.
 */
int64_t cache_sum(int64_t sum, Slice bytes);
bool cache_verify(Cache *cache, int64_t stored, int64_t computed);

/* What is remembered under @key, aligned and lent for the life of the Cache; or NULL. */
const void *cache_recall(Cache *cache, Slice key);

/* Returns the copy that is kept, which is another thread's if that came first. */
const void *cache_remember(Cache *cache, Slice key, Slice value);

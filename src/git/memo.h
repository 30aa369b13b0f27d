/* The keys under which the cache remembers things. What each holds is fixed by its objects. */
#pragma once

#include "git/repo.h"

typedef enum {
    MEMO_HUNKS = 'h', /* two blobs: their Hunks */
    MEMO_HUNKS_SANS_SPACE = 'w',
    MEMO_LAST_CHANGE = 'l', /* a commit and a path: the Oid that index_last_change() would give */
    MEMO_RENAME = 'r',      /* a commit, its parent and a path: the old blob, then its path */
    MEMO_DIGEST = 'd',      /* two blobs: the ranker's Digest */
    MEMO_GIST = 'G',  /* a commit: its Gist. 'g' is taken: older caches have other stems there */
    MEMO_FILES = 'f', /* a commit: the files that it changed */
} MemoKind;

/* @second and @path may be NULL. */
static inline GString *memo_key(MemoKind kind, const Oid *first, const Oid *second,
                                const char *path)
{
    GString *key = g_string_append_c(g_string_sized_new(64), (char)kind);
    slice_append(key, oid_slice(first));
    if (second)
        slice_append(key, oid_slice(second));
    return g_string_append(key, path ? path : "");
}

/* For other modules, as cache_recall() and cache_remember(). @second may be NULL. */
const void *memo_recall(Repo *repo, MemoKind kind, const Oid *first, const Oid *second);
const void *memo_remember(Repo *repo, MemoKind kind, const Oid *first, const Oid *second,
                          Slice value);

#include "git/memo.h"

#include "git/internal.h"

const void *memo_recall(Repo *repo, MemoKind kind, const Oid *first, const Oid *second)
{
    g_autoptr(GString) key = memo_key(kind, first, second, NULL);
    return cache_recall(repo->cache, slice_of_string(key));
}

const void *memo_remember(Repo *repo, MemoKind kind, const Oid *first, const Oid *second,
                          Slice value)
{
    g_autoptr(GString) key = memo_key(kind, first, second, NULL);
    return cache_remember(repo->cache, slice_of_string(key), value);
}

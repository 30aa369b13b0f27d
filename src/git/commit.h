/* Commits, as the history's graph needs them and as people read them. */
#pragma once

#include "git/repo.h"

/* A commit is never changed once loaded, and must not outlive its Repo. */
typedef struct {
    Oid oid, tree;
    int64_t time; /* when it was committed */
    int64_t author_time;
    unsigned parent_count;
    bool is_boundary; /* it has parents, but this shallow clone lacks them; their count is 0 */
    const Oid *parents;
} Commit;

/* The words of a commit, in UTF-8 where it declares another encoding. Reference counted. */
typedef struct {
    Oid oid;
    int64_t author_time;
    int64_t time;
    char *author; /* after .mailmap */
    char *email;
    char *subject;
    char *message;
    bool is_boundary; /* as in a Commit */
} CommitInfo;

/* Each commit is read from the repository only once. Any thread may call it. */
bool commit_load(Repo *repo, const Oid *oid, Commit *commit, GError **error);

const Oid *commit_parent(const Commit *commit, unsigned index);

CommitInfo *commit_info_load(Repo *repo, const Oid *oid, GError **error);
CommitInfo *commit_info_ref(CommitInfo *info);
void commit_info_unref(CommitInfo *info);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CommitInfo, commit_info_unref)

/* The first line of its message, "Uncommitted changes", or "" if it cannot be read. */
char *commit_subject(Repo *repo, const Oid *oid);

/* Any two snapshots of the work tree count as the same. */
static inline bool commit_is_same(const Oid *one, const Oid *other)
{
    return oid_equal(one, other) || (oid_is_uncommitted(one) && oid_is_uncommitted(other));
}

/* CommitInfo by Oid: filled on one thread, then read by any without touching the repository. */
typedef GHashTable CommitBook;

CommitBook *commit_book_new(void);
bool commit_book_add(CommitBook *book, Repo *repo, const Oid *oid, GError **error);

/* Lends an empty entry to fill in, for a commit that is only known by hearsay. */
CommitInfo *commit_book_add_blank(CommitBook *book, const Oid *oid);
const CommitInfo *commit_book_get(CommitBook *book, const Oid *oid);

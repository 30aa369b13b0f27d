/* What the files of this module share, and no other may see: libgit2 itself. */
#pragma once

#include "git/cache.h"
#include "git/made.h"
#include "git/repo.h"

#include <git2.h>

G_STATIC_ASSERT(sizeof(Oid) == sizeof(git_oid));

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_blob, git_blob_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_commit, git_commit_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_config, git_config_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_diff, git_diff_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_filter_list, git_filter_list_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_index, git_index_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_object, git_object_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_odb, git_odb_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_repository, git_repository_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_signature, git_signature_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree, git_tree_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(git_buf, git_buf_dispose)

/* The modules that keep private state for the life of a Repo. */
typedef enum {
    REPO_PART_COMMITS,
    REPO_PART_INDEX,
    REPO_PART_TAGS,
    REPO_PART_MAILMAP,
    REPO_PART_IGNORE_REVS,
    REPO_PART_UNFETCHED,
    REPO_PART_COUNT,
} RepoPart;

struct Repo {
    char *root;
    GPtrArray *object_folders;
    GHashTable *shallow; /* the commits whose parents a shallow clone lacks */
    bool is_partial;     /* a remote has promised objects that are not here */
    Cache *cache;
    MadeObjects *made;

    GMutex parts_lock;
    struct {
        void *state;
        GDestroyNotify free;
    } parts[REPO_PART_COUNT];

    GMutex lock;            /* guards the handle */
    git_repository *handle; /* for refs, configuration and the work tree */

    /*
     * libgit2 holds a lock while it inflates an object, so threads that shared a handle would
     * take turns. Each look-up borrows a handle that has objects and nothing else.
     */
    GAsyncQueue *idle_stores;
};

static inline const git_oid *to_git(const Oid *oid)
{
    return (const git_oid *)oid;
}

static inline const Oid *from_git(const git_oid *oid)
{
    return (const Oid *)oid;
}

/* Empty for NULL. */
static inline Slice bytes_of_blob(const git_blob *blob)
{
    return blob ? (Slice){ git_blob_rawcontent(blob), (size_t)git_blob_rawsize(blob) }
                : slice_of("");
}

static inline Slice slice_of_gbytes(GBytes *bytes)
{
    size_t size;
    const char *data = g_bytes_get_data(bytes, &size);
    return size ? (Slice){ data, size } : slice_of("");
}

/* Sets "<message>: <libgit2's last error on this thread>". */
bool error_from_git(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/*
 * For where the index cannot be read. This gives @handle one that has the files of @head,
 * which may be NULL, in its place.
 */
bool index_stand_in(git_index **index, git_repository *handle, const git_tree *head);

/* Another handle with the same objects, for one that reads the index, which would go stale. */
git_repository *repo_open_handle(const Repo *repo);

/* A git_commit, git_tree or git_blob, by @type. It must not outlive @repo. */
void *repo_lookup(Repo *repo, const Oid *oid, git_object_t type, GError **error);

/* Whether @oid is set, and names no object that is here. */
bool repo_lacks(Repo *repo, const Oid *oid);

/* The state of @part, which @make makes on first use and @free frees along with @repo. */
void *repo_part(Repo *repo, RepoPart part, void *(*make)(Repo *repo), GDestroyNotify free);

/* The text of the file @name in @folder, or "". */
char *layout_read(const char *folder, const char *name);

/* The whole hashes that start the lines of @text, as a set of Oid. */
GHashTable *layout_parse_commits(const char *text);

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

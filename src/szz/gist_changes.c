/* The files that a commit changed, packed for the cache. */
#include "szz/gist.h"

#include "git/memo.h"
#include "git/renames.h"

/* A count; then for each change its two blobs and its two paths, each ended by a NUL. */
static GString *pack_changes(const GArray *changes)
{
    GString *bytes = g_string_new_len((const char *)&changes->len, sizeof changes->len);
    for (unsigned i = 0; i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        slice_append(bytes, oid_slice(&change->old_blob));
        slice_append(bytes, oid_slice(&change->new_blob));
        g_string_append_printf(bytes, "%s%c%s%c", change->old_path ? change->old_path : "", 0,
                               change->new_path ? change->new_path : "", 0);
    }
    return bytes;
}

static const char *take_path(const char **at)
{
    const char *path = *at;
    *at += strlen(path) + 1;
    return *path ? g_intern_string(path) : NULL;
}

static GArray *unpack_changes(const char *at)
{
    unsigned count;
    memcpy(&count, at, sizeof count);
    at += sizeof count;
    GArray *changes = g_array_set_size(g_array_new(false, false, sizeof(Change)), count);
    for (unsigned i = 0; i < count; i++) {
        Change *change = &g_array_index(changes, Change, i);
        memcpy(&change->old_blob, at, sizeof(Oid));
        memcpy(&change->new_blob, at + sizeof(Oid), sizeof(Oid));
        at += 2 * sizeof(Oid);
        change->old_path = take_path(&at);
        change->new_path = take_path(&at);
    }
    return changes;
}

GArray *gist_changes(Repo *repo, const Oid *oid, Job *job, GError **error)
{
    const char *known = memo_recall(repo, MEMO_FILES, oid, NULL);
    if (known)
        return unpack_changes(known);

    g_auto(Commit) commit = { 0 };
    GArray *changes =
        commit_load(repo, oid, &commit, error) ? commit_changes(repo, &commit, job, error) : NULL;
    g_autoptr(GString) fresh = changes ? pack_changes(changes) : NULL;
    if (fresh)
        memo_remember(repo, MEMO_FILES, oid, NULL, slice_of_string(fresh));
    return changes;
}

#include "git/file_history.h"

#include "git/blame.h"
#include "git/internal.h"

/* Queues the parents' versions of @file: only one, if it is the same. */
static bool visit(Repo *repo, const FileVersion *file, GArray *waiting, GArray *history, Job *job,
                  GError **error)
{
    g_auto(Commit) commit = { 0 };
    if (!commit_load(repo, &file->commit, &commit, error))
        return false;

    unsigned waiting_before = waiting->len;
    FileChange change = { .new = *file };
    for (unsigned i = 0; i < commit.parent_count; i++) {
        if (!blame_parent_version(repo, file, commit_parent(&commit, i), &change.old, job, error))
            return false;

        bool is_same = oid_equal(&change.old.blob, &file->blob);
        if (is_same)
            g_array_set_size(waiting, waiting_before);
        if (oid_is_set(&change.old.blob))
            g_array_append_val(waiting, change.old);
        if (is_same && change.old.path == file->path)
            return true;
    }
    if (commit.parent_count <= 1)
        g_array_append_val(history, change);
    return true;
}

GArray *file_history(Repo *repo, const FileVersion *file, Job *job, GError **error)
{
    g_autoptr(GArray) history = g_array_new(false, false, sizeof(FileChange));
    g_autoptr(GArray) waiting = g_array_new(false, false, sizeof(FileVersion));
    g_autoptr(GHashTable) seen = oid_table_new(g_free, NULL);
    g_array_append_vals(waiting, file, 1);
    while (waiting->len) {
        FileVersion next = g_array_index(waiting, FileVersion, waiting->len - 1);
        g_array_set_size(waiting, waiting->len - 1);
        index_last_change(repo->index, &next);
        if (g_hash_table_add(seen, g_memdup2(&next.commit, sizeof(Oid))) &&
            (!job_check(job, error) || !visit(repo, &next, waiting, history, job, error)))
            return NULL;
    }
    return g_steal_pointer(&history);
}

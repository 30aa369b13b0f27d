#include "szz/patchwork.h"

#include "git/blame.h"
#include "git/renames.h"

/* A commit that changes more files is an import or a sweep, and not where code moves. */
#define MAX_SOURCES 400

static void edit_free(Edit *edit)
{
    g_clear_pointer(&edit->old_blob, blob_free);
    g_clear_pointer(&edit->new_blob, blob_free);
    g_free(edit);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Edit, edit_free)

Patchwork *patchwork_new(Repo *repo, const Oid *commit, Job *job, GError **error)
{
    Patchwork patchwork = { .repo = repo, .job = job };
    if (!commit_load(repo, commit, &patchwork.commit, error))
        return NULL;
    patchwork.edits = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)edit_free);
    return g_memdup2(&patchwork, sizeof patchwork);
}

void patchwork_free(Patchwork *patchwork)
{
    g_clear_pointer(&patchwork->all, g_ptr_array_unref);
    g_hash_table_unref(patchwork->edits);
    commit_clear(&patchwork->commit);
    g_free(patchwork);
}

static Edit *edit_load(Repo *repo, const FileVersion *old, const FileVersion *new, GError **error)
{
    g_autoptr(Edit) edit = g_new0(Edit, 1);
    edit->old = *old;
    edit->new = *new;
    edit->old_blob = blob_load(repo, &old->blob, error);
    edit->new_blob = edit->old_blob ? blob_load(repo, &new->blob, error) : NULL;
    if (edit->new_blob)
        edit->hunks = hunks_between(repo, &old->blob, &new->blob, DIFF_IGNORE_WHITE_SPACE, error);
    if (!edit->hunks)
        return NULL;

    for (uint32_t i = 0; i < edit->hunks->count; i++)
        edit->removed += edit->hunks->items[i].old_count;
    return g_steal_pointer(&edit);
}

const Edit *patchwork_edit(Patchwork *patchwork, const FileVersion *file, GError **error)
{
    Edit *edit = g_hash_table_lookup(patchwork->edits, file->path);
    if (edit)
        return edit;

    FileVersion old = { 0 };
    if (patchwork->commit.parent_count &&
        !blame_parent_version(patchwork->repo, file, commit_parent(&patchwork->commit, 0), &old,
                              patchwork->job, error))
        return NULL;

    edit = edit_load(patchwork->repo, &old, file, error);
    if (edit)
        g_hash_table_insert(patchwork->edits, (char *)file->path, edit);
    return edit;
}

const GPtrArray *patchwork_sources(Patchwork *patchwork, GError **error)
{
    if (patchwork->all)
        return patchwork->all;

    const Commit *commit = &patchwork->commit;
    g_autoptr(GPtrArray) all = g_ptr_array_new_with_free_func((GDestroyNotify)edit_free);
    g_autoptr(GArray) changes = commit_changes(patchwork->repo, commit, patchwork->job, error);
    if (!changes)
        return NULL;

    for (unsigned i = 0; i < changes->len && changes->len <= MAX_SOURCES; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        if (!change->old_path)
            continue;

        FileVersion old = { *commit_parent(commit, 0), change->old_path, change->old_blob };
        FileVersion new = { commit->oid, change->new_path, change->new_blob };
        g_autoptr(Edit) edit = edit_load(patchwork->repo, &old, &new, error);
        if (!edit || !job_check(patchwork->job, error))
            return NULL;
        if (!edit->hunks->is_binary)
            g_ptr_array_add(all, g_steal_pointer(&edit));
    }
    patchwork->all = g_steal_pointer(&all);
    return patchwork->all;
}

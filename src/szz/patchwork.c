#include "szz/patchwork.h"

#include "git/blame.h"
#include "git/renames.h"

/* A commit that changes more files is an import or a sweep, and not where code moves. */
#define MAX_SOURCES 400

/* This keeps the time linear when a generated file is rewritten whole. */
#define MAX_DISTANCE 60

static void side_clear(Side *side)
{
    g_clear_pointer(&side->functions, g_hash_table_unref);
    g_clear_pointer(&side->code, g_array_unref);
    g_clear_pointer(&side->source, source_free);
    g_clear_pointer(&side->blob, blob_free);
}

static void edit_free(Edit *edit)
{
    side_clear(&edit->old);
    side_clear(&edit->new);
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

Patchwork *patchwork_new_reversed(Repo *repo, const Oid *commit, Job *job, GError **error)
{
    Patchwork *patchwork = patchwork_new(repo, commit, job, error);
    if (patchwork)
        patchwork->is_reversed = true;
    return patchwork;
}

void patchwork_free(Patchwork *patchwork)
{
    g_clear_pointer(&patchwork->sources, g_ptr_array_unref);
    g_clear_pointer(&patchwork->changes, g_array_unref);
    g_hash_table_unref(patchwork->edits);
    commit_clear(&patchwork->commit);
    g_free(patchwork);
}

const GArray *patchwork_changes(Patchwork *patchwork, GError **error)
{
    if (!patchwork->changes)
        patchwork->changes =
            commit_changes(patchwork->repo, &patchwork->commit, patchwork->job, error);
    return patchwork->changes;
}

static Edit *edit_load(Repo *repo, const FileVersion *old, const FileVersion *new, GError **error)
{
    g_autoptr(Edit) edit = g_new0(Edit, 1);
    edit->old = (Side){ .file = *old, .blob = blob_load(repo, &old->blob, error) };
    edit->new =
        (Side){ .file = *new, .blob = edit->old.blob ? blob_load(repo, &new->blob, error) : NULL };
    if (edit->new.blob)
        edit->hunks = hunks_between(repo, &old->blob, &new->blob, DIFF_IGNORE_WHITE_SPACE, error);
    if (!edit->hunks)
        return NULL;

    for (uint32_t i = 0; i < edit->hunks->count; i++) {
        edit->removed += edit->hunks->items[i].old_count;
        edit->added += edit->hunks->items[i].new_count;
    }
    return g_steal_pointer(&edit);
}

static void sides_of(const Patchwork *patchwork, const Change *change, FileVersion *old,
                     FileVersion *new)
{
    const Commit *commit = &patchwork->commit;
    Oid parent = commit->parent_count ? *commit_parent(commit, 0) : (Oid){ 0 };
    *(patchwork->is_reversed ? new : old) =
        (FileVersion){ parent, change->old_path, change->old_blob };
    *(patchwork->is_reversed ? old : new) =
        (FileVersion){ commit->oid, change->new_path, change->new_blob };
}

static bool find_old_side(Patchwork *patchwork, const FileVersion *file, FileVersion *old,
                          GError **error)
{
    const Commit *commit = &patchwork->commit;
    if (!patchwork->is_reversed)
        return !commit->parent_count ||
               blame_parent_version(patchwork->repo, file, commit_parent(commit, 0), old,
                                    patchwork->job, error);

    const GArray *changes = patchwork_changes(patchwork, error);
    FileVersion new;
    for (unsigned i = 0; changes && i < changes->len; i++)
        if (g_array_index(changes, Change, i).old_path == file->path)
            sides_of(patchwork, &g_array_index(changes, Change, i), old, &new);
    return changes != NULL;
}

Edit *patchwork_edit(Patchwork *patchwork, const FileVersion *file, GError **error)
{
    Edit *edit = g_hash_table_lookup(patchwork->edits, file->path);
    FileVersion old = { 0 };
    if (edit || !find_old_side(patchwork, file, &old, error))
        return edit;

    edit = edit_load(patchwork->repo, &old, file, error);
    if (edit)
        g_hash_table_insert(patchwork->edits, (char *)file->path, edit);
    return edit;
}

const GPtrArray *patchwork_sources(Patchwork *patchwork, GError **error)
{
    const GArray *changes = patchwork_changes(patchwork, error);
    if (patchwork->sources || !changes)
        return patchwork->sources;

    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)edit_free);
    for (unsigned i = 0; i < changes->len && changes->len <= MAX_SOURCES; i++) {
        FileVersion old, new;
        sides_of(patchwork, &g_array_index(changes, Change, i), &old, &new);
        if (!old.path)
            continue;

        g_autoptr(Edit) edit = edit_load(patchwork->repo, &old, &new, error);
        if (!edit || !job_check(patchwork->job, error))
            return NULL;
        if (!edit->hunks->is_binary)
            g_ptr_array_add(sources, g_steal_pointer(&edit));
    }
    patchwork->sources = g_steal_pointer(&sources);
    return patchwork->sources;
}

Counterparts edit_counterparts(const Edit *edit, uint32_t line)
{
    const Hunk *hunk = hunks_adding(edit->hunks, line);
    uint32_t offset =
        (uint32_t)((uint64_t)(line - hunk->new_start) * hunk->old_count / hunk->new_count);
    return (Counterparts){
        .first = hunk->old_start + offset - MIN(offset, MAX_DISTANCE),
        .end = hunk->old_start + MIN(hunk->old_count, offset + MAX_DISTANCE),
        .expected = hunk->old_start + offset,
        .is_one_for_one = hunk->old_count == hunk->new_count,
    };
}

const Source *side_source(Side *side)
{
    if (!side->source)
        side->source = source_new(side->file.path ? side->file.path : "", side->blob->text);
    return side->source;
}

Code side_code(Side *side)
{
    if (!side->code)
        side->code = code_collect(side_source(side));
    return (Code){ &g_array_index(side->code, Token, 0), side->code->len };
}

bool side_has_code(Side *side, uint32_t first, uint32_t count)
{
    for (uint32_t line = first; line < first + count; line++)
        if (source_line_has_code(side_source(side), line))
            return true;
    return false;
}

const Function *side_function(Side *side, const char *name)
{
    if (!side->functions) {
        const GArray *all = source_functions(side_source(side));
        side->functions = g_hash_table_new(g_str_hash, g_str_equal);
        for (unsigned i = all->len; i-- > 0;)
            g_hash_table_insert(side->functions, g_array_index(all, Function, i).name,
                                &g_array_index(all, Function, i));
    }
    return g_hash_table_lookup(side->functions, name);
}

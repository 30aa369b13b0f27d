#include "szz/commit_edits.h"

#include "git/blame.h"
#include "git/renames.h"
#include "git/unfetched.h"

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

CommitEdits *commit_edits_new(Repo *repo, const Oid *commit, Job *job, GError **error)
{
    CommitEdits edits = { .repo = repo, .job = job };
    if (!commit_load(repo, commit, &edits.commit, error))
        return NULL;
    edits.edits = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)edit_free);
    return g_memdup2(&edits, sizeof edits);
}

CommitEdits *commit_edits_new_reversed(Repo *repo, const Oid *commit, Job *job, GError **error)
{
    CommitEdits *edits = commit_edits_new(repo, commit, job, error);
    if (edits)
        edits->is_reversed = true;
    return edits;
}

void commit_edits_free(CommitEdits *edits)
{
    g_clear_pointer(&edits->sources, g_ptr_array_unref);
    g_clear_pointer(&edits->changes, g_array_unref);
    g_hash_table_unref(edits->edits);
    g_free(edits);
}

const GArray *commit_edits_changes(CommitEdits *edits, GError **error)
{
    if (!edits->changes)
        edits->changes = commit_changes(edits->repo, &edits->commit, edits->job, error);
    return edits->changes;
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

static void sides_of(const CommitEdits *edits, const Change *change, FileVersion *old,
                     FileVersion *new)
{
    const Commit *commit = &edits->commit;
    Oid parent = commit->parent_count ? *commit_parent(commit, 0) : (Oid){ 0 };
    *(edits->is_reversed ? new : old) = (FileVersion){ parent, change->old_path, change->old_blob };
    *(edits->is_reversed ? old : new) =
        (FileVersion){ commit->oid, change->new_path, change->new_blob };
}

static bool find_old_side(CommitEdits *edits, const FileVersion *file, FileVersion *old,
                          GError **error)
{
    const Commit *commit = &edits->commit;
    if (!edits->is_reversed)
        return !commit->parent_count ||
               blame_parent_version(edits->repo, file, commit_parent(commit, 0), old, edits->job,
                                    error);

    const GArray *changes = commit_edits_changes(edits, error);
    FileVersion new;
    for (unsigned i = 0; changes && i < changes->len; i++)
        if (g_array_index(changes, Change, i).old_path == file->path)
            sides_of(edits, &g_array_index(changes, Change, i), old, &new);
    return changes != NULL;
}

Edit *commit_edits_of_file(CommitEdits *edits, const FileVersion *file, GError **error)
{
    Edit *edit = g_hash_table_lookup(edits->edits, file->path);
    FileVersion old = { 0 };
    if (edit || !find_old_side(edits, file, &old, error))
        return edit;

    edit = edit_load(edits->repo, &old, file, error);
    if (edit)
        g_hash_table_insert(edits->edits, (char *)file->path, edit);
    return edit;
}

/* Whether a partial clone lacks @change, and the files read so far are unlikely to stem from it. */
static bool is_done_without(CommitEdits *edits, const Change *change)
{
    if (!change_is_unfetched(edits->repo, change))
        return false;

    g_autoptr(GList) paths = g_hash_table_get_keys(edits->edits);
    for (const GList *path = paths; path; path = path->next)
        if (change_is_likely_source(edits->repo, change, path->data))
            return false;
    return change_is_passed_over(edits->repo, change, edits->job);
}

const GPtrArray *commit_edits_sources(CommitEdits *edits, GError **error)
{
    const GArray *changes = commit_edits_changes(edits, error);
    if (edits->sources || !changes)
        return edits->sources;

    g_autoptr(GPtrArray) sources = g_ptr_array_new_with_free_func((GDestroyNotify)edit_free);
    for (unsigned i = 0; i < changes->len && changes->len <= MAX_SOURCES; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        FileVersion old, new;
        sides_of(edits, change, &old, &new);
        if (!old.path || is_done_without(edits, change))
            continue;

        g_autoptr(Edit) edit = edit_load(edits->repo, &old, &new, error);
        if (!edit || !job_check(edits->job, error))
            return NULL;
        if (!edit->hunks->is_binary)
            g_ptr_array_add(sources, g_steal_pointer(&edit));
    }
    edits->sources = g_steal_pointer(&sources);
    return edits->sources;
}

Counterparts edit_counterparts(const Edit *edit, uint32_t line)
{
    const Hunk *hunk = hunks_adding(edit->hunks, line);
    g_assert(hunk);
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

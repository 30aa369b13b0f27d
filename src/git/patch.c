#include "git/patch.h"

#include "git/blob.h"
#include "git/hunks.h"
#include "git/internal.h"
#include "git/renames.h"
#include "git/unfetched.h"

#define CONTEXT_LINES 3

typedef struct {
    FileVersion file;
    Blob *blob;
} Side;

static void side_clear(Side *side)
{
    g_clear_pointer(&side->blob, blob_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Side, side_clear)

static void patch_line_clear(void *data)
{
    g_free(((PatchLine *)data)->text);
}

/* Takes @text. */
static void add_heading(GArray *patch, PatchLineKind kind, const FileVersion *file, char *text)
{
    PatchLine line = { kind, { *file, 0 }, NULL };
    line.text = text;
    g_array_append_val(patch, line);
}

static void add_lines(GArray *patch, PatchLineKind kind, const Side *side, uint32_t first,
                      uint32_t end)
{
    for (uint32_t number = first; number < end && number <= side->blob->line_count; number++) {
        PatchLine line = { kind, { side->file, number }, slice_dup(blob_line(side->blob, number)) };
        g_array_append_val(patch, line);
    }
}

static void add_hunks(GArray *patch, const Hunks *hunks, const Side *old, const Side *new)
{
    uint32_t shown = 0; /* the new side's first line that is not yet in the patch */
    for (uint32_t i = 0; i < hunks->count; i++) {
        const Hunk *hunk = &hunks->items[i];
        uint32_t lead = MIN(hunk->new_start - 1, CONTEXT_LINES);
        if (hunk->new_start - lead > shown) {
            shown = hunk->new_start - lead;
            add_heading(patch, PATCH_HUNK, &new->file,
                        g_strdup_printf("@@ -%u +%u @@", hunk->old_start - lead, shown));
        }

        uint32_t end = hunk->new_start + hunk->new_count;
        uint32_t next = i + 1 < hunks->count ? hunk[1].new_start : UINT32_MAX;
        add_lines(patch, PATCH_CONTEXT, new, shown, hunk->new_start);
        add_lines(patch, PATCH_REMOVED, old, hunk->old_start, hunk->old_start + hunk->old_count);
        add_lines(patch, PATCH_ADDED, new, hunk->new_start, end);
        shown = MIN(end + CONTEXT_LINES, next);
        add_lines(patch, PATCH_CONTEXT, new, end, shown);
    }
}

static char *describe(const Change *change, const Hunks *hunks)
{
    const char *binary = hunks->is_binary ? " (binary)" : "";
    if (!change->old_path || !change->new_path)
        return g_strdup_printf("%s (%s)%s", change_path(change),
                               change->new_path ? "new" : "deleted", binary);
    if (change->old_path != change->new_path)
        return g_strdup_printf("%s (was %s)%s", change->new_path, change->old_path, binary);
    return g_strdup_printf("%s%s", change->new_path, hunks->count ? binary : " (mode)");
}

static bool add_change(GArray *patch, Repo *repo, const Commit *commit, const Change *change,
                       GError **error)
{
    if (change_is_unfetched(repo, change)) {
        FileVersion file = { commit->oid, change_path(change), change->new_blob };
        add_heading(patch, PATCH_FILE, &file, g_strdup_printf("%s (not fetched)", file.path));
        return true;
    }

    const Hunks *hunks =
        hunks_between(repo, &change->old_blob, &change->new_blob, DIFF_EXACT, error);
    if (!hunks)
        return false;

    g_auto(Side) old = { { .path = change->old_path, .blob = change->old_blob }, NULL };
    g_auto(Side) new = { { commit->oid, change_path(change), change->new_blob }, NULL };
    add_heading(patch, PATCH_FILE, &new.file, describe(change, hunks));
    if (hunks->is_binary)
        return true;

    if (commit->parent_count)
        old.file.commit = *commit_parent(commit, 0);
    old.blob = blob_load(repo, &change->old_blob, error);
    new.blob = old.blob ? blob_load(repo, &change->new_blob, error) : NULL;
    if (new.blob)
        add_hunks(patch, hunks, &old, &new);
    return new.blob != NULL;
}

GArray *patch_of_commit(Repo *repo, const Oid *oid, Job *job, GError **error)
{
    Commit commit = { 0 };
    if (!commit_load(repo, oid, &commit, error))
        return NULL;
    g_autoptr(GArray) changes = commit_changes(repo, &commit, job, error);
    if (!changes)
        return NULL;

    g_autoptr(GArray) patch = g_array_new(false, false, sizeof(PatchLine));
    g_array_set_clear_func(patch, patch_line_clear);
    for (unsigned i = 0; i < changes->len; i++)
        if (!job_step(job, "Comparing files", i, changes->len, error) ||
            !add_change(patch, repo, &commit, &g_array_index(changes, Change, i), error))
            return NULL;
    return g_steal_pointer(&patch);
}

bool commit_stats(Repo *repo, const Oid *oid, CommitStats *stats, Job *job, GError **error)
{
    Commit commit = { 0 };
    g_autoptr(GArray) changes =
        commit_load(repo, oid, &commit, error) ? commit_changes(repo, &commit, job, error) : NULL;

    *stats = (CommitStats){ 0 };
    for (unsigned i = 0; changes && i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        if (change_is_passed_over(repo, change, job))
            continue;
        const Hunks *hunks =
            hunks_between(repo, &change->old_blob, &change->new_blob, DIFF_EXACT, error);
        if (!hunks || !job_check(job, error))
            return false;
        for (uint32_t at = 0; at < hunks->count && !hunks->is_binary; at++) {
            stats->added += hunks->items[at].new_count;
            stats->removed += hunks->items[at].old_count;
        }
    }
    return changes != NULL;
}

/* A larger file is said to differ, as a binary one is. */
#define MAX_FILE_BYTES (2 << 20)

static GString *diff_trees(Repo *repo, const Oid *old, const Oid *new, size_t max_files,
                           GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&repo->lock);
    g_autoptr(git_tree) old_tree = NULL;
    g_autoptr(git_tree) new_tree = NULL;
    g_autoptr(git_diff) diff = NULL;
    g_auto(git_buf) text = { 0 };
    git_diff_options options = GIT_DIFF_OPTIONS_INIT;
    options.max_size = MAX_FILE_BYTES;
    options.old_prefix = "a/"; /* whatever diff.noprefix says */
    options.new_prefix = "b/";

    bool ok = (!oid_is_set(old) || git_tree_lookup(&old_tree, repo->handle, to_git(old)) == 0) &&
              git_tree_lookup(&new_tree, repo->handle, to_git(new)) == 0 &&
              git_diff_tree_to_tree(&diff, repo->handle, old_tree, new_tree, &options) == 0;
    if (ok && git_diff_num_deltas(diff) > max_files) {
        error_set(error, ERROR_USAGE, "it changes more than %zu files", max_files);
        return NULL;
    }
    if (!ok || git_diff_find_similar(diff, NULL) < 0 ||
        git_diff_to_buf(&text, diff, GIT_DIFF_FORMAT_PATCH) < 0) {
        error_from_git(error, "cannot compare its files in %s", repo->root);
        return NULL;
    }
    return g_string_new_len(text.ptr, (gssize)text.size);
}

GString *unified_diff(Repo *repo, const Oid *oid, size_t max_files, GError **error)
{
    Commit commit = { 0 };
    Commit parent = { 0 };
    if (!commit_load(repo, oid, &commit, error) ||
        (commit.parent_count && !commit_load(repo, commit_parent(&commit, 0), &parent, error)))
        return NULL;
    if (commit.is_boundary) {
        error_set(error, ERROR_NOT_FOUND,
                  "the shallow clone %s lacks its parent; run git fetch --unshallow", repo->root);
        return NULL;
    }
    if (repo->is_partial) {
        g_autoptr(GArray) changes = tree_compare(repo, &parent.tree, &commit.tree, NULL, error);
        if (!changes || (changes->len <= max_files && !changes_check_fetched(repo, changes, error)))
            return NULL;
    }
    return diff_trees(repo, &parent.tree, &commit.tree, max_files, error);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_patch, git_patch_free)

/* libgit2 gives every buffer the mode of a plain file, which ends a line of the heading. */
static void set_mode(GString *text, uint32_t mode)
{
    static const char plain[] = " 100644\n";
    char *at = strstr(text->str, plain), *body = strstr(text->str, "\n@@ ");
    char digits[sizeof plain];
    g_snprintf(digits, sizeof digits, " %06o\n", mode);
    if (at && (!body || at < body))
        g_string_overwrite(text, (size_t)(at - text->str), digits);
}

/* A changed mode has lines of its own in the heading. */
static void change_mode(GString *text, uint32_t old, uint32_t new)
{
    static const char plain[] = " 100644";
    char *index = strstr(text->str, "\nindex ");
    g_autofree char *modes = g_strdup_printf("\nold mode %o\nnew mode %o", old, new);
    g_string_erase(text, strstr(index, plain) - text->str, sizeof plain - 1);
    g_string_insert(text, index - text->str, modes);
}

bool patch_append_file(GString *patch, const char *path, PatchSide old, PatchSide new,
                       unsigned context, GError **error)
{
    /* git writes a file that becomes a link as a deletion and an addition. */
    PatchSide none = { slice_of("") };
    if (old.mode && new.mode && (old.mode == GIT_FILEMODE_LINK) != (new.mode == GIT_FILEMODE_LINK))
        return patch_append_file(patch, path, old, none, context, error) &&
               patch_append_file(patch, path, none, new, context, error);
    if (old.mode && new.mode && slice_equal(old.text, new.text)) {
        g_string_append_printf(patch, "diff --git a/%s b/%s\nold mode %o\nnew mode %o\n", path,
                               path, old.mode, new.mode);
        return true;
    }

    git_diff_options options = GIT_DIFF_OPTIONS_INIT;
    options.context_lines = context;
    options.flags = GIT_DIFF_SHOW_BINARY;
    options.id_abbrev = OID_HEX_SIZE;
    g_autoptr(git_patch) made = NULL;
    g_auto(git_buf) printed = { 0 };
    if (git_patch_from_buffers(&made, old.mode ? old.text.data : NULL, old.text.len, path,
                               new.mode ? new.text.data : NULL, new.text.len, path, &options) < 0 ||
        git_patch_to_buf(&printed, made) < 0)
        return error_from_git(error, "cannot write a patch for %s", path);

    g_autoptr(GString) text = g_string_new_len(printed.ptr, (gssize)printed.size);
    if (old.mode && new.mode && old.mode != new.mode)
        change_mode(text, old.mode, new.mode);
    else
        set_mode(text, old.mode ? old.mode : new.mode);
    slice_append(patch, slice_of_string(text));
    return true;
}

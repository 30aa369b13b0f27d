#include "git/snapshot.h"

#include "base/date.h"
#include "base/text.h"
#include "git/commit.h"
#include "git/filter.h"
#include "git/internal.h"
#include "git/products.h"
#include "git/stage.h"

/* Makes a tree, in memory, that differs from another in some files. */

typedef struct {
    uint32_t mode;
    Oid oid; /* not set for a file that is to go */
} TreeEntry;

static int compare_paths(const void *a, const void *b, void *unused G_GNUC_UNUSED)
{
    return strcmp(a, b);
}

/* An empty GTree from paths to TreeEntry, which owns both. */
static GTree *tree_edits_new(void)
{
    return g_tree_new_full(compare_paths, NULL, g_free, g_free);
}

static void tree_edits_set(GTree *edits, const char *path, TreeEntry entry)
{
    g_tree_replace(edits, g_strdup(path), g_memdup2(&entry, sizeof entry));
}

/* A folder's name gets a slash, which also gives the order that git keeps entries in. */
static bool read_entries(Repo *repo, const Oid *oid, GTree *entries, GError **error)
{
    g_autoptr(git_tree) tree = repo_lookup(repo, oid, GIT_OBJECT_TREE, error);
    for (size_t i = 0; tree && i < git_tree_entrycount(tree); i++) {
        const git_tree_entry *entry = git_tree_entry_byindex(tree, i);
        git_filemode_t mode = git_tree_entry_filemode(entry);
        g_autofree char *name =
            g_strconcat(git_tree_entry_name(entry), mode == GIT_FILEMODE_TREE ? "/" : "", NULL);
        tree_edits_set(entries, name, (TreeEntry){ mode, *from_git(git_tree_entry_id(entry)) });
    }
    return tree != NULL;
}

/* git keeps no empty folder, so for one the result is not set. */
static Oid write_entries(Repo *repo, GTree *entries)
{
    g_autoptr(GString) content = g_string_new(NULL);
    for (GTreeNode *node = g_tree_node_first(entries); node; node = g_tree_node_next(node)) {
        const char *name = g_tree_node_key(node);
        const TreeEntry *entry = g_tree_node_value(node);
        if (!oid_is_set(&entry->oid))
            continue;
        g_string_append_printf(content, "%o %.*s", entry->mode, (int)strcspn(name, "/"), name);
        slice_append(g_string_append_c(content, '\0'), oid_slice(&entry->oid));
    }
    return content->len ? made_add(repo->made, GIT_OBJECT_TREE, slice_of_string(content))
                        : (Oid){ 0 };
}

/* Makes the edits from *@next on whose paths start with @folder, and moves *@next past them. */
static bool edit_folder(Repo *repo, Oid *tree, Slice folder, GTreeNode **next, GError **error)
{
    g_autoptr(GTree) entries = tree_edits_new();
    if (oid_is_set(tree) && !read_entries(repo, tree, entries, error))
        return false;

    while (*next && strncmp(g_tree_node_key(*next), folder.data, folder.len) == 0) {
        const char *path = g_tree_node_key(*next), *slash = strchr(path + folder.len, '/');
        if (!slash) {
            tree_edits_set(entries, path + folder.len, *(TreeEntry *)g_tree_node_value(*next));
            *next = g_tree_node_next(*next);
            continue;
        }

        Slice inner = { path, (size_t)(slash + 1 - path) };
        g_autofree char *name = slice_dup(slice_skip(inner, folder.len));
        const TreeEntry *old = g_tree_lookup(entries, name);
        TreeEntry entry = old ? *old : (TreeEntry){ .mode = GIT_FILEMODE_TREE };
        if (!edit_folder(repo, &entry.oid, inner, next, error))
            return false;
        tree_edits_set(entries, name, entry);
    }
    *tree = write_entries(repo, entries);
    return true;
}

/* Changes *@tree to the name of a tree that has @edits. */
static bool tree_edit(Repo *repo, Oid *tree, GTree *edits, GError **error)
{
    GTreeNode *first = g_tree_node_first(edits);
    if (!edit_folder(repo, tree, slice_of(""), &first, error))
        return false;
    g_assert(!first); /* every path lies under the top folder */
    if (!oid_is_set(tree))
        *tree = made_add(repo->made, GIT_OBJECT_TREE, slice_of(""));
    return true;
}

/* Finding the files of the work tree that differ from HEAD's. */

#define STAGE "Reading the work tree"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree_entry, git_tree_entry_free)

typedef struct {
    Repo *repo;
    git_repository *handle;
    git_tree *head;
    GTree *edits;
    Job *job;
    git_index *index;
    GHashTable *kinds; /* the extensions of the tracked files that have changed */
} Survey;

static void survey_clear(Survey *survey)
{
    git_index_free(survey->index);
    g_hash_table_unref(survey->kinds);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, survey_clear)

static bool is_set(git_repository *handle, const char *setting)
{
    g_autoptr(git_config) config = NULL;
    int value = 0;
    return git_repository_config(&config, handle) == 0 &&
           git_config_get_bool(&value, config, setting) == 0 && value;
}

/* libgit2 overlooks this file, which is where git sparse-checkout keeps its settings. */
static void add_work_tree_config(git_repository *handle)
{
    g_autofree char *path = g_build_filename(git_repository_path(handle), "config.worktree", NULL);
    g_autoptr(git_config) config = NULL;
    if (is_set(handle, "extensions.worktreeConfig") && git_repository_config(&config, handle) == 0)
        git_config_add_file_ondisk(config, path, GIT_CONFIG_LEVEL_APP, handle, false);
}

static bool open_index(Survey *survey)
{
    survey->index = stage_open(survey->handle);
    return survey->index || index_stand_in(&survey->index, survey->handle, survey->head);
}

/* Whether the file is missing because a sparse checkout leaves it out. */
static bool is_left_out(const Survey *survey, const char *path)
{
    const git_index_entry *entry = git_index_get_bypath(survey->index, path, 0);
    return entry && entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE;
}

static const char *extension_of(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot : "";
}

/* Logs and notes lie about in a work tree. A file that is part of a change is like the rest of it.
 */
static bool is_worth_adopting(const Survey *survey, const char *path)
{
    g_autofree char *full = g_build_filename(survey->repo->root, path, NULL);
    if (g_str_has_suffix(path, "/") || !g_hash_table_contains(survey->kinds, extension_of(path)))
        return false;

    /* Neither it nor an untracked folder around it may be a build's. */
    for (char *end; strlen(full) > strlen(survey->repo->root) && (end = strrchr(full, '/'));
         *end = '\0')
        if (git_index_find_prefix(NULL, survey->index, full + strlen(survey->repo->root) + 1) < 0 &&
            product_is_at(full))
            return false;
    return true;
}

/* With its line ends and $Id$ as git would store them. */
static bool read_file(const Survey *survey, const char *path, TreeEntry *entry, GError **error)
{
    g_autofree char *full = g_build_filename(survey->repo->root, path, NULL);
    g_autofree char *target = g_file_read_link(full, NULL);
    if (target) {
        *entry = (TreeEntry){ GIT_FILEMODE_LINK,
                              made_add(survey->repo->made, GIT_OBJECT_BLOB, slice_of(target)) };
        return true;
    }

    if (filter_applies(survey->handle, path))
        return filter_blob(survey->repo, survey->handle, survey->index, path, &entry->oid) ||
               error_set(error, ERROR_FAILED, "cannot read %s; check its permissions", full);

    g_autoptr(git_filter_list) filters = NULL;
    g_auto(git_buf) text = { 0 };
    if (git_filter_list_load(&filters, survey->handle, NULL, path, GIT_FILTER_TO_ODB,
                             GIT_FILTER_ALLOW_UNSAFE) < 0 ||
        git_filter_list_apply_to_file(&text, filters, survey->handle, path) < 0)
        return error_from_git(error, "cannot read %s", full);
    entry->oid = made_add(survey->repo->made, GIT_OBJECT_BLOB, (Slice){ text.ptr, text.size });
    return true;
}

/* A file may differ only in the index, or only in its mode; that is no edit. */
static bool add_file(Survey *survey, const git_diff_file *file, GError **error)
{
    TreeEntry entry = { .mode = file->mode == GIT_FILEMODE_BLOB_EXECUTABLE ? file->mode
                                                                           : GIT_FILEMODE_BLOB };
    g_autoptr(git_tree_entry) old = NULL;
    if (!read_file(survey, file->path, &entry, error))
        return false;
    if (git_tree_entry_bypath(&old, survey->head, file->path) == 0 &&
        oid_equal(from_git(git_tree_entry_id(old)), &entry.oid))
        g_tree_remove(survey->edits, file->path);
    else
        tree_edits_set(survey->edits, file->path, entry);
    return true;
}

static bool add_tracked(Survey *survey, const git_diff_delta *delta, GError **error)
{
    const char *path = delta->new_file.path;
    if (delta->status == GIT_DELTA_UNTRACKED || delta->new_file.mode == GIT_FILEMODE_COMMIT)
        return true;
    if (delta->new_file.mode && !add_file(survey, &delta->new_file, error))
        return false;

    bool is_deleted = delta->status == GIT_DELTA_DELETED &&
                      delta->old_file.mode != GIT_FILEMODE_COMMIT && !is_left_out(survey, path);
    if (is_deleted)
        tree_edits_set(survey->edits, path, (TreeEntry){ 0 });
    if (is_deleted || (*extension_of(path) && g_tree_lookup(survey->edits, path)))
        g_hash_table_add(survey->kinds, g_strdup(extension_of(path)));
    return true;
}

static bool adopt_untracked(Survey *survey, const git_diff *diff, GError **error)
{
    unsigned count = 0;
    const char *example = NULL;
    for (size_t i = 0; i < git_diff_num_deltas(diff); i++) {
        const git_diff_delta *delta = git_diff_get_delta(diff, i);
        if (delta->status != GIT_DELTA_UNTRACKED ||
            !is_worth_adopting(survey, delta->new_file.path))
            continue;
        if (!job_check(survey->job, error) || !add_file(survey, &delta->new_file, error))
            return false;
        example = delta->new_file.path;
        count++;
    }
    if (example)
        job_notice(survey->job, "the uncommitted changes include %u new file%s, such as %s", count,
                   text_plural(count), example);
    return true;
}

static int stop_if_cancelled(const git_diff *diff G_GNUC_UNUSED, const char *old G_GNUC_UNUSED,
                             const char *new G_GNUC_UNUSED, void *job)
{
    return job_is_cancelled(job) ? GIT_EUSER : 0;
}

/*
 * Adds those files to @edits, with their content as git would store it. @handle is the caller's
 * own, and
 * @head is the tree that it has checked out.
 */
static bool find_uncommitted(Repo *repo, git_repository *handle, git_tree *head, GTree *edits,
                             Job *job, GError **error)
{
    g_auto(Survey)
        survey = { repo, handle,
                   head, edits,
                   job,  .kinds = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL) };
    git_diff_options options = GIT_DIFF_OPTIONS_INIT;
    options.flags = GIT_DIFF_INCLUDE_UNTRACKED | GIT_DIFF_RECURSE_UNTRACKED_DIRS |
                    GIT_DIFF_INCLUDE_TYPECHANGE | GIT_DIFF_IGNORE_SUBMODULES;
    options.progress_cb = stop_if_cancelled;
    options.payload = job;

    g_autoptr(git_diff) diff = NULL;
    add_work_tree_config(handle);
    if (!open_index(&survey) ||
        git_diff_tree_to_workdir_with_index(&diff, handle, head, &options) < 0)
        return job_check(job, error) &&
               error_from_git(error, "cannot tell what has changed in %s", repo->root);
    if (git_index_has_conflicts(survey.index))
        return error_set(error, ERROR_FAILED,
                         "%s has unresolved conflicts; resolve them and git add the files",
                         repo->root);

    size_t count = git_diff_num_deltas(diff);
    for (size_t i = 0; i < count; i++)
        if (!job_step(job, STAGE, i, count, error) ||
            !add_tracked(&survey, git_diff_get_delta(diff, i), error))
            return false;
    return adopt_untracked(&survey, diff, error);
}

/* Making the commit. */

/* A handle of our own, since its index and its settings may have to be replaced. */
static git_repository *open_work_tree(const Repo *repo, GError **error)
{
    g_autoptr(git_repository) handle = repo_open_handle(repo);
    if (repo_is_bare(repo))
        error_set(error, ERROR_FAILED,
                  "%s is a bare repository, so it has no uncommitted changes; name a commit",
                  repo->root);
    else if (!handle)
        error_from_git(error, "cannot open %s", repo->root);
    else if (git_repository_head_unborn(handle) == 1)
        error_set(error, ERROR_FAILED,
                  "the branch in %s has no commits yet, so the changes have no history; make one "
                  "first",
                  repo->root);
    else if (git_repository_state(handle) == GIT_REPOSITORY_STATE_MERGE)
        error_set(error, ERROR_FAILED,
                  "a merge is in progress in %s; commit it, or run git merge --abort", repo->root);
    else
        return g_steal_pointer(&handle);
    return NULL;
}

/* By whoever would commit it, now, and never before its parent. */
static Oid make_commit(Repo *repo, git_repository *handle, const Oid *tree, const Commit *parent)
{
    g_autoptr(git_signature) user = NULL;
    git_signature_default(&user, handle);
    g_autofree char *signature =
        g_strdup_printf("%s <%s> %" G_GINT64_FORMAT " +0000", user ? user->name : "you",
                        user ? user->email : "", MAX(date_now(), parent->time));
    g_autofree char *text =
        g_strdup_printf("tree %s\nparent %s\nauthor %s\ncommitter %s\n\n", oid_hex(tree).text,
                        oid_hex(&parent->oid).text, signature, signature);
    return made_add(repo->made, GIT_OBJECT_COMMIT, slice_of(text));
}

bool snapshot_take(Repo *repo, Oid *commit, Job *job, GError **error)
{
    g_autoptr(git_repository) handle = open_work_tree(repo, error);
    Commit head = { 0 };
    Oid oid;
    if (!handle || !repo_resolve(repo, "HEAD", &oid, error) ||
        !commit_load(repo, &oid, &head, error))
        return false;

    g_autoptr(git_tree) files = NULL;
    if (git_tree_lookup(&files, handle, to_git(&head.tree)) < 0)
        return error_from_git(error, "cannot read the files of HEAD in %s", repo->root);

    g_autoptr(GTree) edits = tree_edits_new();
    Oid tree = head.tree;
    if (!find_uncommitted(repo, handle, files, edits, job, error) ||
        !tree_edit(repo, &tree, edits, error))
        return false;
    if (!g_tree_nnodes(edits) || oid_equal(&tree, &head.tree))
        return error_set(error, ERROR_NOT_FOUND,
                         "%s has no uncommitted changes; git add any new file, or name a commit",
                         repo->root);

    *commit = make_commit(repo, handle, &tree, &head);
    return true;
}

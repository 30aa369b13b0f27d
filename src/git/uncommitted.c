#include "git/uncommitted.h"

#include "base/text.h"
#include "git/layout.h"
#include "git/products.h"
#include "source/language.h"

#include <git2/sys/repository.h>

#define STAGE "Reading the work tree"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_config, git_config_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_filter_list, git_filter_list_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree_entry, git_tree_entry_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(git_buf, git_buf_dispose)

typedef struct {
    Repo *repo;
    git_repository *handle;
    git_tree *head;
    GTree *edits;
    Job *job;
    git_index *index;
    char *cone;         /* the sparse checkout's patterns, if the index cannot tell what it omits */
    GHashTable *gone;   /* the extensions of the deleted files */
    GPtrArray *adopted; /* the paths of the untracked files that count; borrowed */
} Survey;

static void survey_clear(Survey *survey)
{
    git_index_free(survey->index);
    g_free(survey->cone);
    g_hash_table_unref(survey->gone);
    g_ptr_array_unref(survey->adopted);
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

/* libgit2 refuses a split or sparse index; HEAD's files then stand in for it. */
static bool open_index(Survey *survey)
{
    git_repository *handle = survey->handle;
    if (git_repository_index(&survey->index, handle) == 0)
        return true;

    if (is_set(handle, "core.sparseCheckout"))
        survey->cone = layout_read(git_repository_path(handle), "info/sparse-checkout");
    return git_index_new(&survey->index) == 0 &&
           git_index_read_tree(survey->index, survey->head) == 0 &&
           git_repository_set_index(handle, survey->index) == 0;
}

/* A cone has the files at the top, those in each "/a/", and all below it unless that is negated. */
static bool cone_has(const char *cone, const char *path)
{
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        g_autofree char *listed = g_strdup_printf("\n/%.*s/\n", (int)(slash - path), path);
        g_autofree char *shallow = g_strdup_printf("\n!/%.*s/*/\n", (int)(slash - path), path);
        if (!strstr(cone, listed))
            return false;
        if (!strstr(cone, shallow))
            return true;
    }
    return g_str_has_prefix(cone, "/*\n");
}

/* Whether the file is missing because a sparse checkout leaves it out. */
static bool is_left_out(const Survey *survey, const char *path)
{
    const git_index_entry *entry = git_index_get_bypath(survey->index, path, 0);
    return (entry && entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE) ||
           (survey->cone && !cone_has(survey->cone, path));
}

static const char *extension_of(const char *path)
{
    const char *dot = strrchr(path, '.');
    return dot && !strchr(dot, '/') ? dot : "";
}

/* Logs and notes lie about in a work tree, and are no part of a change. */
static bool is_worth_adopting(const Survey *survey, const char *path)
{
    g_autofree char *full = g_build_filename(survey->repo->root, path, NULL);
    if (g_str_has_suffix(path, "/") || (!language_find(path, slice_of(""))->name &&
                                        !g_hash_table_contains(survey->gone, extension_of(path))))
        return false;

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

    g_autoptr(git_filter_list) filters = NULL;
    g_auto(git_buf) text = { 0 };
    if (git_filter_list_load(&filters, survey->handle, NULL, path, GIT_FILTER_TO_ODB,
                             GIT_FILTER_ALLOW_UNSAFE) < 0 ||
        git_filter_list_apply_to_file(&text, filters, survey->handle, path) < 0)
        return error_from_git(error, "cannot read %s", full);
    entry->oid = made_add(survey->repo->made, GIT_OBJECT_BLOB, (Slice){ text.ptr, text.size });
    return true;
}

static bool needs_filter_program(const Survey *survey, const char *path)
{
    const char *filter = NULL;
    return git_attr_get(&filter, survey->handle, 0, path, "filter") == 0 &&
           git_attr_value(filter) == GIT_ATTR_VALUE_STRING;
}

/* A file may differ only in the index, or only in its mode; that is no edit. */
static bool add_file(Survey *survey, const git_diff_file *file, GError **error)
{
    if (needs_filter_program(survey, file->path)) {
        job_notice(survey->job, "files that git passes through a filter, as Git LFS's, are taken "
                                "as HEAD has them");
        return true;
    }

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

static void add_deletions(Survey *survey, const git_diff *diff)
{
    for (size_t i = 0; i < git_diff_num_deltas(diff); i++) {
        const git_diff_delta *delta = git_diff_get_delta(diff, i);
        const char *path = delta->old_file.path;
        if (delta->status == GIT_DELTA_DELETED && delta->old_file.mode != GIT_FILEMODE_COMMIT &&
            !is_left_out(survey, path)) {
            tree_edits_set(survey->edits, path, (TreeEntry){ 0 });
            g_hash_table_add(survey->gone, g_strdup(extension_of(path)));
        }
    }
}

static bool add_files(Survey *survey, const git_diff *diff, GError **error)
{
    for (size_t i = 0; i < git_diff_num_deltas(diff); i++) {
        const git_diff_delta *delta = git_diff_get_delta(diff, i);
        const git_diff_file *file = &delta->new_file;
        bool is_untracked = delta->status == GIT_DELTA_UNTRACKED;
        if (!file->mode || file->mode == GIT_FILEMODE_COMMIT ||
            (is_untracked && !is_worth_adopting(survey, file->path)))
            continue;
        if (!job_step(survey->job, STAGE, i, git_diff_num_deltas(diff), error) ||
            !add_file(survey, file, error))
            return false;
        if (is_untracked)
            g_ptr_array_add(survey->adopted, (char *)file->path);
    }

    unsigned adopted = survey->adopted->len;
    if (adopted)
        job_notice(survey->job, "the uncommitted changes include %u new file%s, such as %s",
                   adopted, text_plural(adopted), (const char *)survey->adopted->pdata[0]);
    return true;
}

static int stop_if_cancelled(const git_diff *diff G_GNUC_UNUSED, const char *old G_GNUC_UNUSED,
                             const char *new G_GNUC_UNUSED, void *job)
{
    return job_is_cancelled(job) ? GIT_EUSER : 0;
}

bool uncommitted_find(Repo *repo, git_repository *handle, git_tree *head, GTree *edits, Job *job,
                      GError **error)
{
    g_auto(Survey) survey = { repo,
                              handle,
                              head,
                              edits,
                              job,
                              .gone = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                              .adopted = g_ptr_array_new() };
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

    add_deletions(&survey, diff);
    return add_files(&survey, diff, error);
}

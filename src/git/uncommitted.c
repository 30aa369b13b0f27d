#include "git/uncommitted.h"

#include "base/text.h"
#include "git/internal.h"
#include "git/layout.h"
#include "git/products.h"

#define STAGE "Reading the work tree"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_filter_list, git_filter_list_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_tree_entry, git_tree_entry_free)

typedef struct {
    Repo *repo;
    git_repository *handle;
    git_tree *head;
    GTree *edits;
    Job *job;
    git_index *index;
    char *cone;        /* the sparse checkout's patterns, if the index cannot tell what it omits */
    GHashTable *kinds; /* the extensions of the tracked files that have changed */
} Survey;

static void survey_clear(Survey *survey)
{
    git_index_free(survey->index);
    g_free(survey->cone);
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
    git_repository *handle = survey->handle;
    if (git_repository_index(&survey->index, handle) == 0)
        return true;

    if (is_set(handle, "core.sparseCheckout"))
        survey->cone = layout_read(git_repository_path(handle), "info/sparse-checkout");
    return index_stand_in(&survey->index, handle, survey->head);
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

bool uncommitted_find(Repo *repo, git_repository *handle, git_tree *head, GTree *edits, Job *job,
                      GError **error)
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

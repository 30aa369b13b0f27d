#include "git/work_tree.h"

#include "git/filter.h"
#include "git/internal.h"
#include "git/stage.h"

#include <git2/sys/repository.h>

bool index_stand_in(git_index **index, git_repository *handle, const git_tree *head)
{
    return git_index_new(index) == 0 && (!head || git_index_read_tree(*index, head) == 0) &&
           git_repository_set_index(handle, *index) == 0;
}

/* libgit2 also lists what a sparse checkout leaves out, and filtered files that nobody has edited.
 */
static bool is_change(Repo *repo, git_repository *handle, git_index *index,
                      const git_diff_delta *delta)
{
    const char *path = delta->old_file.path;
    const git_index_entry *entry = git_index_get_bypath(index, path, 0);
    if (entry && entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE)
        return false;

    Oid blob;
    return delta->status != GIT_DELTA_MODIFIED || delta->old_file.mode != delta->new_file.mode ||
           !filter_applies(handle, path) || !filter_blob(repo, handle, index, path, &blob) ||
           !oid_equal(&blob, from_git(&delta->old_file.id));
}

bool work_tree_is_dirty(Repo *repo)
{
    g_autoptr(git_repository) handle = repo_is_bare(repo) ? NULL : repo_open_handle(repo);
    g_autoptr(git_object) tree = NULL;
    if (!handle || git_revparse_single(&tree, handle, "HEAD^{tree}") < 0)
        return false;

    g_autoptr(git_index) index = stage_open(handle);
    g_autoptr(git_diff) diff = NULL;
    git_diff_options options = GIT_DIFF_OPTIONS_INIT;
    options.flags = GIT_DIFF_IGNORE_SUBMODULES;
    if ((!index && !index_stand_in(&index, handle, (git_tree *)tree)) ||
        git_diff_tree_to_workdir_with_index(&diff, handle, (git_tree *)tree, &options) < 0)
        return true;

    for (size_t i = 0; i < git_diff_num_deltas(diff); i++)
        if (is_change(repo, handle, index, git_diff_get_delta(diff, i)))
            return true;
    return false;
}

/* A submodule is left out, since work_tree_is_dirty() does not look into one. */
static int add_tracked(const char *folder, const git_tree_entry *entry, void *paths)
{
    git_object_t type = git_tree_entry_type(entry);
    if (type != GIT_OBJECT_COMMIT)
        g_hash_table_add(paths, g_strconcat(folder, git_tree_entry_name(entry),
                                            type == GIT_OBJECT_TREE ? "/" : "", NULL));
    return 0;
}

GHashTable *work_tree_tracked(Repo *repo)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&repo->lock);
    g_autoptr(git_object) tree = NULL;
    g_autoptr(GHashTable) paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (repo_is_bare(repo) || git_revparse_single(&tree, repo->handle, "HEAD^{tree}") < 0 ||
        git_tree_walk((git_tree *)tree, GIT_TREEWALK_PRE, add_tracked, paths) < 0)
        return NULL;
    return g_steal_pointer(&paths);
}

#include "git/unified.h"

#include "git/commit.h"
#include "git/internal.h"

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
    g_auto(Commit) commit = { 0 };
    g_auto(Commit) parent = { 0 };
    if (!commit_load(repo, oid, &commit, error) ||
        (commit.parent_count && !commit_load(repo, commit_parent(&commit, 0), &parent, error)))
        return NULL;
    if (commit.is_boundary) {
        error_set(error, ERROR_NOT_FOUND,
                  "the shallow clone %s lacks its parent; git fetch --unshallow brings it",
                  repo->root);
        return NULL;
    }
    return diff_trees(repo, &parent.tree, &commit.tree, max_files, error);
}

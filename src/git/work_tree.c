#include "git/work_tree.h"

#include "base/decode.h"
#include "git/internal.h"
#include "git/repo.h"

#include <git2/sys/repository.h>

#define IGNORE_REVS ".git-blame-ignore-revs"

bool index_stand_in(git_index **index, git_repository *handle, const git_tree *head)
{
    return git_index_new(index) == 0 && (!head || git_index_read_tree(*index, head) == 0) &&
           git_repository_set_index(handle, *index) == 0;
}

/*
 * An empty index makes libgit2 compare contents, and the files that a sparse checkout leaves out
 * then look deleted.
 */
static bool differs_without_index(Repo *repo, git_tree *tree, const git_diff_options *options)
{
    g_autoptr(git_index) empty = NULL;
    g_autoptr(git_diff) diff = NULL;
    return index_stand_in(&empty, repo->handle, NULL) &&
           git_diff_tree_to_workdir(&diff, repo->handle, tree, options) == 0 &&
           git_diff_num_deltas_of_type(diff, GIT_DELTA_MODIFIED) > 0;
}

bool work_tree_is_dirty(Repo *repo)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&repo->lock);
    g_autoptr(git_object) tree = NULL;
    if (repo_is_bare(repo) || git_revparse_single(&tree, repo->handle, "HEAD^{tree}") < 0)
        return false;

    g_autoptr(git_diff) diff = NULL;
    git_diff_options options = GIT_DIFF_OPTIONS_INIT;
    options.flags = GIT_DIFF_IGNORE_SUBMODULES;
    repo->lacks_index |=
        !repo->lacks_index &&
        git_diff_tree_to_workdir_with_index(&diff, repo->handle, (git_tree *)tree, &options) < 0;
    if (repo->lacks_index)
        return differs_without_index(repo, (git_tree *)tree, &options);

    /* A sparse checkout with a plain index marks what it leaves out. */
    g_autoptr(git_index) index = NULL;
    git_repository_index(&index, repo->handle);
    for (size_t i = 0; i < git_diff_num_deltas(diff); i++) {
        const git_index_entry *entry =
            index ? git_index_get_bypath(index, git_diff_get_delta(diff, i)->old_file.path, 0)
                  : NULL;
        if (!entry || !(entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE))
            return true;
    }
    return false;
}

/* People edit these lists, so they come in any encoding. Returns whether there is one. */
static bool append_list(Input *input, GString *text)
{
    g_autoptr(GString) list = input ? decode_all(input, NULL) : NULL;
    if (list)
        g_string_append_printf(text, "%s\n", list->str);
    return list && list->len;
}

static bool append_file(const Repo *repo, const char *name, GString *text)
{
    g_autofree char *path = g_canonicalize_filename(name, repo->root);
    g_autoptr(Input) input =
        g_file_test(path, G_FILE_TEST_IS_REGULAR) ? input_open(path, NULL, NULL) : NULL;
    return append_list(input, text);
}

static void append_configured(Repo *repo, GString *text)
{
    g_autoptr(git_config) config = NULL;
    g_auto(git_buf) name = { 0 };
    if (git_repository_config_snapshot(&config, repo->handle) == 0 &&
        git_config_get_path(&name, config, "blame.ignoreRevsFile") == 0)
        append_file(repo, name.ptr, text);
}

/* A bare repository has the file only in HEAD. */
static void append_usual(Repo *repo, GString *text)
{
    g_autoptr(git_object) blob = NULL;
    if (append_file(repo, IGNORE_REVS, text) ||
        git_revparse_single(&blob, repo->handle, "HEAD:" IGNORE_REVS) < 0 ||
        git_object_type(blob) != GIT_OBJECT_BLOB)
        return;

    g_autoptr(Input) copy = input_new_scratch(IGNORE_REVS, NULL);
    if (copy && input_append(copy, bytes_of_blob((git_blob *)blob), NULL))
        append_list(copy, text);
}

bool work_tree_ignores(Repo *repo, const Oid *commit)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&repo->lock);
    if (!repo->ignored) {
        g_autoptr(GString) text = g_string_new(NULL);
        append_configured(repo, text);
        append_usual(repo, text);
        repo->ignored = layout_parse_commits(text->str);
    }
    return g_hash_table_contains(repo->ignored, commit);
}

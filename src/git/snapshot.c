#include "git/snapshot.h"

#include "base/date.h"
#include "git/commit.h"
#include "git/internal.h"
#include "git/uncommitted.h"

/* A handle of our own, since its index and its settings may have to be replaced. */
static git_repository *open_work_tree(const Repo *repo, GError **error)
{
    g_autoptr(git_repository) handle = NULL;
    if (repo_is_bare(repo))
        error_set(error, ERROR_FAILED,
                  "%s is a bare repository, so it has no uncommitted changes; name a commit",
                  repo->root);
    else if (git_repository_open(&handle, git_repository_path(repo->handle)) < 0)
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
    g_auto(Commit) head = { 0 };
    Oid oid;
    if (!handle || !repo_resolve(repo, "HEAD", &oid, error) ||
        !commit_load(repo, &oid, &head, error))
        return false;

    g_autoptr(git_tree) files = NULL;
    if (git_tree_lookup(&files, handle, to_git(&head.tree)) < 0)
        return error_from_git(error, "cannot read the files of HEAD in %s", repo->root);

    g_autoptr(GTree) edits = tree_edits_new();
    Oid tree = head.tree;
    if (!uncommitted_find(repo, handle, files, edits, job, error) ||
        !tree_edit(repo, &tree, edits, error))
        return false;
    if (!g_tree_nnodes(edits) || oid_equal(&tree, &head.tree))
        return error_set(error, ERROR_NOT_FOUND,
                         "%s has no uncommitted changes; git add any new file, or name a commit",
                         repo->root);

    *commit = make_commit(repo, handle, &tree, &head);
    return true;
}

#include "workspace/workspace.h"

#include "base/folder.h"
#include "git/products.h"
#include "git/scratch.h"
#include "git/tree.h"

#include <glib/gstdio.h>
#include <stdlib.h>

typedef struct {
    char *path; /* in the copy */
    char *content;
    size_t size;
    int mode;
} OwnFile;

/* What follows the project's root in @path: "" or with a leading slash; NULL if it lies outside. */
static const char *below_root(const Workspace *workspace, const char *path)
{
    const char *rest =
        g_str_has_prefix(path, workspace->original) ? path + strlen(workspace->original) : NULL;
    return rest && (!*rest || *rest == '/') ? rest : NULL;
}

char *workspace_path(const Workspace *workspace, const char *path)
{
    const char *below = below_root(workspace, path);
    return below ? g_strconcat(workspace->root, below, NULL) : NULL;
}

static bool is_tracked(const Workspace *workspace, const char *path)
{
    Oid head;
    FileVersion file;
    return repo_resolve(workspace->repo, "HEAD", &head, NULL) &&
           tree_file_at(workspace->repo, &head, g_intern_string(path), &file, NULL);
}

static void own_file_clear(void *file)
{
    g_free(((OwnFile *)file)->path);
    g_free(((OwnFile *)file)->content);
}

/* Editing such a file changes the key, so that no result of its older self is reused. */
static void note_own_file(Workspace *workspace, const char *path, const char *below, GString *key)
{
    GStatBuf status;
    g_autofree char *content = NULL;
    size_t size;
    if (g_stat(path, &status) != 0 || !S_ISREG(status.st_mode) || product_is_at(path) ||
        (below && is_tracked(workspace, below + 1)) ||
        !g_file_get_contents(path, &content, &size, NULL))
        return;

    g_autofree char *digest =
        g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const unsigned char *)content, size);
    g_string_append_printf(key, "\n%s", digest);
    if (below) {
        OwnFile file = { g_strconcat(workspace->root, below, NULL), g_steal_pointer(&content), size,
                         (int)(status.st_mode & ACCESSPERMS) };
        g_array_append_val(workspace->own_files, file);
    }
}

/* A path into the project must lead to the copy, and one out of it to where it did. */
static char *adopt_word(Workspace *workspace, const char *word, const char *here, GString *key)
{
    g_autofree char *path = g_canonicalize_filename(word, here);
    const char *below = below_root(workspace, path);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return g_strdup(word);

    note_own_file(workspace, path, below, key);
    if (below && g_path_is_absolute(word) && !product_is_at(path))
        return g_strconcat(workspace->root, below, NULL);
    return g_strdup(!below && g_str_has_prefix(word, "../") ? path : word);
}

/* Git's own variables, as a hook has them, would lead the command back to the user's repository. */
GStrv workspace_adopt_environment(const Workspace *workspace, GStrv environment)
{
    static const char *const dropped[] = { "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE",
                                           "GIT_COMMON_DIR" };
    environment = g_environ_setenv(environment, "PWD", workspace->folder, true);
    for (size_t i = 0; i < G_N_ELEMENTS(dropped); i++)
        environment = g_environ_unsetenv(environment, dropped[i]);
    return environment;
}

GStrv workspace_adopt_command(Workspace *workspace, const GPtrArray *words, GString *key)
{
    g_autofree char *here = real_path(".");
    GStrv adopted = g_new0(char *, words->len + 1);
    for (unsigned i = 0; i < words->len; i++)
        adopted[i] = adopt_word(workspace, words->pdata[i], here, key);
    return adopted;
}

Workspace *workspace_new(Repo *repo, const char *purpose, GError **error)
{
    TempFolder *made = temp_folder_new(NULL, purpose, error);
    if (!made)
        return NULL;

    Workspace *workspace = g_new0(Workspace, 1);
    workspace->repo = repo;
    workspace->original = real_path(repo_root(repo));
    workspace->temporary = made;
    workspace->scratch = temp_folder_path(made);
    workspace->own_files = g_array_new(false, false, sizeof(OwnFile));
    g_array_set_clear_func(workspace->own_files, own_file_clear);

    /* Builds sometimes take the project's name from its folder. */
    g_autofree char *name = g_path_get_basename(workspace->original);
    g_autofree char *here = real_path(".");
    const char *below = repo_is_bare(repo) ? NULL : below_root(workspace, here);
    workspace->root = g_build_filename(workspace->scratch, name, NULL);
    workspace->folder = g_strconcat(workspace->root, below, NULL);
    workspace->below = g_strdup(below ? below : "");
    return workspace;
}

void workspace_free(Workspace *workspace)
{
    temp_folder_free(workspace->temporary);
    g_free(workspace->original);
    g_free(workspace->root);
    g_free(workspace->folder);
    g_free(workspace->below);
    g_array_unref(workspace->own_files);
    g_free(workspace);
}

static bool make_folder(const char *path, GError **error)
{
    return g_mkdir_with_parents(path, 0777) == 0 || error_from_errno(error, "cannot make %s", path);
}

static bool place_own_files(const Workspace *workspace, GError **error)
{
    for (unsigned i = 0; i < workspace->own_files->len; i++) {
        const OwnFile *file = &g_array_index(workspace->own_files, OwnFile, i);
        g_autofree char *folder = g_path_get_dirname(file->path);
        if (!g_file_test(file->path, G_FILE_TEST_EXISTS) &&
            (!make_folder(folder, error) ||
             !g_file_set_contents_full(file->path, file->content, (gssize)file->size,
                                       G_FILE_SET_CONTENTS_NONE, file->mode, error)))
            return false;
    }
    return true;
}

static bool copy_commit(const Workspace *workspace, const Oid *commit, Job *job, GError **error)
{
    if (commit)
        return scratch_check_out(workspace->repo, commit, workspace->root, job, error);
    g_autoptr(Scratch) copy = scratch_new(workspace->repo, workspace->root, job, error);
    return copy != NULL;
}

bool workspace_fill(Workspace *workspace, const Oid *commit, Job *job, GError **error)
{
    if (g_file_test(workspace->root, G_FILE_TEST_EXISTS) && !folder_remove(workspace->root))
        return error_set(error, ERROR_FAILED, "cannot clear %s; the command may still be running",
                         workspace->root);
    return make_folder(workspace->root, error) && copy_commit(workspace, commit, job, error) &&
           make_folder(workspace->folder, error) && place_own_files(workspace, error);
}

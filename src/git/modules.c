#include "git/modules.h"

#include "git/internal.h"
#include "git/stage.h"

#include <git2/sys/repository.h>

struct Modules {
    const ScratchPlace *place;
    GPtrArray *all;
};

static void module_free(void *data)
{
    Module *module = data;
    g_clear_pointer(&module->dot_git, dot_git_free);
    git_index_free(module->index);
    git_repository_free(module->handle);
    git_repository_free(module->work_tree);
    if (*module->prefix)
        repo_free(module->repo);
    g_free(module->prefix);
    g_free(module);
}

static git_index *read_index(git_repository *handle)
{
    g_autoptr(git_object) head = NULL;
    if (!handle)
        return NULL;
    git_index *index = stage_open(handle);
    if (!index) {
        git_revparse_single(&head, handle, "HEAD^{tree}");
        index_stand_in(&index, handle, (git_tree *)head);
    }
    return index;
}

/* Takes @repo, unless it is the project's. */
static Module *add_module(Modules *modules, Repo *repo, const char *prefix, GError **error)
{
    Module *module = g_new(Module, 1);
    *module = (Module){ repo, g_strdup(prefix),
                        .work_tree = repo_is_bare(repo) ? NULL : repo_open_handle(repo) };
    module->index = read_index(module->work_tree);

    g_autoptr(git_index) empty = NULL;
    if (git_repository_open_bare(&module->handle, git_repository_commondir(repo->handle)) < 0 ||
        git_index_new(&empty) < 0 || git_repository_set_index(module->handle, empty) < 0)
        error_from_git(error, "cannot read the settings and refs of %s", repo->root);
    else
        module->dot_git = dot_git_new(repo, module->handle, module->prefix, modules->place, error);
    if (!module->dot_git) {
        module_free(module);
        return NULL;
    }
    g_ptr_array_add(modules->all, module);
    return module;
}

Modules *modules_new(Repo *project, const ScratchPlace *place, GError **error)
{
    g_autoptr(Modules) modules = g_new(Modules, 1);
    *modules = (Modules){ place, g_ptr_array_new_with_free_func(module_free) };
    return add_module(modules, project, "", error) ? g_steal_pointer(&modules) : NULL;
}

void modules_free(Modules *modules)
{
    g_ptr_array_unref(modules->all);
    g_free(modules);
}

Module *modules_at(const Modules *modules, unsigned index)
{
    return index < modules->all->len ? modules->all->pdata[index] : NULL;
}

/* A submodule that has since been moved or removed is still kept under its name. */
static Repo *open_by_name(const Module *outer, const char *path, const Oid *gitmodules)
{
    g_autoptr(git_blob) blob = repo_lookup(outer->repo, gitmodules, GIT_OBJECT_BLOB, NULL);
    g_autofree char *name = NULL;
    for (Slice rest = bytes_of_blob(blob); rest.len;) {
        g_autofree char *line = slice_dup(slice_cut(&rest, '\n'));
        char *open = strchr(g_strstrip(line), '"'), *close = strrchr(line, '"');
        char *value = strchr(line, '=');
        if (*line == '[' && open != close) {
            g_free(name);
            name = g_strndup(open + 1, (size_t)(close - open - 1));
        } else if (name && value && g_str_has_prefix(line, "path") &&
                   g_str_equal(g_strchug(value + 1), path + strlen(outer->prefix))) {
            g_autofree char *kept = g_build_filename(git_repository_commondir(outer->repo->handle),
                                                     "modules", name, NULL);
            return repo_open(kept, REPO_AT, NULL, NULL);
        }
    }
    return NULL;
}

bool modules_open(Modules *modules, const Module *outer, const char *path, const Oid *gitmodules,
                  Module **found, Job *job, GError **error)
{
    g_autofree char *prefix = g_strconcat(path, "/", NULL);
    for (unsigned i = 0; (*found = modules_at(modules, i)); i++)
        if (g_str_equal((*found)->prefix, prefix))
            return true;

    g_autofree char *folder = g_build_filename(modules->place->original, path, NULL);
    Repo *repo = repo_open(folder, REPO_AT, NULL, NULL);
    if (!repo && gitmodules)
        repo = open_by_name(outer, path, gitmodules);
    if (!repo) {
        job_notice(job,
                   "the submodule %s/%s is not initialised, so the copy lacks it too; run git "
                   "submodule update --init --recursive",
                   modules->place->original, path);
        return true;
    }
    *found = add_module(modules, repo, prefix, error);
    return *found != NULL;
}

Oid module_known_commit(const Module *module, const Oid *commit)
{
    g_autoptr(git_commit) snapshot =
        oid_is_uncommitted(commit) ? repo_lookup(module->repo, commit, GIT_OBJECT_COMMIT, NULL)
                                   : NULL;
    return snapshot ? *from_git(git_commit_parent_id(snapshot, 0)) : *commit;
}

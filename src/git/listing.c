#include "git/listing.h"

#include "git/internal.h"
#include "git/snapshot.h"

uint32_t listing_mode_of(mode_t mode)
{
    if (S_ISLNK(mode))
        return GIT_FILEMODE_LINK;
    if (!S_ISREG(mode))
        return 0;
    return mode & S_IXUSR ? GIT_FILEMODE_BLOB_EXECUTABLE : GIT_FILEMODE_BLOB;
}

static void wanted_free(void *file)
{
    g_free(((Wanted *)file)->path);
    g_free(file);
}

Listing listing_new(void)
{
    return (Listing){ g_ptr_array_new_with_free_func(wanted_free),
                      g_hash_table_new(g_str_hash, g_str_equal),
                      g_hash_table_new_full(NULL, NULL, NULL, g_free) };
}

void listing_clear(Listing *listing)
{
    g_hash_table_unref(listing->by_path);
    g_hash_table_unref(listing->commits);
    g_ptr_array_unref(listing->files);
}

static Wanted *listing_add(Listing *listing, Wanted file)
{
    Wanted *added = g_memdup2(&file, sizeof file);
    g_ptr_array_add(listing->files, added);
    g_hash_table_replace(listing->by_path, added->path, added);
    return added;
}

static git_tree *tree_of(Repo *repo, const Oid *commit, GError **error)
{
    g_autoptr(git_commit) found = repo_lookup(repo, commit, GIT_OBJECT_COMMIT, error);
    return found ? repo_lookup(repo, from_git(git_commit_tree_id(found)), GIT_OBJECT_TREE, error)
                 : NULL;
}

/* Git refuses to check out such a name too. */
static bool is_safe_name(const char *name)
{
    return *name && !strchr(name, '/') && !g_str_equal(name, ".") && !g_str_equal(name, "..") &&
           g_ascii_strcasecmp(name, ".git") != 0;
}

static bool list_tree(Listing *listing, Module *module, const Oid *commit, const git_tree *tree,
                      const char *prefix, GError **error)
{
    for (size_t i = 0; i < git_tree_entrycount(tree); i++) {
        const git_tree_entry *entry = git_tree_entry_byindex(tree, i);
        const char *name = git_tree_entry_name(entry);
        const Oid *oid = from_git(git_tree_entry_id(entry));
        if (!is_safe_name(name))
            return error_set(error, ERROR_FAILED, "cannot check out %s: it has the path %s%s",
                             oid_short(commit).text, prefix, name);
        if (git_tree_entry_filemode(entry) != GIT_FILEMODE_TREE) {
            listing_add(listing, (Wanted){ g_strconcat(prefix, name, NULL), module, *commit, *oid,
                                           git_tree_entry_filemode(entry) });
            continue;
        }
        g_autofree char *folder = g_strconcat(prefix, name, "/", NULL);
        g_autoptr(git_tree) inner = repo_lookup(module->repo, oid, GIT_OBJECT_TREE, error);
        if (!inner || !list_tree(listing, module, commit, inner, folder, error))
            return false;
    }
    return true;
}

bool listing_add_module(Listing *listing, Module *module, const Oid *commit, GError **error)
{
    g_autoptr(git_tree) tree = tree_of(module->repo, commit, error);
    g_hash_table_replace(listing->commits, module, g_memdup2(commit, sizeof *commit));
    return tree && list_tree(listing, module, commit, tree, module->prefix, error);
}

/* Among uncommitted changes, a submodule is as the user has it, whatever commit is noted for it. */
static bool list_submodule(Modules *modules, Listing *listing, const Wanted *link, bool is_current,
                           Job *job, GError **error)
{
    g_autofree char *path = g_strconcat(link->module->prefix, ".gitmodules", NULL);
    const Wanted *names = g_hash_table_lookup(listing->by_path, path);
    Module *module;
    if (!modules_open(modules, link->module, link->path, names ? &names->blob : NULL, &module, job,
                      error))
        return false;
    if (!module)
        return true;

    Oid commit;
    OidText hash = oid_hex(&link->blob);
    if (!(is_current && snapshot_take(module->repo, &commit, job, NULL)) &&
        !repo_resolve(module->repo, is_current ? "HEAD" : hash.text, &commit, NULL))
        return error_set(error, ERROR_NOT_FOUND,
                         "the submodule %s lacks the commit %s; try git fetch in it",
                         module->repo->root, hash.text);
    return listing_add_module(listing, module, &commit, error);
}

bool listing_add_commit(Listing *listing, Modules *modules, const Oid *commit, Job *job,
                        GError **error)
{
    if (!listing_add_module(listing, modules_at(modules, 0), commit, error))
        return false;
    for (unsigned i = 0; i < listing->files->len; i++) {
        const Wanted *file = listing->files->pdata[i];
        if (file->mode == GIT_FILEMODE_COMMIT &&
            !list_submodule(modules, listing, file, oid_is_uncommitted(commit), job, error))
            return false;
    }
    return true;
}

/* git_tree_entry_bypath() would not find a snapshot's folders. */
uint32_t listing_mode_in(Repo *repo, const Oid *commit, const char *path)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    g_autoptr(git_tree) tree = oid_is_set(commit) ? tree_of(repo, commit, NULL) : NULL;
    for (char **name = names; tree; name++) {
        const git_tree_entry *entry = git_tree_entry_byname(tree, *name);
        if (!entry || !name[1])
            return entry ? listing_mode_of(git_tree_entry_filemode(entry)) : 0;
        git_tree *inner =
            repo_lookup(repo, from_git(git_tree_entry_id(entry)), GIT_OBJECT_TREE, NULL);
        git_tree_free(tree);
        tree = inner;
    }
    return 0;
}

bool listing_add_edit(Listing *listing, Module *project, const Oid *commit, const FileEdit *edit,
                      GError **error)
{
    g_auto(GStrv) names = g_strsplit(edit->path, "/", -1);
    for (char **name = names; *name; name++)
        if (!is_safe_name(*name))
            return error_set(error, ERROR_FAILED, "cannot check out the path %s", edit->path);

    Wanted *file = g_hash_table_lookup(listing->by_path, edit->path);
    if (!file)
        file = listing_add(
            listing, (Wanted){ g_strdup(edit->path), project, *commit, .mode = GIT_FILEMODE_BLOB });
    file->content = edit->content;
    if (!edit->content) {
        file->mode = 0;
        return true;
    }

    uint32_t mode = listing_mode_in(project->repo, &edit->like, edit->path);
    file->mode = mode ? mode : file->mode;
    size_t size;
    const void *data = g_bytes_get_data(edit->content, &size);
    return git_odb_hash((git_oid *)&file->blob, size ? data : "", size, GIT_OBJECT_BLOB) == 0 ||
           error_from_git(error, "cannot hash %s", edit->path);
}

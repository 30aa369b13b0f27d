/*
 * libgit2's checkout is not used. It would resolve the path by which we reach a copy in another
 * mount namespace to the original's, and it cannot give the files one time.
 *
 * Instead each tracked file is noted with its blob and its status on disk, as in git's index, but
 * in one table for the project and its submodules. Showing a commit compares that table with the
 * commit's files.
 */
#include "git/scratch.h"

#include "base/beneath.h"
#include "base/folder.h"
#include "git/filter.h"
#include "git/internal.h"
#include "git/snapshot.h"
#include "git/stage.h"

#include <git2/sys/repository.h>
#include <stdio.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_reference, git_reference_free)

#define STAGE "Updating the workspace"

/* The project, or one of its submodules. */
typedef struct {
    Repo *repo;
    bool owns_repo;
    char *prefix;              /* of its paths: "" or with a final slash */
    git_repository *handle;    /* our own, and bare, so that attributes come from a commit alone */
    git_repository *work_tree; /* it has the index, in whatever format; NULL if it is bare */
    git_index *index;          /* the user's; NULL without a work tree */
    GString *refs, *config;    /* the copy's files */
    Oid head;                  /* as last shown */
    struct timespec moved;     /* when that changed */
    bool is_shown;
} Module;

/* A tracked file as it is in the copy. */
typedef struct {
    Oid blob; /* not set if its content is unknown */
    uint32_t mode;
    struct stat status;
    bool is_left_out; /* by a sparse checkout */
    GBytes *covered;  /* an untracked file that was in its place, or NULL */
    mode_t covered_mode;
} Present;

/* A file, or a submodule's folder, as it is to be. */
typedef struct {
    char *path;
    Module *module;
    Oid commit; /* the module's */
    Oid blob;
    uint32_t mode;   /* 0 if an edit removes it */
    GBytes *content; /* an edit's, lent; else NULL */
} Wanted;

typedef struct {
    GPtrArray *files;    /* of Wanted, in git's order */
    GHashTable *by_path; /* the same */
    GHashTable *commits; /* from each Module to its Oid */
} Listing;

struct Scratch {
    ScratchPlace place;
    GPtrArray *modules;  /* the project's comes first */
    GHashTable *present; /* from path to Present */
};

/* The modules, and the .git of each in the copy. */

/* The settings that decide what git says of the files and commits. None of them runs a program. */
static const char *const carried_settings[] = {
    "core.autocrlf", "core.eol",   "core.abbrev",     "core.filemode",
    "user.name",     "user.email", "submodule.*.url", "submodule.*.active",
};

static void append_quoted(GString *text, Slice value)
{
    g_string_append_c(text, '"');
    for (size_t i = 0; i < value.len; i++) {
        if (strchr("\"\\\n", value.data[i]))
            g_string_append_c(text, '\\');
        g_string_append_c(text, value.data[i] == '\n' ? 'n' : value.data[i]);
    }
    g_string_append_c(text, '"');
}

/* git_config_foreach_match() would choose them, but leaks in libgit2 1.5. */
static int list_setting(const git_config_entry *entry, void *text)
{
    for (size_t i = 0; i < G_N_ELEMENTS(carried_settings); i++) {
        if (!g_pattern_match_simple(carried_settings[i], entry->name))
            continue;
        const char *first = strchr(entry->name, '.'), *last = strrchr(entry->name, '.');
        g_string_append_printf(text, "[%.*s", (int)(first - entry->name), entry->name);
        if (first != last)
            append_quoted(g_string_append(text, " "),
                          (Slice){ first + 1, (size_t)(last - first - 1) });
        g_string_append_printf(text, "]\n\t%s = ", last + 1);
        append_quoted(text, slice_of(entry->value ? entry->value : "true"));
        g_string_append(text, "\n");
    }
    return 0;
}

/* They go in one packed file, because a project may have thousands of tags. */
static int list_ref(git_reference *given, void *text)
{
    g_autoptr(git_reference) ref = given;
    if (git_reference_target(ref) &&
        (git_reference_is_branch(ref) || git_reference_is_tag(ref) || git_reference_is_remote(ref)))
        g_string_append_printf(text, "%s %s\n", oid_hex(from_git(git_reference_target(ref))).text,
                               git_reference_name(ref));
    return 0;
}

static void module_free(void *data)
{
    Module *module = data;
    git_index_free(module->index);
    git_repository_free(module->handle);
    git_repository_free(module->work_tree);
    if (module->owns_repo)
        repo_free(module->repo);
    g_free(module->prefix);
    g_string_free(module->refs, true);
    g_string_free(module->config, true);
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
static Module *add_module(Scratch *scratch, Repo *repo, const char *prefix, GError **error)
{
    Module *module = g_new(Module, 1);
    *module = (Module){ repo,
                        *prefix != '\0',
                        g_strdup(prefix),
                        .work_tree = repo_is_bare(repo) ? NULL : repo_open_handle(repo),
                        .refs = g_string_new(NULL),
                        .config = g_string_new("[core]\n\trepositoryformatversion = 0\n") };

    module->index = read_index(module->work_tree);

    g_autoptr(git_config) config = NULL;
    g_autoptr(git_index) empty = NULL;
    if (git_repository_open_bare(&module->handle, git_repository_commondir(repo->handle)) < 0 ||
        git_index_new(&empty) < 0 || git_repository_set_index(module->handle, empty) < 0 ||
        git_repository_config_snapshot(&config, module->handle) < 0 ||
        git_config_foreach(config, list_setting, module->config) < 0 ||
        git_reference_foreach(module->handle, list_ref, module->refs) < 0) {
        error_from_git(error, "cannot read the settings and refs of %s", repo->root);
        module_free(module);
        return NULL;
    }
    g_ptr_array_add(scratch->modules, module);
    return module;
}

static Module *find_module(const Scratch *scratch, const char *prefix)
{
    for (unsigned i = 0; i < scratch->modules->len; i++)
        if (g_str_equal(((Module *)scratch->modules->pdata[i])->prefix, prefix))
            return scratch->modules->pdata[i];
    return NULL;
}

/* @path with @to in place of the folder @from, if it lies in that. */
static char *move_path(const char *path, const char *from, const char *to)
{
    const char *rest = path_below(path, from);
    return rest ? g_strconcat(to, rest, NULL) : g_strdup(path);
}

static bool write_git_file(Beneath *copy, const Module *module, const char *name, Slice text,
                           const struct timespec *time)
{
    g_autofree char *path = g_strconcat(module->prefix, ".git/", name, NULL);
    return beneath_write(copy, path, text, S_IFREG | DEFFILEMODE, time);
}

/* A file that the original lacks is no failure. */
static bool carry_git_file(Beneath *copy, const Module *module, const char *from, const char *name)
{
    g_autofree char *path = g_build_filename(from, name, NULL);
    g_autofree char *data = NULL;
    size_t size;
    struct stat status;
    return stat(path, &status) != 0 || !g_file_get_contents(path, &data, &size, NULL) ||
           write_git_file(copy, module, name, (Slice){ data, size }, &status.st_mtim);
}

/* All but HEAD and the index. It is made anew, since a command may have done anything to it. */
static bool make_git_folder(const Scratch *scratch, Beneath *copy, const Module *module)
{
    g_autoptr(GString) alternates = g_string_new(NULL);
    for (unsigned i = 0; i < module->repo->object_folders->len; i++) {
        g_autofree char *real = real_path(module->repo->object_folders->pdata[i]);
        g_autofree char *lent = move_path(real, scratch->place.original, scratch->place.lent_at);
        g_string_append_printf(alternates, "%s\n", lent);
    }

    g_autofree char *folder = g_strconcat(module->prefix, ".git", NULL);
    g_autofree char *refs = g_strconcat(folder, "/refs", NULL);
    const char *common = git_repository_commondir(module->repo->handle);
    return beneath_remove(copy, folder) && beneath_make_folder(copy, refs) &&
           write_git_file(copy, module, "objects/info/alternates", slice_of_string(alternates),
                          NULL) &&
           write_git_file(copy, module, "config", slice_of_string(module->config), NULL) &&
           write_git_file(copy, module, "packed-refs", slice_of_string(module->refs),
                          &module->moved) &&
           carry_git_file(copy, module, common, "shallow") &&
           carry_git_file(copy, module, common, "info/exclude") &&
           carry_git_file(copy, module, common, "info/attributes");
}

/* With the status of the copy's file if that holds the entry's blob, so that git need not read it.
 */
static bool add_to_index(const Scratch *scratch, git_index *index, const char *path,
                         git_index_entry entry)
{
    const Present *file = g_hash_table_lookup(scratch->present, path);
    entry.mtime = entry.ctime = (git_index_time){ 0 };
    entry.file_size = 0;
    if (file && file->is_left_out) {
        entry.flags_extended |= GIT_INDEX_ENTRY_SKIP_WORKTREE;
    } else if (file && oid_equal(&file->blob, from_git(&entry.id))) {
        const struct stat *status = &file->status;
        entry.mtime =
            (git_index_time){ (int32_t)status->st_mtime, (uint32_t)status->st_mtim.tv_nsec };
        entry.ctime =
            (git_index_time){ (int32_t)status->st_ctime, (uint32_t)status->st_ctim.tv_nsec };
        entry.dev = (uint32_t)status->st_dev;
        entry.ino = (uint32_t)status->st_ino;
        entry.uid = status->st_uid;
        entry.gid = status->st_gid;
        entry.file_size = (uint32_t)status->st_size;
    }
    return git_index_add(index, &entry) == 0;
}

static git_index *new_index(const Scratch *scratch, const Module *module)
{
    g_autofree char *path =
        g_strconcat(scratch->place.copy, "/", module->prefix, ".git/index", NULL);
    git_index *index = NULL;
    git_index_open(&index, path);
    return index;
}

static bool cannot_write(const Scratch *scratch, const char *path, GError **error)
{
    return error_from_errno(error, "cannot write %s in the copy of %s (TMPDIR chooses its place)",
                            path, scratch->place.original);
}

static Beneath *open_copy(const Scratch *scratch, GError **error)
{
    Beneath *copy = beneath_open(scratch->place.copy);
    if (!copy)
        cannot_write(scratch, ".", error);
    return copy;
}

static void present_free(void *file)
{
    g_clear_pointer(&((Present *)file)->covered, g_bytes_unref);
    g_free(file);
}

Scratch *scratch_new(Repo *repo, const ScratchPlace *place, GError **error)
{
    g_autoptr(Scratch) scratch = g_new(Scratch, 1);
    *scratch = (Scratch){ *place, g_ptr_array_new_with_free_func(module_free),
                          g_hash_table_new_full(g_str_hash, g_str_equal, g_free, present_free) };
    return add_module(scratch, repo, "", error) ? g_steal_pointer(&scratch) : NULL;
}

void scratch_free(Scratch *scratch)
{
    g_ptr_array_unref(scratch->modules);
    g_hash_table_unref(scratch->present);
    g_free(scratch);
}

static void add_object_folders(GPtrArray *folders, const Repo *repo)
{
    for (unsigned i = 0; i < repo->object_folders->len; i++)
        g_ptr_array_add(folders, real_path(repo->object_folders->pdata[i]));
}

GPtrArray *scratch_git_folders(Repo *repo)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(folders, real_path(git_repository_commondir(repo->handle)));
    g_ptr_array_add(folders, real_path(git_repository_path(repo->handle)));
    add_object_folders(folders, repo);
    return folders;
}

GPtrArray *scratch_borrowed_folders(const Scratch *scratch)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < scratch->modules->len; i++)
        add_object_folders(folders, ((Module *)scratch->modules->pdata[i])->repo);
    return folders;
}

bool scratch_tracks(const Scratch *scratch, const char *path)
{
    return g_hash_table_contains(scratch->present, path);
}

static void notice_uninitialised(const Scratch *scratch, const char *path, Job *job)
{
    job_notice(job,
               "the submodule %s/%s is not initialised, so the copy lacks it too; "
               "git submodule update --init --recursive brings it",
               scratch->place.original, path);
}

static Repo *open_in_place(const Scratch *scratch, const char *path)
{
    g_autofree char *place = g_build_filename(scratch->place.original, path, NULL);
    return repo_open(place, REPO_AT, NULL, NULL);
}

/* Taking over a copy of the work tree. */

static bool is_same_time(struct timespec a, struct timespec b)
{
    return a.tv_sec == b.tv_sec && a.tv_nsec == b.tv_nsec;
}

static bool holds_blob(const Module *module, const git_index_entry *entry,
                       const struct stat *status, time_t indexed)
{
    if (entry->flags & GIT_INDEX_ENTRY_VALID ||
        entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE)
        return true;
    if (git_index_entry_stage(entry) || entry->flags_extended & GIT_INDEX_ENTRY_INTENT_TO_ADD)
        return false;
    struct timespec noted = { entry->mtime.seconds, entry->mtime.nanoseconds };
    if (is_same_time(noted, status->st_mtim) && entry->file_size == (uint32_t)status->st_size &&
        status->st_mtime < indexed)
        return true;

    /* As for git, a file that is no older than the index may have changed unseen. */
    g_autofree char *full = g_build_filename(module->repo->root, entry->path, NULL);
    g_autofree char *target = g_file_read_link(full, NULL);
    git_oid found;
    if (target)
        return git_odb_hash(&found, target, strlen(target), GIT_OBJECT_BLOB) == 0 &&
               git_oid_equal(&found, &entry->id);
    return S_ISREG(status->st_mode) &&
           git_repository_hashfile(&found, module->work_tree, full, GIT_OBJECT_BLOB, entry->path) ==
               0 &&
           git_oid_equal(&found, &entry->id);
}

static uint32_t git_mode(mode_t mode)
{
    if (S_ISLNK(mode))
        return GIT_FILEMODE_LINK;
    if (!S_ISREG(mode))
        return 0;
    return mode & S_IXUSR ? GIT_FILEMODE_BLOB_EXECUTABLE : GIT_FILEMODE_BLOB;
}

static void adopt_file(Scratch *scratch, Beneath *copy, const Module *module, const char *path,
                       const git_index_entry *entry, time_t indexed)
{
    Present *file = g_new0(Present, 1);
    if (!beneath_stat(copy, path, &file->status)) {
        file->is_left_out = entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE;
    } else if (holds_blob(module, entry, &file->status, indexed)) {
        file->blob = *from_git(&entry->id);
        file->mode = git_mode(file->status.st_mode);
    }
    g_hash_table_replace(scratch->present, g_strdup(path), file);
}

static bool adopt_module(Scratch *scratch, Beneath *copy, Module *module, Job *job, GError **error)
{
    const char *git_folder = git_repository_path(module->repo->handle);
    g_autofree char *index_path = g_build_filename(git_folder, "index", NULL);
    struct stat indexed = { 0 };
    stat(index_path, &indexed);
    module->moved = indexed.st_mtim;
    module->is_shown = true;
    if (!make_git_folder(scratch, copy, module) ||
        !carry_git_file(copy, module, git_folder, "HEAD"))
        return cannot_write(scratch, ".git", error);

    g_autoptr(git_index) index = new_index(scratch, module);
    size_t count = module->index ? git_index_entrycount(module->index) : 0;
    bool ok = index != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        const git_index_entry *entry = git_index_get_byindex(module->index, i);
        g_autofree char *path = g_strconcat(module->prefix, entry->path, NULL);
        g_autofree char *prefix = g_strconcat(path, "/", NULL);
        if (!job_step(job, "Preparing the workspace", i, count, error))
            return false;
        if (entry->mode != GIT_FILEMODE_COMMIT) {
            adopt_file(scratch, copy, module, path, entry, indexed.st_mtime);
        } else if (!find_module(scratch, prefix)) {
            Repo *nested = open_in_place(scratch, path);
            if (!nested)
                notice_uninitialised(scratch, path, job);
            else if (!add_module(scratch, nested, prefix, error))
                return false;
        }
        ok = add_to_index(scratch, index, path, *entry);
    }
    return (ok && git_index_write(index) == 0) ||
           error_from_git(error, "cannot copy the index of %s", module->repo->root);
}

bool scratch_adopt(Scratch *scratch, Job *job, GError **error)
{
    g_assert(!g_hash_table_size(scratch->present));
    g_autoptr(Beneath) copy = open_copy(scratch, error);
    /* The list grows as submodules are met. */
    for (unsigned i = 0; copy && i < scratch->modules->len; i++)
        if (!adopt_module(scratch, copy, scratch->modules->pdata[i], job, error))
            return false;
    return copy != NULL;
}

bool scratch_empty(Scratch *scratch, GError **error)
{
    g_autoptr(Beneath) copy = open_copy(scratch, error);
    g_autoptr(GPtrArray) names = copy ? beneath_list(copy, "") : NULL;
    g_hash_table_remove_all(scratch->present);
    for (unsigned i = 0; names && i < names->len; i++)
        if (!beneath_remove(copy, names->pdata[i]))
            return cannot_write(scratch, names->pdata[i], error);
    return copy != NULL;
}

/* Listing the files of a commit. */

static void wanted_free(void *file)
{
    g_free(((Wanted *)file)->path);
    g_free(file);
}

static Listing listing_new(void)
{
    return (Listing){ g_ptr_array_new_with_free_func(wanted_free),
                      g_hash_table_new(g_str_hash, g_str_equal),
                      g_hash_table_new_full(NULL, NULL, NULL, g_free) };
}

static void listing_clear(Listing *listing)
{
    g_hash_table_unref(listing->by_path);
    g_hash_table_unref(listing->commits);
    g_ptr_array_unref(listing->files);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Listing, listing_clear)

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

static bool list_module(Listing *listing, Module *module, const Oid *commit, GError **error)
{
    g_autoptr(git_tree) tree = tree_of(module->repo, commit, error);
    g_hash_table_replace(listing->commits, module, g_memdup2(commit, sizeof *commit));
    return tree && list_tree(listing, module, commit, tree, module->prefix, error);
}

/* A submodule that has since been moved or removed is still kept under its name. */
static Repo *open_by_name(const Listing *listing, const Wanted *link)
{
    const Module *outer = link->module;
    g_autofree char *path = g_strconcat(outer->prefix, ".gitmodules", NULL);
    const Wanted *file = g_hash_table_lookup(listing->by_path, path);
    g_autoptr(git_blob) blob =
        file ? repo_lookup(outer->repo, &file->blob, GIT_OBJECT_BLOB, NULL) : NULL;

    g_autofree char *name = NULL;
    for (Slice rest = bytes_of_blob(blob); rest.len;) {
        g_autofree char *line = slice_dup(slice_cut(&rest, '\n'));
        char *open = strchr(g_strstrip(line), '"'), *close = strrchr(line, '"');
        char *value = strchr(line, '=');
        if (*line == '[' && open != close) {
            g_free(name);
            name = g_strndup(open + 1, (size_t)(close - open - 1));
        } else if (name && value && g_str_has_prefix(line, "path") &&
                   g_str_equal(g_strchug(value + 1), link->path + strlen(outer->prefix))) {
            g_autofree char *kept = g_build_filename(git_repository_commondir(outer->repo->handle),
                                                     "modules", name, NULL);
            return repo_open(kept, REPO_AT, NULL, NULL);
        }
    }
    return NULL;
}

/* Among uncommitted changes, a submodule is as the user has it, whatever commit is noted for it. */
static bool list_submodule(Scratch *scratch, Listing *listing, const Wanted *link, bool is_current,
                           Job *job, GError **error)
{
    g_autofree char *prefix = g_strconcat(link->path, "/", NULL);
    Module *module = find_module(scratch, prefix);
    if (!module) {
        Repo *repo = open_in_place(scratch, link->path);
        repo = repo ? repo : open_by_name(listing, link);
        if (!repo) {
            notice_uninitialised(scratch, link->path, job);
            return true;
        }
        if (!(module = add_module(scratch, repo, prefix, error)))
            return false;
    }

    Oid commit;
    OidText hash = oid_hex(&link->blob);
    if (!(is_current && snapshot_take(module->repo, &commit, job, NULL)) &&
        !repo_resolve(module->repo, is_current ? "HEAD" : hash.text, &commit, NULL))
        return error_set(error, ERROR_NOT_FOUND,
                         "the submodule %s lacks the commit %s; git fetch in it may bring that",
                         module->repo->root, hash.text);
    return list_module(listing, module, &commit, error);
}

static bool list_commit(Scratch *scratch, Listing *listing, const Oid *commit, Job *job,
                        GError **error)
{
    if (!list_module(listing, scratch->modules->pdata[0], commit, error))
        return false;
    for (unsigned i = 0; i < listing->files->len; i++) {
        const Wanted *file = listing->files->pdata[i];
        if (file->mode == GIT_FILEMODE_COMMIT &&
            !list_submodule(scratch, listing, file, oid_is_uncommitted(commit), job, error))
            return false;
    }
    return true;
}

/* 0 if @commit lacks the file. git_tree_entry_bypath() would not find a snapshot's folders. */
static uint32_t mode_in(Repo *repo, const Oid *commit, const char *path)
{
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    g_autoptr(git_tree) tree = oid_is_set(commit) ? tree_of(repo, commit, NULL) : NULL;
    for (char **name = names; tree; name++) {
        const git_tree_entry *entry = git_tree_entry_byname(tree, *name);
        if (!entry || !name[1])
            return entry ? git_mode(git_tree_entry_filemode(entry)) : 0;
        git_tree *inner =
            repo_lookup(repo, from_git(git_tree_entry_id(entry)), GIT_OBJECT_TREE, NULL);
        git_tree_free(tree);
        tree = inner;
    }
    return 0;
}

bool scratch_is_committed(const Scratch *scratch, const char *path)
{
    Repo *repo = ((Module *)scratch->modules->pdata[0])->repo;
    Oid head;
    return repo_resolve(repo, "HEAD", &head, NULL) && mode_in(repo, &head, path);
}

static bool list_edit(Scratch *scratch, Listing *listing, const Oid *commit, const FileEdit *edit,
                      GError **error)
{
    g_auto(GStrv) names = g_strsplit(edit->path, "/", -1);
    for (char **name = names; *name; name++)
        if (!is_safe_name(*name))
            return error_set(error, ERROR_FAILED, "cannot check out the path %s", edit->path);

    Module *project = scratch->modules->pdata[0];
    Wanted *file = g_hash_table_lookup(listing->by_path, edit->path);
    if (!file)
        file = listing_add(
            listing, (Wanted){ g_strdup(edit->path), project, *commit, .mode = GIT_FILEMODE_BLOB });
    file->content = edit->content;
    if (!edit->content) {
        file->mode = 0;
        return true;
    }

    uint32_t mode = mode_in(project->repo, &edit->like, edit->path);
    file->mode = mode ? mode : file->mode;
    size_t size;
    const void *data = g_bytes_get_data(edit->content, &size);
    return git_odb_hash((git_oid *)&file->blob, size ? data : "", size, GIT_OBJECT_BLOB) == 0 ||
           error_from_git(error, "cannot hash %s", edit->path);
}

/* Writing the files. */

typedef struct {
    Scratch *scratch;
    Beneath *copy;
    struct timespec time; /* of each file that is written; not set until one is */
    Job *job;
} Update;

static const struct timespec *update_time(Update *update)
{
    if (!update->time.tv_sec && !update->time.tv_nsec)
        update->time = beneath_next_time(update->copy);
    return &update->time;
}

/* So that a command which at once changes a file gives it another time than the one noted. */
static void update_clear(Update *update)
{
    if (update->time.tv_sec)
        beneath_next_time(update->copy);
    g_clear_pointer(&update->copy, beneath_close);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Update, update_clear)

static Slice slice_of_gbytes(GBytes *bytes)
{
    size_t size;
    const char *data = g_bytes_get_data(bytes, &size);
    return size ? (Slice){ data, size } : slice_of("");
}

/* Python and pytest take a .pyc for current if the source's size and whole seconds match. */
static void drop_bytecode(Update *update, const char *path)
{
    if (!g_str_has_suffix(path, ".py"))
        return;
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    g_autofree char *stem = g_strndup(name, strlen(name) - strlen("py"));
    g_autofree char *cache = g_strdup_printf("%.*s__pycache__", (int)(name - path), path);
    g_autoptr(GPtrArray) names = beneath_list(update->copy, cache);
    for (unsigned i = 0; names && i < names->len; i++) {
        g_autofree char *compiled = g_strconcat(cache, "/", names->pdata[i], NULL);
        if (g_str_has_prefix(names->pdata[i], stem) && !scratch_tracks(update->scratch, compiled) &&
            beneath_remove(update->copy, compiled))
            beneath_prune(update->copy, compiled);
    }
}

/* The commit itself or, for a snapshot, the one that git knows and that it was made on. */
static Oid known_commit(Repo *repo, const Oid *commit)
{
    g_autoptr(git_commit) snapshot =
        oid_is_uncommitted(commit) ? repo_lookup(repo, commit, GIT_OBJECT_COMMIT, NULL) : NULL;
    return snapshot ? *from_git(git_commit_parent_id(snapshot, 0)) : *commit;
}

static GBytes *read_whole(const char *path)
{
    char *data;
    size_t size;
    return g_file_get_contents(path, &data, &size, NULL) ? g_bytes_new_take(data, size) : NULL;
}

/* No filter program is run. The user's own file serves if it is the same, or Git LFS's store. */
static GBytes *read_filtered(Update *update, const Wanted *file, const char *path, Slice stored)
{
    Module *module = file->module;
    Repo *repo = module->repo;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&repo->lock);
    if (!module->index || !filter_applies(repo->handle, path))
        return NULL;

    Oid current;
    g_autofree char *own = g_build_filename(repo->root, path, NULL);
    if (filter_blob(repo, repo->handle, module->index, path, &current) &&
        oid_equal(&current, &file->blob))
        return read_whole(own);

    char hash[65] = "";
    g_autofree char *start = slice_dup(slice_head(stored, MIN(stored.len, 200)));
    sscanf(start, "version %*s oid sha256:%64[0-9a-f]", hash);
    g_autofree char *kept =
        g_strdup_printf("%s/lfs/objects/%.2s/%.2s/%s", git_repository_commondir(repo->handle), hash,
                        hash + 2, hash);
    GBytes *content = *hash ? read_whole(kept) : NULL;
    if (!content)
        job_notice(update->job, "other versions of %s are shown as git stores them, unfiltered",
                   file->path);
    return content;
}

/* As a checkout would write it. */
static GBytes *content_of(Update *update, const Wanted *file, GError **error)
{
    Module *module = file->module;
    g_autoptr(git_blob) blob = NULL;
    if (!file->content && !(blob = repo_lookup(module->repo, &file->blob, GIT_OBJECT_BLOB, error)))
        return NULL;
    Slice stored = blob ? bytes_of_blob(blob) : slice_of_gbytes(file->content);
    if (file->mode == GIT_FILEMODE_LINK) {
        const ScratchPlace *place = &update->scratch->place;
        g_autofree char *target = slice_dup(stored);
        char *moved = move_path(target, place->original, place->shown_at);
        return g_bytes_new_take(moved, strlen(moved));
    }

    const char *path = file->path + strlen(module->prefix);
    GBytes *filtered = read_filtered(update, file, path, stored);
    if (filtered)
        return filtered;

    Oid known = known_commit(module->repo, &file->commit);
    git_filter_options options = { GIT_FILTER_OPTIONS_VERSION, GIT_FILTER_ATTRIBUTES_FROM_COMMIT,
                                   .attr_commit_id = *to_git(&known) };
    g_autoptr(git_filter_list) filters = NULL;
    g_auto(git_buf) text = { 0 };
    if (git_filter_list_load_ext(&filters, module->handle, blob, path, GIT_FILTER_TO_WORKTREE,
                                 &options) < 0 ||
        (filters && git_filter_list_apply_to_buffer(&text, filters, stored.data, stored.len) < 0)) {
        error_from_git(error, "cannot check out %s", file->path);
        return NULL;
    }
    return filters ? g_bytes_new(text.ptr, text.size) : g_bytes_new(stored.data, stored.len);
}

static bool is_untouched(const struct stat *noted, const struct stat *now)
{
    return noted->st_mode == now->st_mode && noted->st_size == now->st_size &&
           is_same_time(noted->st_mtim, now->st_mtim) && is_same_time(noted->st_ctim, now->st_ctim);
}

static bool update_file(Update *update, const Wanted *wanted, GError **error)
{
    Present *file = g_hash_table_lookup(update->scratch->present, wanted->path);
    struct stat now;
    bool is_there = beneath_stat(update->copy, wanted->path, &now);
    if (file && file->is_left_out)
        return true;
    if (file && is_there && oid_equal(&file->blob, &wanted->blob) && file->mode == wanted->mode &&
        is_untouched(&file->status, &now))
        return true;

    g_autoptr(GBytes) content = content_of(update, wanted, error);
    if (!content)
        return false;
    g_autoptr(GBytes) old = is_there ? beneath_read(update->copy, wanted->path) : NULL;
    if (!file) {
        file = g_new0(Present, 1);
        g_hash_table_insert(update->scratch->present, g_strdup(wanted->path), file);
        /* A new file in a snapshot is the untracked file itself. */
        if (old && !oid_is_uncommitted(&wanted->commit)) {
            file->covered = g_bytes_ref(old);
            file->covered_mode = now.st_mode;
        }
    }

    if (!old || !g_bytes_equal(old, content) || git_mode(now.st_mode) != wanted->mode ||
        (file->status.st_mode && file->status.st_mode != now.st_mode)) {
        mode_t mode = wanted->mode | (wanted->mode & S_IXUSR ? ACCESSPERMS : DEFFILEMODE);
        drop_bytecode(update, wanted->path);
        if (!beneath_write(update->copy, wanted->path, slice_of_gbytes(content), mode,
                           update_time(update)) ||
            !beneath_stat(update->copy, wanted->path, &now))
            return cannot_write(update->scratch, wanted->path, error);
    }
    file->blob = wanted->blob;
    file->mode = wanted->mode;
    file->status = now;
    return true;
}

static bool remove_file(Update *update, const char *path, const Present *file, GError **error)
{
    struct stat now;
    if (!beneath_stat(update->copy, path, &now) || S_ISDIR(now.st_mode))
        return true;
    drop_bytecode(update, path);
    bool ok = file && file->covered
                  ? beneath_write(update->copy, path, slice_of_gbytes(file->covered),
                                  file->covered_mode, update_time(update))
                  : beneath_remove(update->copy, path);
    beneath_prune(update->copy, path);
    return ok || cannot_write(update->scratch, path, error);
}

static bool remove_unwanted(Update *update, const Listing *listing, GError **error)
{
    Scratch *scratch = update->scratch;
    for (unsigned i = 0; i < scratch->modules->len; i++) {
        Module *module = scratch->modules->pdata[i];
        g_autofree char *folder = g_strconcat(module->prefix, ".git", NULL);
        if (!module->is_shown || g_hash_table_contains(listing->commits, module))
            continue;
        if (!beneath_remove(update->copy, folder))
            return cannot_write(scratch, folder, error);
        beneath_prune(update->copy, folder);
        module->is_shown = false;
    }

    GHashTableIter files;
    g_hash_table_iter_init(&files, scratch->present);
    for (void *path, *file; g_hash_table_iter_next(&files, &path, &file);) {
        const Wanted *wanted = g_hash_table_lookup(listing->by_path, path);
        if ((wanted && git_mode(wanted->mode)) || ((Present *)file)->is_left_out)
            continue;
        if (!remove_file(update, path, file, error))
            return false;
        g_hash_table_iter_remove(&files);
    }
    return true;
}

/* HEAD and the index are a commit's, so that git takes edits and snapshots for changes to it. */
static bool update_git_folder(Update *update, Module *module, const Oid *commit, GError **error)
{
    Scratch *scratch = update->scratch;
    Oid head = known_commit(module->repo, commit);
    g_auto(Listing) listing = listing_new();
    if (!list_module(&listing, module, &head, error))
        return false;

    if (!oid_equal(&head, &module->head))
        module->moved = *update_time(update);
    module->head = head;
    module->is_shown = true;
    g_autofree char *line = g_strconcat(oid_hex(&head).text, "\n", NULL);
    if (!make_git_folder(scratch, update->copy, module) ||
        !write_git_file(update->copy, module, "HEAD", slice_of(line), &module->moved))
        return cannot_write(scratch, ".git", error);

    g_autoptr(git_index) index = new_index(scratch, module);
    bool ok = index != NULL;
    for (unsigned i = 0; ok && i < listing.files->len; i++) {
        const Wanted *file = listing.files->pdata[i];
        git_index_entry entry = { .mode = file->mode,
                                  .id = *to_git(&file->blob),
                                  .path = file->path + strlen(module->prefix) };
        ok = add_to_index(scratch, index, file->path, entry);
    }
    return (ok && git_index_write(index) == 0) ||
           error_from_git(error, "cannot write the index in the copy of %s", module->repo->root);
}

static bool update_entry(Update *update, const Wanted *file, GError **error)
{
    if (!file->mode)
        return remove_file(update, file->path, NULL, error);
    if (file->mode == GIT_FILEMODE_COMMIT)
        return beneath_make_folder(update->copy, file->path) ||
               cannot_write(update->scratch, file->path, error);
    return update_file(update, file, error);
}

bool scratch_show(Scratch *scratch, const Oid *commit, const GArray *edits, Job *job,
                  GError **error)
{
    g_auto(Listing) listing = listing_new();
    if (!list_commit(scratch, &listing, commit, job, error))
        return false;
    for (unsigned i = 0; edits && i < edits->len; i++)
        if (!list_edit(scratch, &listing, commit, &g_array_index(edits, FileEdit, i), error))
            return false;

    g_auto(Update) update = { scratch, open_copy(scratch, error), .job = job };
    if (!update.copy || !remove_unwanted(&update, &listing, error))
        return false;
    for (unsigned i = 0; i < listing.files->len; i++)
        if (!job_step(job, STAGE, i, listing.files->len, error) ||
            !update_entry(&update, listing.files->pdata[i], error))
            return false;

    for (unsigned i = 0; i < scratch->modules->len; i++) {
        const Oid *shown = g_hash_table_lookup(listing.commits, scratch->modules->pdata[i]);
        if (shown && !update_git_folder(&update, scratch->modules->pdata[i], shown, error))
            return false;
    }
    return true;
}

static bool touch_file(Update *update, const char *path, GError **error)
{
    Present *file = g_hash_table_lookup(update->scratch->present, path);
    struct stat now;
    if (!beneath_stat(update->copy, path, &now))
        return true;
    if (file && !is_untouched(&file->status, &now))
        file->blob = (Oid){ 0 };
    drop_bytecode(update, path);
    return (beneath_set_time(update->copy, path, update_time(update)) &&
            (!file || beneath_stat(update->copy, path, &file->status))) ||
           cannot_write(update->scratch, path, error);
}

/* So that "git diff-index", and with it a version's "-dirty", does not take a touch for an edit. */
static bool refresh_index(const Scratch *scratch, Beneath *copy, const Module *module)
{
    g_autofree char *name = g_strconcat(module->prefix, ".git/index", NULL);
    struct stat status;
    if (!module->is_shown || !beneath_stat(copy, name, &status) || !S_ISREG(status.st_mode))
        return true;
    g_autoptr(git_index) old = new_index(scratch, module);
    if (!old || !beneath_remove(copy, name))
        return true; /* a command has replaced it */

    g_autoptr(git_index) index = new_index(scratch, module);
    for (size_t i = 0; index && i < git_index_entrycount(old); i++) {
        const git_index_entry *entry = git_index_get_byindex(old, i);
        g_autofree char *path = g_strconcat(module->prefix, entry->path, NULL);
        if (!add_to_index(scratch, index, path, *entry))
            return false;
    }
    return index && git_index_write(index) == 0;
}

bool scratch_touch(Scratch *scratch, const GPtrArray *paths, GError **error)
{
    g_auto(Update) update = { scratch, open_copy(scratch, error) };
    if (!update.copy)
        return false;
    unsigned count = paths ? paths->len : 0;
    g_autofree void **tracked =
        paths ? NULL : g_hash_table_get_keys_as_array(scratch->present, &count);
    for (unsigned i = 0; i < count; i++)
        if (!touch_file(&update, paths ? paths->pdata[i] : tracked[i], error))
            return false;
    for (unsigned i = 0; count && i < scratch->modules->len; i++)
        if (!refresh_index(scratch, update.copy, scratch->modules->pdata[i]))
            return error_from_git(error, "cannot write the index in the copy of %s",
                                  scratch->place.original);
    return true;
}

/*
 * libgit2's checkout is not used. It would resolve the path by which we reach a copy in another
 * mount namespace to the original's, and it cannot give the files one time.
 *
 * Instead each tracked file is noted with its blob and its status on disk, as in git's index, but
 * in one table for the project and its submodules. Showing a commit compares that table with the
 * commit's files.
 */
#include "git/scratch.h"

#include "base/folder.h"
#include "git/internal.h"
#include "git/smudge.h"

#define STAGE "Updating the workspace"

/* A tracked file as it is in the copy. */
typedef struct {
    Oid blob; /* not set if its content is unknown */
    uint32_t mode;
    struct stat status;
    bool is_left_out; /* by a sparse checkout */
    GBytes *covered;  /* an untracked file that was in its place, or NULL */
    mode_t covered_mode;
} Present;

struct Scratch {
    ScratchPlace place;
    Modules *modules;
    GHashTable *present; /* from path to Present */
};

/* With the status of the copy's file if that holds the entry's blob, so git need not read it. */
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

static bool cannot_write(const Scratch *scratch, const char *path, GError **error)
{
    return error_from_errno(error,
                            "cannot write %s in the copy of %s (set TMPDIR to use another folder)",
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
    *scratch = (Scratch){ *place, .present = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                                   present_free) };
    scratch->modules = modules_new(repo, &scratch->place, error);
    return scratch->modules ? g_steal_pointer(&scratch) : NULL;
}

void scratch_free(Scratch *scratch)
{
    g_clear_pointer(&scratch->modules, modules_free);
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
    for (unsigned i = 0; modules_at(scratch->modules, i); i++)
        add_object_folders(folders, modules_at(scratch->modules, i)->repo);
    return folders;
}

bool scratch_tracks(const Scratch *scratch, const char *path)
{
    return g_hash_table_contains(scratch->present, path);
}

bool scratch_is_committed(const Scratch *scratch, const char *path)
{
    Repo *repo = modules_at(scratch->modules, 0)->repo;
    Oid head;
    return repo_resolve(repo, "HEAD", &head, NULL) && listing_mode_in(repo, &head, path);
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

static void adopt_file(Scratch *scratch, Beneath *copy, const Module *module, const char *path,
                       const git_index_entry *entry, time_t indexed)
{
    Present *file = g_new0(Present, 1);
    if (!beneath_stat(copy, path, &file->status)) {
        file->is_left_out = entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE;
    } else if (holds_blob(module, entry, &file->status, indexed)) {
        file->blob = *from_git(&entry->id);
        file->mode = listing_mode_of(file->status.st_mode);
    }
    g_hash_table_replace(scratch->present, g_strdup(path), file);
}

static bool adopt_module(Scratch *scratch, Beneath *copy, Module *module, Job *job, GError **error)
{
    const char *git_folder = git_repository_path(module->repo->handle);
    g_autofree char *index_path = g_build_filename(git_folder, "index", NULL);
    struct stat indexed = { 0 };
    stat(index_path, &indexed);
    if (!dot_git_adopt(module->dot_git, copy, indexed.st_mtim))
        return cannot_write(scratch, ".git", error);

    g_autoptr(git_index) index = dot_git_open_index(module->dot_git);
    size_t count = module->index ? git_index_entrycount(module->index) : 0;
    bool ok = index != NULL;
    for (size_t i = 0; ok && i < count; i++) {
        const git_index_entry *entry = git_index_get_byindex(module->index, i);
        g_autofree char *path = g_strconcat(module->prefix, entry->path, NULL);
        Module *nested;
        if (!job_step(job, "Preparing the workspace", i, count, error))
            return false;
        if (entry->mode != GIT_FILEMODE_COMMIT)
            adopt_file(scratch, copy, module, path, entry, indexed.st_mtime);
        else if (!modules_open(scratch->modules, module, path, NULL, &nested, job, error))
            return false;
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
    for (unsigned i = 0; copy && modules_at(scratch->modules, i); i++)
        if (!adopt_module(scratch, copy, modules_at(scratch->modules, i), job, error))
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

    g_autoptr(GBytes) content = smudge_file(wanted, &update->scratch->place, update->job, error);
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

    if (!old || !g_bytes_equal(old, content) || listing_mode_of(now.st_mode) != wanted->mode ||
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
    for (unsigned i = 0; modules_at(scratch->modules, i); i++) {
        Module *module = modules_at(scratch->modules, i);
        g_autofree char *folder = g_strconcat(module->prefix, ".git", NULL);
        if (!g_hash_table_contains(listing->commits, module) &&
            !dot_git_hide(module->dot_git, update->copy))
            return cannot_write(scratch, folder, error);
    }

    GHashTableIter files;
    g_hash_table_iter_init(&files, scratch->present);
    for (void *path, *file; g_hash_table_iter_next(&files, &path, &file);) {
        const Wanted *wanted = g_hash_table_lookup(listing->by_path, path);
        if ((wanted && listing_mode_of(wanted->mode)) || ((Present *)file)->is_left_out)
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
    Oid head = module_known_commit(module, commit);
    g_auto(Listing) listing = listing_new();
    if (!listing_add_module(&listing, module, &head, error))
        return false;

    const struct timespec *moved =
        dot_git_is_at(module->dot_git, &head) ? NULL : update_time(update);
    if (!dot_git_show(module->dot_git, update->copy, &head, moved))
        return cannot_write(scratch, ".git", error);

    g_autoptr(git_index) index = dot_git_open_index(module->dot_git);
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
    if (!listing_add_commit(&listing, scratch->modules, commit, job, error))
        return false;
    for (unsigned i = 0; edits && i < edits->len; i++)
        if (!listing_add_edit(&listing, modules_at(scratch->modules, 0), commit,
                              &g_array_index(edits, FileEdit, i), error))
            return false;

    g_auto(Update) update = { scratch, open_copy(scratch, error), .job = job };
    if (!update.copy || !remove_unwanted(&update, &listing, error))
        return false;
    for (unsigned i = 0; i < listing.files->len; i++)
        if (!job_step(job, STAGE, i, listing.files->len, error) ||
            !update_entry(&update, listing.files->pdata[i], error))
            return false;

    for (unsigned i = 0; modules_at(scratch->modules, i); i++) {
        const Oid *shown = g_hash_table_lookup(listing.commits, modules_at(scratch->modules, i));
        if (shown && !update_git_folder(&update, modules_at(scratch->modules, i), shown, error))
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
    if (!dot_git_is_shown(module->dot_git) || !beneath_stat(copy, name, &status) ||
        !S_ISREG(status.st_mode))
        return true;
    g_autoptr(git_index) old = dot_git_open_index(module->dot_git);
    if (!old || !beneath_remove(copy, name))
        return true; /* a command has replaced it */

    g_autoptr(git_index) index = dot_git_open_index(module->dot_git);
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
    for (unsigned i = 0; count && modules_at(scratch->modules, i); i++)
        if (!refresh_index(scratch, update.copy, modules_at(scratch->modules, i)))
            return error_from_git(error, "cannot write the index in the copy of %s",
                                  scratch->place.original);
    return true;
}

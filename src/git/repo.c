#include "git/internal.h"

/* Trees are read again and again as history is walked, and by default only tiny ones are kept. */
#define LARGEST_CACHED_TREE ((size_t)1 << 20)
#define OBJECT_CACHE_BYTES ((ssize_t)32 << 20)

bool error_from_git(GError **error, const char *format, ...)
{
    const git_error *cause = git_error_last();
    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);
    return error_set(error, ERROR_FAILED, "%s: %s", message,
                     cause ? cause->message : "libgit2 gave no reason");
}

static void *configure_libgit2(void *unused)
{
    git_libgit2_init();
    /* Hashing every object that is read again makes tracing four times slower. */
    git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);
    git_libgit2_opts(GIT_OPT_SET_CACHE_OBJECT_LIMIT, GIT_OBJECT_TREE, LARGEST_CACHED_TREE);
    git_libgit2_opts(GIT_OPT_SET_CACHE_MAX_SIZE, OBJECT_CACHE_BYTES);
    return unused;
}

/* libgit2 knows nothing of shallow clones before 1.7, and finds their parents missing. */
static GHashTable *read_shallow(const char *common_directory)
{
    GHashTable *commits = oid_table_new(g_free, NULL);
    g_autofree char *path = g_build_filename(common_directory, "shallow", NULL);
    g_autofree char *text = NULL;
    if (g_file_get_contents(path, &text, NULL, NULL)) {
        Oid commit;
        for (Slice rest = slice_of(text); oid_parse(slice_trim(slice_cut(&rest, '\n')), &commit);)
            g_hash_table_add(commits, g_memdup2(&commit, sizeof commit));
    }
    return commits;
}

Repo *repo_open(const char *directory, GError **error)
{
    static GOnce configured = G_ONCE_INIT;
    g_once(&configured, configure_libgit2, NULL);

    git_repository *handle = NULL;
    int status = git_repository_open_ext(&handle, directory, GIT_REPOSITORY_OPEN_CROSS_FS, NULL);
    if (status == GIT_ENOTFOUND) {
        error_set(error, ERROR_NOT_FOUND,
                  "%s is not in a git repository; run culprit in one, or name one with -C DIR",
                  directory);
        return NULL;
    }
    if (status < 0) {
        error_from_git(error, "cannot open the repository at %s", directory);
        return NULL;
    }

    Repo *repo = g_new0(Repo, 1);
    const char *work_tree = git_repository_workdir(handle);
    repo->handle = handle;
    repo->root = g_canonicalize_filename(work_tree ? work_tree : git_repository_path(handle), NULL);
    repo->objects_path = g_build_filename(git_repository_commondir(handle), "objects", NULL);
    repo->shallow = read_shallow(git_repository_commondir(handle));
    repo->idle_stores = g_async_queue_new_full((GDestroyNotify)git_repository_free);
    repo->hunks = hunks_cache_new();
    g_mutex_init(&repo->lock);
    g_mutex_init(&repo->hunks_lock);
    return repo;
}

void repo_free(Repo *repo)
{
    g_hash_table_unref(repo->hunks);
    g_async_queue_unref(repo->idle_stores);
    git_mailmap_free(repo->mailmap);
    git_repository_free(repo->handle);
    g_hash_table_unref(repo->shallow);
    g_mutex_clear(&repo->lock);
    g_mutex_clear(&repo->hunks_lock);
    g_free(repo->objects_path);
    g_free(repo->root);
    g_free(repo);
}

const char *repo_root(const Repo *repo)
{
    return repo->root;
}

bool repo_is_bare(const Repo *repo)
{
    return git_repository_is_bare(repo->handle);
}

bool repo_resolve(Repo *repo, const char *revision, Oid *commit, GError **error)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&repo->lock);
    g_autoptr(git_object) named = NULL;
    g_autoptr(git_object) peeled = NULL;

    int status = git_revparse_single(&named, repo->handle, revision);
    if (status == GIT_EAMBIGUOUS)
        return error_set(error, ERROR_FAILED,
                         "'%s' is ambiguous in %s; give more digits of the hash", revision,
                         repo->root);
    if (status < 0 && git_repository_is_empty(repo->handle) == 1)
        return error_set(error, ERROR_NOT_FOUND, "%s has no commits yet; make one first",
                         repo->root);
    if (status < 0 && strstr(revision, ".."))
        return error_set(error, ERROR_NOT_FOUND, "'%s' is a range; name one commit", revision);
    if (status == GIT_ENOTFOUND || status == GIT_EINVALIDSPEC || status == GIT_EUNBORNBRANCH)
        return error_set(error, ERROR_NOT_FOUND,
                         "unknown revision '%s' in %s; check its spelling, or fetch it", revision,
                         repo->root);
    if (status < 0)
        return error_from_git(error, "cannot resolve '%s'", revision);
    if (git_object_peel(&peeled, named, GIT_OBJECT_COMMIT) < 0)
        return error_set(error, ERROR_NOT_FOUND, "'%s' is a %s; name a commit", revision,
                         git_object_type2string(git_object_type(named)));

    *commit = *from_git(git_object_id(peeled));
    return true;
}

bool repo_is_dirty(Repo *repo)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&repo->lock);
    g_autoptr(git_object) tree = NULL;
    g_autoptr(git_diff) diff = NULL;
    git_diff_options options = GIT_DIFF_OPTIONS_INIT;
    options.flags = GIT_DIFF_IGNORE_SUBMODULES;

    return !repo_is_bare(repo) && git_revparse_single(&tree, repo->handle, "HEAD^{tree}") == 0 &&
           git_diff_tree_to_workdir_with_index(&diff, repo->handle, (git_tree *)tree, &options) ==
               0 &&
           git_diff_num_deltas(diff) > 0;
}

static git_repository *borrow_store(Repo *repo, GError **error)
{
    git_repository *store = g_async_queue_try_pop(repo->idle_stores);
    g_autoptr(git_odb) odb = NULL;
    if (!store &&
        (git_odb_open(&odb, repo->objects_path) < 0 || git_repository_wrap_odb(&store, odb) < 0))
        error_from_git(error, "cannot read the objects in %s", repo->objects_path);
    return store;
}

void *repo_lookup(Repo *repo, const Oid *oid, git_object_t type, GError **error)
{
    git_repository *store = borrow_store(repo, error);
    if (!store)
        return NULL;

    git_object *object = NULL;
    int status = git_object_lookup(&object, store, to_git(oid), type);
    g_async_queue_push_front(repo->idle_stores, store);
    if (status == GIT_ENOTFOUND)
        error_set(error, ERROR_FAILED, "the %s %s is missing from %s; check it with git fsck",
                  git_object_type2string(type), oid_hex(oid).text, repo->root);
    else if (status < 0)
        error_from_git(error, "cannot read the object %s", oid_hex(oid).text);
    return object;
}

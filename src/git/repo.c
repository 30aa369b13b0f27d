#include "git/repo.h"

#include "base/error.h"
#include "base/folder.h"
#include "git/internal.h"
#include "git/trust.h"

#include <glib/gstdio.h>

/*
 * What git keeps in a repository's folder that libgit2 1.5 overlooks or misreads: shallow clones,
 * partial clones, nested alternates, grafts, and formats that it does not know.
 */

char *layout_read(const char *folder, const char *name)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    char *text = NULL;
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) && g_file_get_contents(path, &text, NULL, NULL)
               ? text
               : g_strdup("");
}

GHashTable *layout_parse_commits(const char *text)
{
    GHashTable *commits = oid_table_new(g_free, NULL);
    for (Slice rest = slice_of(text); rest.len;) {
        Slice line = slice_cut(&rest, '\n');
        Oid commit;
        if (oid_parse(slice_trim(slice_cut(&line, '#')), &commit))
            g_hash_table_add(commits, g_memdup2(&commit, sizeof commit));
    }
    return commits;
}

static void add_folder(GPtrArray *folders, const char *path)
{
    g_autofree char *real = realpath(path, NULL);
    if (real && !g_ptr_array_find_with_equal_func(folders, real, g_str_equal, NULL))
        g_ptr_array_add(folders, g_steal_pointer(&real));
}

/*
 * The folder @objects, and every folder that it borrows objects from. libgit2 follows a relative
 * alternate only from the repository's own folder.
 */
static GPtrArray *layout_object_folders(const char *objects)
{
    GPtrArray *folders = g_ptr_array_new_with_free_func(g_free);
    add_folder(folders, objects);
    for (unsigned i = 0; i < folders->len; i++) {
        const char *folder = folders->pdata[i];
        g_autofree char *text = layout_read(folder, "info/alternates");
        for (Slice rest = slice_of(text); rest.len;) {
            g_autofree char *name = slice_dup(slice_trim(slice_cut(&rest, '\n')));
            g_autofree char *path = g_build_filename(*name == '/' ? "/" : folder, name, NULL);
            if (*name && *name != '#')
                add_folder(folders, path);
        }
    }
    return folders;
}

/* Whether some of the objects in those folders were promised by a remote, and not fetched. */
static bool layout_is_partial(const GPtrArray *object_folders)
{
    for (unsigned i = 0; i < object_folders->len; i++) {
        g_autofree char *packs = g_build_filename(object_folders->pdata[i], "pack", NULL);
        g_autoptr(GPtrArray) promises = folder_list(packs, ".promisor", NULL);
        if (promises && promises->len)
            return true;
    }
    return false;
}

/* The nearest folder that holds .git, or else @directory itself. */
static char *top_folder(const char *directory)
{
    char *folder = g_strdup(directory);
    for (;;) {
        g_autofree char *marker = g_build_filename(folder, ".git", NULL);
        if (g_file_test(marker, G_FILE_TEST_EXISTS))
            return folder;

        g_autofree char *child = folder;
        folder = g_path_get_dirname(child);
        if (g_str_equal(folder, child)) {
            g_free(folder);
            return g_strdup(directory);
        }
    }
}

/* Sets an error that names why libgit2, whose last error is still set, cannot open @directory. */
static void layout_explain_refusal(const char *directory, GError **error)
{
    const git_error *last = git_error_last();
    g_autofree char *cause = g_ascii_strdown(last ? last->message : "", -1);
    g_autofree char *top = top_folder(directory);

    if (strstr(cause, "objectformat") || strstr(cause, "object format"))
        error_set(error, ERROR_FAILED,
                  "%s names its objects by SHA-256, which libgit2 cannot read; use a SHA-1 mirror",
                  top);
    else if (strstr(cause, "refstorage"))
        error_set(error, ERROR_FAILED,
                  "%s keeps its refs in reftable format, which libgit2 cannot read; "
                  "clone it with --ref-format=files",
                  top);
    else
        error_from_git(error, "cannot open the repository at %s", directory);
}

/* The repository itself. */

/*
 * As history is walked, each tree and blob is compared with the one before it and the one after. By
 * default libgit2 keeps only tiny trees, and no blobs.
 */
#define LARGEST_CACHED_OBJECT ((size_t)1 << 20)

/* Only the latest are read again. A larger cache fragments the heap, and tracing gets slower. */
#define CACHE_BYTES_PER_CORE ((ssize_t)3 << 20)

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

static bool add_object_folders(const Repo *repo, git_odb *odb)
{
    for (unsigned i = 0; i < repo->object_folders->len; i++)
        if (git_odb_add_disk_alternate(odb, repo->object_folders->pdata[i]) < 0)
            return false;
    return true;
}

git_repository *repo_open_handle(const Repo *repo)
{
    g_autoptr(git_repository) handle = NULL;
    git_odb *odb = NULL;
    bool ok = git_repository_open(&handle, git_repository_path(repo->handle)) == 0 &&
              git_repository_odb(&odb, handle) == 0 && add_object_folders(repo, odb);
    git_odb_free(odb);
    return ok ? g_steal_pointer(&handle) : NULL;
}

static void *configure_libgit2(void *unused)
{
    git_libgit2_init();

    /* These change nothing about how objects and refs are read, so they need not be refused. */
    const char *extensions[] = { "worktreeconfig", "partialclone", "preciousobjects",
                                 "relativeworktrees" };
    git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, extensions, G_N_ELEMENTS(extensions));

    /* trust_check() takes its place. */
    git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);

    /* Hashing every object that is read again makes tracing four times slower. */
    git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);
    git_libgit2_opts(GIT_OPT_SET_CACHE_OBJECT_LIMIT, GIT_OBJECT_TREE, LARGEST_CACHED_OBJECT);
    git_libgit2_opts(GIT_OPT_SET_CACHE_OBJECT_LIMIT, GIT_OBJECT_BLOB, LARGEST_CACHED_OBJECT);
    git_libgit2_opts(GIT_OPT_SET_CACHE_MAX_SIZE, CACHE_BYTES_PER_CORE * g_get_num_processors());
    return unused;
}

Repo *repo_open(const char *directory, RepoSearch search, const char *cache_folder, GError **error)
{
    static GOnce configured = G_ONCE_INIT;
    g_once(&configured, configure_libgit2, NULL);

    git_repository *handle = NULL;
    unsigned flags =
        search == REPO_AT ? GIT_REPOSITORY_OPEN_NO_SEARCH : GIT_REPOSITORY_OPEN_CROSS_FS;
    int status = git_repository_open_ext(&handle, directory, flags, NULL);
    if (status == GIT_ENOTFOUND && git_error_last()->klass != GIT_ERROR_CONFIG) {
        error_set(error, ERROR_NOT_FOUND,
                  "%s is not in a git repository; run culprit in one, or name one with -C DIR",
                  directory);
        return NULL;
    }
    if (status < 0) {
        layout_explain_refusal(directory, error);
        return NULL;
    }
    if (!trust_check(directory, git_repository_path(handle), error)) {
        git_repository_free(handle);
        return NULL;
    }

    Repo *repo = g_new0(Repo, 1);
    const char *work_tree = git_repository_workdir(handle);
    repo->handle = handle;
    repo->root = g_canonicalize_filename(work_tree ? work_tree : git_repository_path(handle), NULL);
    repo->idle_stores = g_async_queue_new_full((GDestroyNotify)git_repository_free);
    g_mutex_init(&repo->lock);
    g_mutex_init(&repo->parts_lock);

    /* Linked work trees share all this. What was worked out in a shallower clone is stale. */
    const char *common = git_repository_commondir(handle);
    g_autofree char *objects = g_build_filename(common, "objects", NULL);
    g_autofree char *shallow = layout_read(common, "shallow");
    g_autoptr(git_odb) odb = NULL;
    repo->object_folders = layout_object_folders(objects);
    if (repo->object_folders->len > 1 && git_repository_odb(&odb, handle) == 0)
        add_object_folders(repo, odb);
    repo->shallow = layout_parse_commits(shallow);
    repo->is_partial = layout_is_partial(repo->object_folders);
    repo->cache = cache_new(cache_folder, common, shallow);
    repo->made = made_new();
    return repo;
}

void repo_free(Repo *repo)
{
    for (RepoPart part = 0; part < REPO_PART_COUNT; part++)
        if (repo->parts[part].state)
            repo->parts[part].free(repo->parts[part].state);
    g_mutex_clear(&repo->parts_lock);
    cache_free(repo->cache);
    g_async_queue_unref(repo->idle_stores);
    made_free(repo->made);
    git_repository_free(repo->handle);
    g_hash_table_unref(repo->shallow);
    g_ptr_array_unref(repo->object_folders);
    g_mutex_clear(&repo->lock);
    g_free(repo->root);
    g_free(repo);
}

void *repo_part(Repo *repo, RepoPart part, void *(*make)(Repo *repo), GDestroyNotify free)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&repo->parts_lock);
    if (!repo->parts[part].state) {
        repo->parts[part].state = make(repo);
        repo->parts[part].free = free;
    }
    g_assert(repo->parts[part].state && repo->parts[part].free == free);
    return repo->parts[part].state;
}

const char *repo_root(const Repo *repo)
{
    return repo->root;
}

bool repo_is_shallow(const Repo *repo)
{
    return repo->shallow && g_hash_table_size(repo->shallow);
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

const char *repo_trunk(Repo *repo)
{
    static const char *const names[] = { "origin/HEAD", "origin/main", "origin/master", "main",
                                         "master" };
    Oid commit;
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (repo_resolve(repo, names[i], &commit, NULL))
            return names[i];
    return NULL;
}

static int stop_at_first(const char *name G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
    return 1;
}

void repo_notice_rewrites(Repo *repo, Job *job)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&repo->lock);
    g_autofree char *grafts = layout_read(git_repository_commondir(repo->handle), "info/grafts");
    if (*g_strstrip(grafts))
        job_notice(job, "%s has grafts, which culprit ignores; git may show another history",
                   repo->root);
    if (git_reference_foreach_glob(repo->handle, "refs/replace/*", stop_at_first, NULL) == 1)
        job_notice(job, "%s has replace refs, which culprit ignores; git may show another history",
                   repo->root);
}

static git_repository *borrow_store(Repo *repo, GError **error)
{
    git_repository *store = g_async_queue_try_pop(repo->idle_stores);
    if (store)
        return store;

    g_autoptr(git_odb) odb = NULL;
    if (git_odb_new(&odb) < 0 || !add_object_folders(repo, odb) || !made_attach(repo->made, odb) ||
        git_repository_wrap_odb(&store, odb) < 0)
        error_from_git(error, "cannot read the objects of %s", repo->root);
    return store;
}

static void explain_missing(const Repo *repo, const Oid *oid, git_object_t type, GError **error)
{
    const char *kind = git_object_type2string(type);
    if (repo->is_partial)
        error_set(error, ERROR_FAILED,
                  "this partial clone lacks the %s %s; git cat-file -t %s fetches it, and "
                  "git fetch --refetch --no-filter fetches all",
                  kind, oid_hex(oid).text, oid_hex(oid).text);
    else
        error_set(error, ERROR_FAILED, "the %s %s is missing from %s; check it with git fsck", kind,
                  oid_hex(oid).text, repo->root);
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
        explain_missing(repo, oid, type, error);
    else if (status < 0)
        error_from_git(error, "cannot read the object %s", oid_hex(oid).text);
    return object;
}

bool repo_lacks(Repo *repo, const Oid *oid)
{
    git_repository *store = oid_is_set(oid) ? borrow_store(repo, NULL) : NULL;
    if (!store)
        return false;

    g_autoptr(git_odb) odb = NULL;
    size_t size;
    git_object_t type;
    bool lacks = git_repository_odb(&odb, store) == 0 &&
                 git_odb_read_header(&size, &type, odb, to_git(oid)) == GIT_ENOTFOUND;
    g_async_queue_push_front(repo->idle_stores, store);
    return lacks;
}

static int add_short_name(const char *name, void *names)
{
    static const char *const folders[] = { "refs/heads/", "refs/tags/", "refs/remotes/" };
    for (size_t i = 0; i < G_N_ELEMENTS(folders); i++)
        if (g_str_has_prefix(name, folders[i]))
            g_ptr_array_add(names, g_strdup(name + strlen(folders[i])));
    return 0;
}

GPtrArray *refs_list(Repo *repo)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&repo->lock);
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    git_reference_foreach_name(repo->handle, add_short_name, names);
    return names;
}

const void *memo_recall(Repo *repo, MemoKind kind, const Oid *first, const Oid *second)
{
    g_autoptr(GString) key = memo_key(kind, first, second, NULL);
    return cache_recall(repo->cache, slice_of_string(key));
}

const void *memo_remember(Repo *repo, MemoKind kind, const Oid *first, const Oid *second,
                          Slice value)
{
    g_autoptr(GString) key = memo_key(kind, first, second, NULL);
    return cache_remember(repo->cache, slice_of_string(key), value);
}

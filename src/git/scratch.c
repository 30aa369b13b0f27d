#include "git/scratch.h"

#include "base/folder.h"
#include "base/text.h"
#include "git/internal.h"
#include "git/products.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/*
 * The sources in a work tree as they are on disk: what git tracks, and what it neither tracks nor
 * ignores unless a build made it. They are copied rather than checked out, so that filters, line
 * ends and sparse checkouts come out as the user has them.
 */

typedef struct {
    GArray *files;     /* with their folders, each of which comes before what it holds */
    GPtrArray *nested; /* the paths of submodules, and of other repositories inside this one */
    time_t oldest;     /* no file was modified before this */
} Sources;

#define COPY_BYTES 65536

typedef struct {
    char *path;
    mode_t mode;
    struct timespec modified;
    bool is_committed;
} SourceFile;

typedef struct {
    Repo *repo;
    Job *job;
    Sources *sources;
    struct stat except;
    git_index *index;
    GHashTable *tracked; /* the paths in the index, and the folders that hold them */
    GHashTable *changed; /* those that differ from HEAD's */
    GPtrArray *products;
} Survey;

static void survey_clear(Survey *survey)
{
    git_index_free(survey->index);
    g_hash_table_unref(survey->tracked);
    g_hash_table_unref(survey->changed);
    g_ptr_array_unref(survey->products);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, survey_clear)

static bool open_index(Survey *survey, const git_tree *head)
{
    git_repository *handle = survey->repo->handle;
    return git_repository_index(&survey->index, handle) == 0 ||
           index_stand_in(&survey->index, handle, head);
}

static void track(Survey *survey, const char *path)
{
    for (const char *end = path + strlen(path); end; end = memrchr(path, '/', (size_t)(end - path)))
        if (!g_hash_table_add(survey->tracked, g_strndup(path, (size_t)(end - path))))
            break;
}

static bool ask_git(Survey *survey, GError **error)
{
    git_repository *handle = survey->repo->handle;
    g_autoptr(git_object) head = NULL;
    g_autoptr(git_diff) diff = NULL;
    git_diff_options options = GIT_DIFF_OPTIONS_INIT;
    options.ignore_submodules = GIT_SUBMODULE_IGNORE_ALL;
    git_revparse_single(&head, handle, "HEAD^{tree}");
    if (!open_index(survey, (git_tree *)head) ||
        git_diff_tree_to_workdir_with_index(&diff, handle, (git_tree *)head, &options) < 0)
        return error_from_git(error, "cannot tell what has changed in %s", survey->repo->root);

    for (size_t i = 0; i < git_diff_num_deltas(diff); i++)
        g_hash_table_add(survey->changed, g_strdup(git_diff_get_delta(diff, i)->new_file.path));
    for (size_t i = 0; i < git_index_entrycount(survey->index); i++)
        track(survey, git_index_get_byindex(survey->index, i)->path);
    return true;
}

static bool is_wanted(Survey *survey, const char *full, const char *path, const struct stat *status)
{
    if ((!S_ISREG(status->st_mode) && !S_ISDIR(status->st_mode) && !S_ISLNK(status->st_mode)) ||
        (status->st_dev == survey->except.st_dev && status->st_ino == survey->except.st_ino))
        return false;
    if (g_hash_table_contains(survey->tracked, path))
        return true;

    int is_ignored = 0;
    if (git_ignore_path_is_ignored(&is_ignored, survey->repo->handle, path) == 0 && is_ignored)
        return false;
    if (!S_ISLNK(status->st_mode) && access(full, R_OK) < 0) {
        job_notice(survey->job, "%s cannot be read, so the copy lacks it", full);
        return false;
    }
    if (!product_is_at(full))
        return true;
    g_ptr_array_add(survey->products, g_strdup(path));
    return false;
}

static void add_file(Survey *survey, const char *path, const struct stat *status)
{
    SourceFile file = { g_strdup(path), status->st_mode, status->st_mtim,
                        g_hash_table_contains(survey->tracked, path) &&
                            !g_hash_table_contains(survey->changed, path) };
    g_array_append_val(survey->sources->files, file);
    survey->sources->oldest = MIN(survey->sources->oldest, status->st_mtime);
}

/* An untracked folder whose .git leads nowhere is only a folder. */
static bool is_repository(Survey *survey, const char *full, const char *path)
{
    g_autofree char *marker = g_build_filename(full, ".git", NULL);
    bool has_marker = g_file_test(marker, G_FILE_TEST_EXISTS);
    const git_index_entry *entry = git_index_get_bypath(survey->index, path, 0);
    if (!entry || entry->mode != GIT_FILEMODE_COMMIT)
        return has_marker && !g_hash_table_contains(survey->tracked, path) &&
               git_repository_open_ext(NULL, full, GIT_REPOSITORY_OPEN_NO_SEARCH, NULL) == 0;

    if (!has_marker)
        job_notice(survey->job,
                   "the submodule %s is not initialised, so the copy lacks it too; "
                   "git submodule update --init --recursive brings it",
                   full);
    return has_marker;
}

static bool survey_folder(Survey *survey, const char *folder, GError **error)
{
    g_autoptr(GPtrArray) entries = folder_list(folder, "", error);
    for (unsigned i = 0; entries && i < entries->len; i++) {
        const char *full = entries->pdata[i];
        const char *path = full + strlen(survey->repo->root);
        path += *path == '/';
        struct stat status;
        if (g_str_has_suffix(full, "/.git") || lstat(full, &status) < 0 ||
            !is_wanted(survey, full, path, &status))
            continue;

        add_file(survey, path, &status);
        if (!S_ISDIR(status.st_mode))
            continue;
        if (is_repository(survey, full, path))
            g_ptr_array_add(survey->sources->nested, g_strdup(path));
        else if (!survey_folder(survey, full, error))
            return false;
    }
    return entries &&
           job_step(survey->job, "Listing files:", survey->sources->files->len, 0, error);
}

static void sources_free(Sources *sources)
{
    g_array_unref(sources->files);
    g_ptr_array_unref(sources->nested);
    g_free(sources);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sources, sources_free)

static void source_file_clear(void *file)
{
    g_free(((SourceFile *)file)->path);
}

/* @repo must be the caller's own. The folder @except is passed over, should it lie inside. */
static Sources *sources_list(Repo *repo, const char *except, Job *job, GError **error)
{
    g_autoptr(Sources) sources = g_new(Sources, 1);
    *sources = (Sources){ g_array_new(false, false, sizeof(SourceFile)),
                          g_ptr_array_new_with_free_func(g_free), time(NULL) };
    g_array_set_clear_func(sources->files, source_file_clear);

    g_auto(Survey) survey = {
        .repo = repo,
        .job = job,
        .sources = sources,
        .tracked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .changed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .products = g_ptr_array_new_with_free_func(g_free),
    };
    stat(except, &survey.except);
    if (!ask_git(&survey, error) || !survey_folder(&survey, repo->root, error))
        return NULL;

    if (survey.products->len)
        job_notice(job,
                   "the copy leaves out %u untracked build product%s, such as %s/%s; "
                   "git add any that the tests need",
                   survey.products->len, text_plural(survey.products->len), repo->root,
                   (const char *)survey.products->pdata[0]);
    return g_steal_pointer(&sources);
}

/* These leave the cause of a failure in errno. */
static bool copy_bytes(int from, int to)
{
    g_autofree char *block = g_malloc(COPY_BYTES);
    ssize_t got;
    while ((got = read(from, block, COPY_BYTES)) > 0) {
        for (ssize_t done = 0, written; done < got; done += written) {
            written = write(to, block + done, (size_t)(got - done));
            if (written < 0)
                return false;
        }
    }
    return got == 0;
}

static bool copy_regular(const char *from, const char *to, mode_t mode)
{
    int source = open(from, O_RDONLY | O_CLOEXEC);
    if (source < 0)
        return false;
    int copy = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    bool ok = copy >= 0 && copy_bytes(source, copy) && fchmod(copy, mode & ACCESSPERMS) == 0;
    close(source);
    return copy >= 0 && close(copy) == 0 && ok;
}

/* A link to a path in the original must lead to the copy, or a build would write through it. */
static bool copy_link(const char *from, const char *to, const char *root, const char *folder)
{
    g_autofree char *target = g_file_read_link(from, NULL);
    const char *rest = target && g_str_has_prefix(target, root) ? target + strlen(root) : NULL;
    g_autofree char *moved =
        rest && (!*rest || *rest == '/') ? g_strconcat(folder, rest, NULL) : NULL;
    return target && symlink(moved ? moved : target, to) == 0;
}

static bool copy_file(const SourceFile *file, const char *from, const char *to, time_t committed)
{
    if (S_ISDIR(file->mode))
        return mkdir(to, ACCESSPERMS) == 0;
    struct timespec times[] = { { .tv_nsec = UTIME_OMIT },
                                file->is_committed ? (struct timespec){ .tv_sec = committed }
                                                   : file->modified };
    return copy_regular(from, to, file->mode) && utimensat(AT_FDCWD, to, times, 0) == 0;
}

/*
 * Copies the files to @folder. Those that are as HEAD has them all get the time @committed, so that
 * make remakes none of them from another. The rest keep their times.
 */
static bool sources_copy(const Sources *sources, const Repo *repo, const char *folder,
                         time_t committed, Job *job, GError **error)
{
    for (unsigned i = 0; i < sources->files->len; i++) {
        const SourceFile *file = &g_array_index(sources->files, SourceFile, i);
        g_autofree char *from = g_build_filename(repo->root, file->path, NULL);
        g_autofree char *to = g_build_filename(folder, file->path, NULL);
        if (!job_step(job, "Copying files", i, sources->files->len, error))
            return false;
        if (S_ISLNK(file->mode) ? !copy_link(from, to, repo->root, folder)
                                : !copy_file(file, from, to, committed))
            return error_from_errno(error, "cannot copy %s to %s (TMPDIR chooses the folder)", from,
                                    folder);
    }
    return true;
}

/* The repository around the copied files. */

G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_reference, git_reference_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(git_submodule, git_submodule_free)

/* The settings that decide what git says of the files and commits. None of them runs a program. */
static const char *const carried_settings[] = { "core.autocrlf",   "core.eol",
                                                "core.abbrev",     "core.filemode",
                                                "submodule.*.url", "submodule.*.active" };

struct Scratch {
    Repo *copy;
    GPtrArray *nested; /* of Scratch, one for each submodule */
};

static bool write_file(const char *git_folder, const char *name, Slice text, GError **error)
{
    g_autofree char *path = g_build_filename(git_folder, name, NULL);
    return g_file_set_contents(path, text.data, (gssize)text.len, error);
}

/* A file that the original lacks is no failure. */
static bool carry_file(const char *from, const char *git_folder, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(from, name, NULL);
    g_autofree char *data = NULL;
    size_t size;
    return !g_file_get_contents(path, &data, &size, NULL) ||
           write_file(git_folder, name, (Slice){ data, size }, error);
}

static bool borrow_objects(const Repo *repo, const char *git_folder, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (unsigned i = 0; i < repo->object_folders->len; i++)
        g_string_append_printf(text, "%s\n", (const char *)repo->object_folders->pdata[i]);
    return write_file(git_folder, "objects/info/alternates", slice_of_string(text), error);
}

static int list_ref(git_reference *given, void *text)
{
    g_autoptr(git_reference) ref = given;
    if (git_reference_target(ref) &&
        (git_reference_is_branch(ref) || git_reference_is_tag(ref) || git_reference_is_remote(ref)))
        g_string_append_printf(text, "%s %s\n", oid_hex(from_git(git_reference_target(ref))).text,
                               git_reference_name(ref));
    return 0;
}

/* One packed file, because a project may have thousands of tags. */
static bool carry_refs(const Repo *repo, const char *git_folder, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    if (git_reference_foreach(repo->handle, list_ref, text) < 0)
        return error_from_git(error, "cannot list the refs of %s", repo->root);
    return write_file(git_folder, "packed-refs", slice_of_string(text), error) &&
           carry_file(git_repository_path(repo->handle), git_folder, "HEAD", error);
}

/* git_config_foreach_match() would choose them, but leaks in libgit2 1.5. */
static int carry_setting(const git_config_entry *entry, void *config)
{
    for (size_t i = 0; i < G_N_ELEMENTS(carried_settings); i++)
        if (g_pattern_match_simple(carried_settings[i], entry->name))
            return git_config_set_string(config, entry->name, entry->value ? entry->value : "true");
    return 0;
}

static bool carry_settings(const Repo *repo, git_repository *copy)
{
    g_autoptr(git_config) from = NULL;
    g_autoptr(git_config) to = NULL;
    return git_repository_config_snapshot(&from, repo->handle) == 0 &&
           git_repository_config(&to, copy) == 0 &&
           git_config_foreach(from, carry_setting, to) == 0;
}

static bool carry_index(const Repo *repo, const char *git_folder, GError **error)
{
    g_autoptr(git_index) readable = NULL;
    return git_repository_index(&readable, repo->handle) < 0 ||
           carry_file(git_repository_path(repo->handle), git_folder, "index", error);
}

/* It has the original's HEAD and index or, with @commit, is detached there and has no index. */
static bool make_repository(const Repo *repo, const Oid *commit, const char *folder, GError **error)
{
    g_autoptr(git_repository) copy = NULL;
    if (git_repository_init(&copy, folder, false) < 0 || !carry_settings(repo, copy))
        return error_from_git(error, "cannot make a repository in %s", folder);

    const char *git_folder = git_repository_path(copy);
    const char *common = git_repository_commondir(repo->handle);
    return borrow_objects(repo, git_folder, error) && carry_refs(repo, git_folder, error) &&
           carry_file(common, git_folder, "shallow", error) &&
           carry_file(common, git_folder, "info/exclude", error) &&
           carry_file(common, git_folder, "info/attributes", error) &&
           (commit ? write_file(git_folder, "HEAD", slice_of(oid_hex(commit).text), error)
                   : carry_index(repo, git_folder, error));
}

/*
 * The index still describes the original's files, so "git diff-index" would call them all changed.
 * Where libgit2 could not read the original's, the copy has none yet, and gets HEAD's.
 */
static bool refresh_index(const Repo *copy, GError **error)
{
    g_autoptr(git_index) index = NULL;
    g_autoptr(git_object) head = NULL;
    g_autoptr(git_diff) diff = NULL;
    git_diff_options options = GIT_DIFF_OPTIONS_INIT;
    options.flags = GIT_DIFF_UPDATE_INDEX;
    options.ignore_submodules = GIT_SUBMODULE_IGNORE_ALL;

    bool ok = git_repository_index(&index, copy->handle) == 0;
    if (ok && !g_file_test(git_index_path(index), G_FILE_TEST_EXISTS) &&
        git_revparse_single(&head, copy->handle, "HEAD^{tree}") == 0)
        ok = git_index_read_tree(index, (git_tree *)head) == 0;
    return (ok && git_diff_index_to_workdir(&diff, copy->handle, index, &options) == 0 &&
            git_index_write(index) == 0) ||
           error_from_git(error, "cannot write the index of %s", copy->root);
}

/* Committed files get a time no later than @latest, so a submodule's never look the newer. */
static Scratch *copy_repository(const char *root, const char *folder, time_t latest, Job *job,
                                GError **error)
{
    g_autoptr(Repo) repo = repo_open(root, REPO_AT, NULL, error);
    if (!repo || !make_repository(repo, NULL, folder, error))
        return NULL;
    g_autoptr(Sources) sources = sources_list(repo, folder, job, error);
    if (!sources)
        return NULL;
    time_t committed = MIN(latest, MAX(sources->oldest - 1, 1));
    if (!sources_copy(sources, repo, folder, committed, job, error))
        return NULL;

    g_autoptr(Scratch) scratch = g_new0(Scratch, 1);
    scratch->nested = g_ptr_array_new_with_free_func((GDestroyNotify)scratch_free);
    for (unsigned i = 0; i < sources->nested->len; i++) {
        g_autofree char *from = g_build_filename(root, sources->nested->pdata[i], NULL);
        g_autofree char *to = g_build_filename(folder, sources->nested->pdata[i], NULL);
        Scratch *nested = copy_repository(from, to, committed, job, error);
        if (!nested)
            return NULL;
        g_ptr_array_add(scratch->nested, nested);
    }

    scratch->copy = repo_open(folder, REPO_AT, NULL, error);
    return scratch->copy && refresh_index(scratch->copy, error) ? g_steal_pointer(&scratch) : NULL;
}

Scratch *scratch_new(Repo *repo, const char *folder, Job *job, GError **error)
{
    if (repo_is_bare(repo)) {
        error_set(error, ERROR_FAILED, "%s is a bare repository, with no files to copy; clone it",
                  repo->root);
        return NULL;
    }
    return copy_repository(repo->root, folder, time(NULL), job, error);
}

void scratch_free(Scratch *scratch)
{
    g_clear_pointer(&scratch->copy, repo_free);
    g_ptr_array_unref(scratch->nested);
    g_free(scratch);
}

/* One that has since been moved or removed is still kept under its name. */
static Repo *open_submodule(const Repo *repo, git_repository *copy, const char *path)
{
    g_autofree char *place = g_build_filename(repo->root, path, NULL);
    Repo *found = repo_open(place, REPO_AT, NULL, NULL);
    g_autoptr(git_submodule) declared = NULL;
    if (found || git_submodule_lookup(&declared, copy, path) < 0)
        return found;

    g_autofree char *kept = g_build_filename(git_repository_commondir(repo->handle), "modules",
                                             git_submodule_name(declared), NULL);
    return repo_open(kept, REPO_AT, NULL, NULL);
}

static bool check_out_submodule(const Repo *repo, const Repo *copy, const git_index_entry *entry,
                                Job *job, GError **error)
{
    g_autoptr(Repo) nested = open_submodule(repo, copy->handle, entry->path);
    if (!nested) {
        job_notice(job,
                   "the submodule %s/%s is not initialised, so the copy lacks it too; "
                   "git submodule update --init --recursive brings it",
                   repo->root, entry->path);
        return true;
    }

    Oid commit;
    OidText hash = oid_hex(from_git(&entry->id));
    if (!repo_resolve(nested, hash.text, &commit, NULL))
        return error_set(error, ERROR_NOT_FOUND,
                         "the submodule %s lacks the commit %s; git fetch in it may bring that",
                         nested->root, hash.text);
    g_autofree char *folder = g_build_filename(copy->root, entry->path, NULL);
    return scratch_check_out(nested, &commit, folder, job, error);
}

bool scratch_check_out(Repo *repo, const Oid *commit, const char *folder, Job *job, GError **error)
{
    if (!job_check(job, error) || !make_repository(repo, commit, folder, error))
        return false;
    g_autoptr(Repo) copy = repo_open(folder, REPO_AT, NULL, error);
    if (!copy)
        return false;

    g_autoptr(git_index) index = NULL;
    git_checkout_options options = GIT_CHECKOUT_OPTIONS_INIT;
    options.checkout_strategy = GIT_CHECKOUT_FORCE;
    if (git_checkout_head(copy->handle, &options) < 0 ||
        git_repository_index(&index, copy->handle) < 0)
        return error_from_git(error, "cannot check out %s in %s", oid_short(commit).text, folder);

    for (size_t i = 0; i < git_index_entrycount(index); i++) {
        const git_index_entry *entry = git_index_get_byindex(index, i);
        if (entry->mode == GIT_FILEMODE_COMMIT &&
            !check_out_submodule(repo, copy, entry, job, error))
            return false;
    }
    return true;
}

#include "git/sources.h"

#include "base/folder.h"
#include "base/text.h"
#include "git/internal.h"
#include "git/products.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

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

static void source_file_clear(void *file)
{
    g_free(((SourceFile *)file)->path);
}

Sources *sources_list(Repo *repo, const char *except, Job *job, GError **error)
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

void sources_free(Sources *sources)
{
    g_array_unref(sources->files);
    g_ptr_array_unref(sources->nested);
    g_free(sources);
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

bool sources_copy(const Sources *sources, const Repo *repo, const char *folder, time_t committed,
                  Job *job, GError **error)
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

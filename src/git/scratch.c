#include "git/scratch.h"

#include "git/internal.h"
#include "git/sources.h"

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

#include "git/unfetched.h"

#include "git/internal.h"

/* A clone without blobs lacks thousands, which share one notice. */
#define MOST_NAMED 5

#define REMEDY "git fetch --refetch --no-filter fetches all"

typedef struct {
    bool is_by_size; /* the clone's filter left out only large files */
    GMutex lock;
    const char *named[MOST_NAMED];
} Unfetched;

static int is_other_filter(const git_config_entry *entry, void *is_by_size)
{
    *(bool *)is_by_size = entry->value && g_str_has_prefix(entry->value, "blob:limit=");
    return !*(bool *)is_by_size;
}

static void *unfetched_new(Repo *repo)
{
    Unfetched *unfetched = g_new0(Unfetched, 1);
    g_mutex_init(&unfetched->lock);

    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&repo->lock);
    g_autoptr(git_config) config = NULL;
    if (git_repository_config_snapshot(&config, repo->handle) == 0)
        git_config_foreach_match(config, "^remote[.].*[.]partialclonefilter$", is_other_filter,
                                 &unfetched->is_by_size);
    return unfetched;
}

static void unfetched_free(void *unfetched)
{
    g_mutex_clear(&((Unfetched *)unfetched)->lock);
    g_free(unfetched);
}

static Unfetched *unfetched_of(Repo *repo)
{
    return repo_part(repo, REPO_PART_UNFETCHED, unfetched_new, unfetched_free);
}

static bool is_among_first(Repo *repo, const char *path)
{
    Unfetched *unfetched = unfetched_of(repo);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&unfetched->lock);
    for (size_t i = 0; i < MOST_NAMED; i++) {
        if (!unfetched->named[i])
            unfetched->named[i] = path;
        if (unfetched->named[i] == path)
            return true;
    }
    return false;
}

bool change_is_unfetched(Repo *repo, const Change *change)
{
    return repo->is_partial &&
           (repo_lacks(repo, &change->old_blob) || repo_lacks(repo, &change->new_blob));
}

bool change_is_passed_over(Repo *repo, const Change *change, Job *job)
{
    if (!change_is_unfetched(repo, change))
        return false;
    if (is_among_first(repo, change_path(change)))
        job_notice(job, "not read: a version of %s, which this partial clone lacks; " REMEDY,
                   change_path(change));
    else
        job_notice(job, "not read: further files that this partial clone lacks; " REMEDY);
    return true;
}

bool changes_check_fetched(Repo *repo, const GArray *changes, GError **error)
{
    for (unsigned i = 0; i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        if (change_is_unfetched(repo, change))
            return error_set(error, ERROR_NOT_FOUND,
                             "the partial clone %s lacks a version of %s; " REMEDY, repo->root,
                             change_path(change));
    }
    return true;
}

bool change_is_likely_source(Repo *repo, const Change *change, const char *path)
{
    if (!change->old_path)
        return false;
    g_autofree char *old = g_path_get_basename(change->old_path), *new = g_path_get_basename(path);
    return g_str_equal(old, new) || (!unfetched_of(repo)->is_by_size &&
                                     g_strcmp0(strrchr(old, '.'), strrchr(new, '.')) == 0);
}

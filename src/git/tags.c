/*
 * Tags are taken oldest first, and each gives its name to the commits that it reaches and that have
 * none yet. That goes on only until the commit in question has one, and the next question goes on
 * from there, so no commit is read twice. The dates of commits cannot end a walk sooner, since a
 * wrong clock may have dated any number of them before their parents.
 */
#include "git/tags.h"

#include "git/commit.h"
#include "git/internal.h"

typedef struct {
    const char *name;
    int64_t time; /* when it was tagged or, for a lightweight tag, committed */
    int64_t commit_time;
    Oid commit;
} Tag;

typedef struct {
    Repo *repo;
    GMutex lock;
    GArray *list; /* of Tag, oldest first */
    bool is_read;
    GHashTable *names; /* from each commit that has been reached to its first tag's name */
    unsigned begun;    /* how many tags have had their walk, or are having it */
    GArray *waiting;   /* of Oid: the commits of that walk whose parents are not yet named */
} Tags;

static void *tags_new(Repo *repo)
{
    Tags *tags = g_new0(Tags, 1);
    tags->repo = repo;
    g_mutex_init(&tags->lock);
    tags->list = g_array_new(false, false, sizeof(Tag));
    tags->names = oid_table_new(g_free, NULL);
    tags->waiting = g_array_new(false, false, sizeof(Oid));
    return tags;
}

static void tags_free(void *data)
{
    Tags *tags = data;
    g_array_unref(tags->list);
    g_hash_table_unref(tags->names);
    g_array_unref(tags->waiting);
    g_mutex_clear(&tags->lock);
    g_free(tags);
}

/* A tag that leads to no commit is passed over. */
static int add_tag(const char *name, void *data)
{
    Tags *tags = data;
    Repo *repo = tags->repo;
    g_autoptr(git_object) named = NULL;
    g_autoptr(git_object) commit = NULL;
    git_oid oid;
    if (git_reference_name_to_id(&oid, repo->handle, name) < 0 ||
        git_object_lookup(&named, repo->handle, &oid, GIT_OBJECT_ANY) < 0 ||
        git_object_peel(&commit, named, GIT_OBJECT_COMMIT) < 0)
        return 0;

    const git_signature *tagger =
        git_object_type(named) == GIT_OBJECT_TAG ? git_tag_tagger((git_tag *)named) : NULL;
    int64_t committed = git_commit_time((git_commit *)commit);
    Tag tag = { g_intern_string(name + strlen("refs/tags/")),
                tagger ? tagger->when.time : committed, committed,
                *from_git(git_object_id(commit)) };
    g_array_append_val(tags->list, tag);
    return 0;
}

static int oldest_first(const void *left, const void *right)
{
    const Tag *a = left, *b = right;
    int order = COMPARE(a->time, b->time);
    order = order ? order : COMPARE(a->commit_time, b->commit_time);
    return order ? order : strverscmp(a->name, b->name);
}

static bool read_tags(Tags *tags, GError **error)
{
    Repo *repo = tags->repo;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&repo->lock);
    g_array_set_size(tags->list, 0);
    if (git_reference_foreach_glob(repo->handle, "refs/tags/*", add_tag, tags) < 0)
        return error_from_git(error, "cannot list the tags of %s", repo->root);
    g_array_sort(tags->list, oldest_first);
    tags->is_read = true;
    return true;
}

static void reach(Tags *tags, const Oid *commit)
{
    if (g_hash_table_contains(tags->names, commit))
        return;
    const Tag *tag = &g_array_index(tags->list, Tag, tags->begun - 1);
    g_hash_table_insert(tags->names, g_memdup2(commit, sizeof *commit), (char *)tag->name);
    g_array_append_vals(tags->waiting, commit, 1);
}

/* If it fails it changes nothing, so that a later question can go on. */
static bool advance(Tags *tags, Job *job, GError **error)
{
    GArray *waiting = tags->waiting;
    if (!waiting->len) {
        reach(tags, &g_array_index(tags->list, Tag, tags->begun++).commit);
        return true;
    }

    Commit commit = { 0 };
    if (!job_check(job, error) ||
        !commit_load(tags->repo, &g_array_index(waiting, Oid, waiting->len - 1), &commit, error))
        return false;
    g_array_set_size(waiting, waiting->len - 1);
    for (unsigned i = 0; i < commit.parent_count; i++)
        reach(tags, commit_parent(&commit, i));
    return true;
}

bool tags_first_containing(Repo *repo, const Oid *commit, const char **name, Job *job,
                           GError **error)
{
    Tags *tags = repo_part(repo, REPO_PART_TAGS, tags_new, tags_free);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tags->lock);
    if (!tags->is_read && !read_tags(tags, error))
        return false;

    while (!(*name = g_hash_table_lookup(tags->names, commit)) &&
           (tags->waiting->len || tags->begun < tags->list->len))
        if (!advance(tags, job, error))
            return false;
    return true;
}

/*
 * Tags are tried oldest first, each by a walk down from it. A walk enters nothing that an earlier
 * one has searched, and ends where commits are older than the one sought, so a question reads
 * little more than the commits between that one and its release. What is read stays in memory,
 * and a batch reads no commit twice.
 */
#include "git/tags.h"

#include "git/commit.h"
#include "git/internal.h"

/* A wrong clock can date a commit before its parents. Walks allow a day, then this many commits. */
#define SKEW_SECONDS (G_TIME_SPAN_DAY / G_TIME_SPAN_SECOND)
#define SKEW_COMMITS 5

typedef struct Node {
    Oid oid;
    int64_t time;
    struct Node **parents; /* ends with NULL; is itself NULL until the commit has been read */
    unsigned question;     /* the last that reached it, */
    unsigned allowance;    /* and for how many too old commits that could go on from here */
} Node;

typedef struct {
    const char *name;
    int64_t time; /* when it was tagged or, for a lightweight tag, committed */
    int64_t commit_time;
    Node *commit;
} Tag;

typedef struct {
    Repo *repo;
    GMutex lock;
    GArray *list; /* of Tag, oldest first */
    bool is_read;
    GHashTable *nodes; /* a set of Node */
    unsigned question;
} Tags;

static void node_free(void *node)
{
    g_free(((Node *)node)->parents);
    g_free(node);
}

static void *tags_new(Repo *repo)
{
    Tags *tags = g_new0(Tags, 1);
    tags->repo = repo;
    g_mutex_init(&tags->lock);
    tags->list = g_array_new(false, false, sizeof(Tag));
    tags->nodes = oid_table_new(node_free, NULL);
    return tags;
}

static void tags_free(void *data)
{
    Tags *tags = data;
    g_array_unref(tags->list);
    g_hash_table_unref(tags->nodes);
    g_mutex_clear(&tags->lock);
    g_free(tags);
}

static Node *node_for(Tags *tags, const Oid *oid)
{
    Node *node = g_hash_table_lookup(tags->nodes, oid);
    if (!node) {
        node = g_memdup2(&(Node){ .oid = *oid }, sizeof *node);
        g_hash_table_add(tags->nodes, node);
    }
    return node;
}

static bool node_read(Tags *tags, Node *node, Job *job, GError **error)
{
    if (node->parents)
        return true;
    g_auto(Commit) commit = { 0 };
    if (!job_check(job, error) || !commit_load(tags->repo, &node->oid, &commit, error))
        return false;

    node->time = commit.time;
    node->parents = g_new0(Node *, commit.parent_count + 1);
    for (unsigned i = 0; i < commit.parent_count; i++)
        node->parents[i] = node_for(tags, commit_parent(&commit, i));
    return true;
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
                node_for(tags, from_git(git_object_id(commit))) };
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

static void reach(const Tags *tags, Node *node, unsigned allowance, GPtrArray *waiting)
{
    if (node->question == tags->question && node->allowance >= allowance)
        return;
    node->question = tags->question;
    node->allowance = allowance;
    g_ptr_array_add(waiting, node);
}

/* Walks down from the commits in @waiting, until it has reached @sought or there are no more. */
static bool search(Tags *tags, GPtrArray *waiting, const Node *sought, Job *job, GError **error)
{
    while (waiting->len && sought->question != tags->question) {
        Node *node = g_ptr_array_steal_index(waiting, waiting->len - 1);
        if (!node_read(tags, node, job, error))
            return false;

        bool is_too_old = node->time < sought->time - SKEW_SECONDS;
        if (is_too_old && !node->allowance)
            continue;
        unsigned allowance = is_too_old ? node->allowance - 1 : SKEW_COMMITS;
        for (Node **parent = node->parents; *parent; parent++)
            reach(tags, *parent, allowance, waiting);
    }
    return true;
}

bool tags_first_containing(Repo *repo, const Oid *commit, const char **name, Job *job,
                           GError **error)
{
    Tags *tags = repo_part(repo, REPO_PART_TAGS, tags_new, tags_free);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&tags->lock);
    Node *sought = node_for(tags, commit);
    if ((!tags->is_read && !read_tags(tags, error)) || !node_read(tags, sought, job, error))
        return false;

    g_autoptr(GPtrArray) waiting = g_ptr_array_new();
    tags->question++;
    *name = NULL;
    for (unsigned i = 0; i < tags->list->len && !*name; i++) {
        const Tag *tag = &g_array_index(tags->list, Tag, i);
        reach(tags, tag->commit, SKEW_COMMITS, waiting);
        if (!search(tags, waiting, sought, job, error))
            return false;
        *name = sought->question == tags->question ? tag->name : NULL;
    }
    return true;
}

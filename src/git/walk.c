#include "git/walk.h"

#define STAGE "Reading commits"

/*
 * A wrong clock can date a commit before its parents, so the base's history is followed for this
 * many commits past the point where the dates say that it no longer matters. git allows five.
 */
#define SKEW_ALLOWANCE 100

typedef struct {
    Oid oid;
    int64_t time;
    bool is_hidden; /* the base reaches it */
    bool is_queued;
} Node;

typedef struct {
    Repo *repo;
    GHashTable *nodes;    /* owns every Node met so far */
    GQueue queue;         /* those whose parents are still to be met, newest first */
    size_t queued_wanted; /* how many of those are not hidden */
    VisitFunc visit;
    void *data;
    Job *job;
} Walk;

static void walk_clear(Walk *walk)
{
    g_queue_clear(&walk->queue);
    g_hash_table_unref(walk->nodes);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Walk, walk_clear)

bool commit_range_parse(Repo *repo, const char *text, CommitRange *range, GError **error)
{
    const char *dots = strstr(text, "..");
    *range = (CommitRange){ 0 };
    if (!dots)
        return repo_resolve(repo, text, &range->tip, error);

    g_autofree char *base = g_strndup(text, (size_t)(dots - text));
    const char *tip = dots + strlen("..");
    if (*tip == '.')
        return error_set(error, ERROR_USAGE, "'%s' has three dots; give a range as A..B", text);
    return repo_resolve(repo, *base ? base : "HEAD", &range->base, error) &&
           repo_resolve(repo, *tip ? tip : "HEAD", &range->tip, error);
}

/* Of two commits from the same second, the one met first stays first: it may be the child. */
static int newest_first(const void *queued, const void *added, void *unused G_GNUC_UNUSED)
{
    return ((const Node *)queued)->time >= ((const Node *)added)->time ? -1 : 1;
}

static void enqueue(Walk *walk, Node *node)
{
    node->is_queued = true;
    walk->queued_wanted += !node->is_hidden;
    g_queue_insert_sorted(&walk->queue, node, newest_first, NULL);
}

static void hide(Walk *walk, Node *node)
{
    node->is_hidden = true;
    if (node->is_queued)
        walk->queued_wanted--;
    else
        enqueue(walk, node); /* a second time, to hide its parents too */
}

static bool meet(Walk *walk, const Oid *oid, bool is_hidden, GError **error)
{
    Node *node = g_hash_table_lookup(walk->nodes, oid);
    if (node) {
        if (is_hidden && !node->is_hidden)
            hide(walk, node);
        return true;
    }

    Commit commit = { 0 };
    if (!commit_load(walk->repo, oid, &commit, error))
        return false;
    node = g_new(Node, 1);
    *node = (Node){ .oid = *oid, .time = commit.time, .is_hidden = is_hidden };
    g_hash_table_add(walk->nodes, node);
    enqueue(walk, node);
    return true;
}

/* Takes the newest commit off the queue, and puts its parents on. */
static Node *advance(Walk *walk, GError **error)
{
    Node *node = g_queue_pop_head(&walk->queue);
    node->is_queued = false;
    walk->queued_wanted -= !node->is_hidden;

    Commit commit = { 0 };
    if (!job_step(walk->job, STAGE, g_hash_table_size(walk->nodes), 0, error) ||
        !commit_load(walk->repo, &node->oid, &commit, error))
        return NULL;
    for (unsigned i = 0; i < commit.parent_count; i++)
        if (!meet(walk, commit_parent(&commit, i), node->is_hidden, error))
            return NULL;
    return node;
}

/* Whether to go on. */
static bool visit_node(Walk *walk, const Node *node, GError **error)
{
    Commit commit = { 0 };
    return commit_load(walk->repo, &node->oid, &commit, error) &&
           walk->visit(&commit, walk->data, error);
}

static void visit_history(Walk *walk, GError **error)
{
    while (walk->queue.length) {
        const Node *node = advance(walk, error);
        if (!node || !visit_node(walk, node, error))
            return;
    }
}

/* Lists the commits that were not hidden when their turn came. Some may have been since. */
static bool list_wanted(Walk *walk, GPtrArray *wanted, GError **error)
{
    int64_t oldest = INT64_MAX;
    for (unsigned idle = 0; walk->queue.length && idle < SKEW_ALLOWANCE;) {
        Node *node = advance(walk, error);
        if (!node)
            return false;
        if (!node->is_hidden) {
            g_ptr_array_add(wanted, node);
            oldest = MIN(oldest, node->time);
        }
        idle = walk->queued_wanted || node->time >= oldest ? 0 : idle + 1;
    }
    return true;
}

/* The base may yet turn out to reach any commit, so none is visited until all are known. */
static void visit_range(Walk *walk, const Oid *base, GError **error)
{
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    if (!meet(walk, base, true, error) || !list_wanted(walk, wanted, error))
        return;

    for (unsigned i = 0; i < wanted->len; i++) {
        const Node *node = wanted->pdata[i];
        if (!job_step(walk->job, STAGE, i, wanted->len, error) ||
            (!node->is_hidden && !visit_node(walk, node, error)))
            return;
    }
}

bool walk_commits(Repo *repo, const CommitRange *range, VisitFunc visit, void *data, Job *job,
                  GError **error)
{
    g_auto(Walk) walk = {
        .repo = repo,
        .nodes = oid_table_new(g_free, NULL),
        .visit = visit,
        .data = data,
        .job = job,
    };
    if (!meet(&walk, &range->tip, false, error))
        return false;

    g_autoptr(GError) failure = NULL;
    if (oid_is_set(&range->base))
        visit_range(&walk, &range->base, &failure);
    else
        visit_history(&walk, &failure);
    return !failure || error_pass(error, &failure);
}

static bool stop_at_first(const Commit *commit G_GNUC_UNUSED, void *found,
                          GError **error G_GNUC_UNUSED)
{
    *(bool *)found = true;
    return false;
}

bool commit_reaches(Repo *repo, const Oid *tip, const Oid *commit, Job *job)
{
    CommitRange beyond = { .base = *tip, .tip = *commit };
    bool has_any = false;
    return oid_equal(tip, commit) ||
           (walk_commits(repo, &beyond, stop_at_first, &has_any, job, NULL) && !has_any);
}

#include "git/index_build.h"

#include "base/parallel.h"
#include "git/commit.h"
#include "git/internal.h"

/* Few enough that an interruption loses little, and another process waits little for its turn. */
#define COMMITS_PER_WRITE 1024

/* A thread takes neighbouring commits, since they have most of their trees in common. */
#define COMMITS_PER_ITEM 64

typedef struct {
    Repo *repo;
    Job *job;
    GArray *entries;     /* of IndexEntry, each after its first parent */
    GArray *waiting;     /* of Oid: tips whose chains are still to be planned */
    GHashTable *planned; /* of Oid */
} Plan;

typedef struct {
    const Plan *plan;
    IndexEntry *entries;
    size_t count;
} Portion;

static void entry_clear(void *data)
{
    IndexEntry *entry = data;
    g_clear_pointer(&entry->merged, g_array_unref);
    g_clear_pointer(&entry->changes, g_array_unref);
}

static void plan_clear(Plan *plan)
{
    g_array_unref(plan->entries);
    g_array_unref(plan->waiting);
    g_hash_table_unref(plan->planned);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)

static IndexEntry entry_for(Plan *plan, const Commit *commit)
{
    IndexEntry entry = { .oid = commit->oid, .tree = commit->tree };
    if (commit->parent_count)
        entry.parent = *commit_parent(commit, 0);
    if (commit->parent_count > 1)
        entry.merged = g_array_new(false, false, sizeof(Oid));
    for (unsigned i = 1; i < commit->parent_count; i++) {
        g_array_append_vals(entry.merged, commit_parent(commit, i), 1);
        g_array_append_vals(plan->waiting, commit_parent(commit, i), 1);
    }
    return entry;
}

static bool is_covered(const Plan *plan, const Oid *commit)
{
    return g_hash_table_contains(plan->planned, commit) || index_has(plan->repo->index, commit);
}

/* Plans the first parents from @tip back to what is covered. A chain with a gap is left out. */
static void plan_chain(Plan *plan, Oid tip)
{
    g_autoptr(GArray) chain = g_array_new(false, false, sizeof(IndexEntry));
    g_array_set_clear_func(chain, entry_clear);
    for (Oid at = tip; oid_is_set(&at);) {
        bool has_arrived = is_covered(plan, &at);
        if (has_arrived && !chain->len)
            return;

        g_auto(Commit) commit = { 0 };
        if (!job_step(plan->job, "Listing commits:", plan->entries->len + chain->len, 0, NULL) ||
            !commit_load(plan->repo, &at, &commit, NULL))
            return;
        if (chain->len)
            g_array_index(chain, IndexEntry, chain->len - 1).parent_tree = commit.tree;
        if (has_arrived)
            break;

        IndexEntry entry = entry_for(plan, &commit);
        g_array_append_val(chain, entry);
        at = entry.parent;
    }

    for (unsigned i = chain->len; i-- > 0;) {
        IndexEntry *entry = &g_array_index(chain, IndexEntry, i);
        g_hash_table_add(plan->planned, g_memdup2(&entry->oid, sizeof(Oid)));
        g_array_append_vals(plan->entries, entry, 1);
        entry->merged = NULL;
    }
}

static void compare_item(size_t item, void *data)
{
    const Portion *portion = data;
    size_t first = item * COMMITS_PER_ITEM;
    for (size_t i = MIN(first + COMMITS_PER_ITEM, portion->count); i-- > first;) {
        IndexEntry *entry = &portion->entries[i];
        entry->changes = tree_compare(portion->plan->repo, &entry->parent_tree, &entry->tree,
                                      portion->plan->job, NULL);
    }
}

static void say_unwritable(Job *job)
{
    job_notice(job, "the history index cannot be written, so tracing is slower; "
                    "XDG_CACHE_HOME chooses its folder");
}

/* False if the index can go no further, as when a tree is missing or the disk is full. */
static bool add_portion(Portion *portion, unsigned threads)
{
    size_t items = (portion->count + COMMITS_PER_ITEM - 1) / COMMITS_PER_ITEM;
    parallel_for(items, threads, compare_item, portion, NULL, NULL, NULL);
    for (size_t i = 0; i < portion->count; i++)
        if (!portion->entries[i].changes)
            return false;

    CacheStatus status = CACHE_BUSY;
    while (status == CACHE_BUSY && !job_is_cancelled(portion->plan->job))
        status = index_add(portion->plan->repo->index, portion->entries, portion->count);
    for (size_t i = 0; i < portion->count; i++)
        entry_clear(&portion->entries[i]);
    if (status == CACHE_FAILED)
        say_unwritable(portion->plan->job);
    return status == CACHE_DONE;
}

bool index_build(Repo *repo, const GArray *tips, unsigned threads, Job *job, GError **error)
{
    if (!index_is_usable(repo->index)) {
        say_unwritable(job);
        return true;
    }

    g_auto(Plan) plan = { repo, job, g_array_new(false, false, sizeof(IndexEntry)),
                          g_array_copy((GArray *)tips), oid_table_new(g_free, NULL) };
    g_array_set_clear_func(plan.entries, entry_clear);
    index_list_pending(repo->index, plan.waiting);
    for (unsigned i = 0; i < plan.waiting->len && !job_is_cancelled(job); i++)
        plan_chain(&plan, g_array_index(plan.waiting, Oid, i));

    size_t total = plan.entries->len;
    for (size_t done = 0; done < total; done += COMMITS_PER_WRITE) {
        Portion portion = { &plan, &g_array_index(plan.entries, IndexEntry, done),
                            MIN(total - done, COMMITS_PER_WRITE) };
        if (!job_step(job, "Indexing commits", done, total, NULL) ||
            !add_portion(&portion, threads))
            break;
    }
    return job_check(job, error);
}

bool index_ensure(Repo *repo, const Oid *commit, Job *job, GError **error)
{
    g_autoptr(GArray) tips = g_array_new(false, false, sizeof(Oid));
    g_array_append_vals(tips, commit, 1);
    return !cache_is_kept(repo->cache) || index_has(repo->index, commit) ||
           index_build(repo, tips, 0, job, error);
}

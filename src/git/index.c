/*
 * Commits are numbered so that a run of first parents, a chain, has consecutive numbers, oldest
 * first. Each commit knows where its chain starts, and the chain's base: the first parent of that
 * start. For every path, "changes" lists the commits in which it differs from the first parent.
 * The last change to a path at a commit is then the greatest such number within the commit's
 * chain; failing that, the same question is asked of the base.
 *
 * A commit is only added after its first parent, and with all its changes, so the index is sound
 * after every transaction. The other parents of a merge wait in "pending" until they are added.
 */
#include "git/index.h"

#include "base/parallel.h"
#include "git/commit.h"
#include "git/internal.h"
#include "git/tree.h"

typedef struct {
    Oid oid;
    int64_t number; /* from 1; 0 stands for no commit */
    int64_t chain_start, base;
} Node;

typedef struct {
    int64_t number;
    Oid blob;
} Version;

typedef struct {
    GArray *versions; /* of Version, by number */
    int64_t upto;     /* they are complete up to this commit */
} PathHistory;

/* A commit that is to be added. */
typedef struct {
    Oid oid, tree;
    Oid parent, parent_tree; /* the first; not set for a root */
    GArray *merged;          /* of Oid: its other parents; may be NULL */
    GArray *changes;         /* of Change, against the first parent */
} IndexEntry;

/* What has been read so far. The cache's lock guards it. */
typedef struct {
    Cache *cache;
    unsigned generation;
    GHashTable *by_oid, *by_number; /* of Node */
    GHashTable *histories;          /* of PathHistory, by interned path */
} Index;

static void path_history_free(void *data)
{
    g_array_unref(((PathHistory *)data)->versions);
    g_free(data);
}

static void *index_new(Repo *repo)
{
    Index *index = g_new0(Index, 1);
    index->cache = repo->cache;
    index->by_oid = oid_table_new(NULL, g_free);
    index->by_number = g_hash_table_new(g_int64_hash, g_int64_equal);
    index->histories = g_hash_table_new_full(NULL, NULL, NULL, path_history_free);
    return index;
}

static void index_free(void *data)
{
    Index *index = data;
    g_hash_table_unref(index->by_number);
    g_hash_table_unref(index->by_oid);
    g_hash_table_unref(index->histories);
    g_free(index);
}

static Index *index_of(Repo *repo)
{
    return repo_part(repo, REPO_PART_INDEX, index_new, index_free);
}

static Db *begin(Index *index, DbAccess access)
{
    Db *db = cache_begin(index->cache, access);
    if (db && index->generation != cache_generation(index->cache)) {
        index->generation = cache_generation(index->cache);
        g_hash_table_remove_all(index->by_number);
        g_hash_table_remove_all(index->by_oid);
        g_hash_table_remove_all(index->histories);
    }
    return db;
}

static int64_t node_sum(const Node *node)
{
    int64_t numbers[] = { node->number, node->chain_start, node->base };
    return cache_sum(cache_sum(0, oid_slice(&node->oid)),
                     (Slice){ (const char *)numbers, sizeof numbers });
}

static int64_t version_sum(const char *path, const Version *version)
{
    return cache_sum(cache_sum(version->number, slice_of(path)), oid_slice(&version->blob));
}

static Oid oid_from_column(DbQuery *row, int column)
{
    Oid oid = { 0 };
    Slice bytes = slice_head(db_blob(row, column), sizeof oid);
    memcpy(&oid, bytes.data, bytes.len);
    return oid;
}

static bool read_node(Index *index, DbQuery *started, Node *node)
{
    g_autoptr(DbQuery) row = started;
    if (!db_next(row))
        return false;
    *node = (Node){ oid_from_column(row, 0), db_integer(row, 1), db_integer(row, 2),
                    db_integer(row, 3) };
    return cache_verify(index->cache, db_integer(row, 4), node_sum(node));
}

#define SELECT_NODE "SELECT oid, number, chain_start, base, sum FROM commits "

static bool read_node_of(Index *index, Db *db, const Oid *oid, Node *node)
{
    return read_node(index, db_query(db, SELECT_NODE "WHERE oid = ?", "b", oid_slice(oid)), node) &&
           cache_verify(index->cache, oid_equal(oid, &node->oid), true);
}

static const Node *keep_node(Index *index, const Node *node)
{
    Node *kept = g_hash_table_lookup(index->by_oid, &node->oid);
    if (!kept) {
        kept = g_memdup2(node, sizeof *node);
        g_hash_table_insert(index->by_oid, &kept->oid, kept);
        g_hash_table_insert(index->by_number, &kept->number, kept);
    }
    return kept;
}

static const Node *node_of(Index *index, Db *db, const Oid *oid)
{
    Node node;
    const Node *known = g_hash_table_lookup(index->by_oid, oid);
    return known || !read_node_of(index, db, oid, &node) ? known : keep_node(index, &node);
}

static const Node *node_numbered(Index *index, Db *db, int64_t number)
{
    Node node;
    const Node *known = g_hash_table_lookup(index->by_number, &number);
    if (known ||
        !read_node(index, db_query(db, SELECT_NODE "WHERE number = ?", "i", number), &node))
        return known;
    return keep_node(index, &node);
}

static int64_t last_number(Db *db)
{
    return db_run(db, "SELECT max(number) FROM commits", "");
}

/* The history of @path, complete up to commit @number at least; or NULL. */
static const GArray *versions_of(Index *index, Db *db, const char *path, int64_t number)
{
    PathHistory *history = g_hash_table_lookup(index->histories, path);
    if (history && history->upto >= number)
        return history->versions;

    int64_t upto = last_number(db);
    g_autoptr(GArray) versions = g_array_new(false, false, sizeof(Version));
    g_autoptr(DbQuery) row = db_query(db,
                                      "SELECT number, blob, sum FROM changes WHERE path ="
                                      "    (SELECT id FROM paths WHERE name = ?) ORDER BY number",
                                      "b", slice_of(path));
    while (db_next(row)) {
        Version version = { db_integer(row, 0), oid_from_column(row, 1) };
        cache_verify(index->cache, db_integer(row, 2), version_sum(path, &version));
        g_array_append_val(versions, version);
    }
    if (db_has_failed(db) || !versions->len)
        return NULL;

    history = g_new(PathHistory, 1);
    *history = (PathHistory){ g_steal_pointer(&versions), upto };
    g_hash_table_insert(index->histories, (char *)path, history);
    return history->versions;
}

static const Version *latest_upto(const GArray *versions, int64_t number)
{
    unsigned low = 0, high = versions->len;
    while (low < high) {
        unsigned middle = low + (high - low) / 2;
        if (g_array_index(versions, Version, middle).number <= number)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &g_array_index(versions, Version, low - 1) : NULL;
}

static bool find_last_change(Index *index, Db *db, FileVersion *file)
{
    const Node *node = node_of(index, db, &file->commit);
    const GArray *versions = node ? versions_of(index, db, file->path, node->number) : NULL;
    for (; versions && node; node = node_numbered(index, db, node->base)) {
        const Version *version = latest_upto(versions, node->number);
        if (version && version->number >= node->chain_start) {
            node = node_numbered(index, db, version->number);
            if (node)
                *file = (FileVersion){ node->oid, file->path, version->blob };
            return node != NULL;
        }
        if (!version || !node->base) {
            file->blob = (Oid){ 0 };
            return true;
        }
    }
    return false;
}

bool index_last_change(Repo *repo, FileVersion *file)
{
    Index *index = index_of(repo);
    Db *db = begin(index, DB_NO_TRANSACTION);
    if (!db)
        return false;

    FileVersion found = *file;
    bool is_known = find_last_change(index, db, &found);
    if (cache_end(index->cache) != CACHE_DONE || !is_known)
        return false;
    *file = found;
    return true;
}

/* Whether the index can be used at all. It is checked, and replaced if it is damaged. */
static bool index_is_usable(Index *index)
{
    Db *db = begin(index, DB_READ);
    if (!db)
        return false;
    db_check(db);
    cache_end(index->cache);

    /* The check may have replaced the file, or failed to. */
    return begin(index, DB_NO_TRANSACTION) && cache_end(index->cache) == CACHE_DONE;
}

static bool index_has(Index *index, const Oid *commit)
{
    Db *db = begin(index, DB_NO_TRANSACTION);
    bool is_found = db && node_of(index, db, commit);
    return db && cache_end(index->cache) == CACHE_DONE && is_found;
}

static void read_pending(Db *db, GArray *commits)
{
    g_autoptr(DbQuery) row = db_query(db, "SELECT oid FROM pending", "");
    while (db_next(row)) {
        Oid oid = oid_from_column(row, 0);
        g_array_append_val(commits, oid);
    }
}

/* Adds to @commits the merged parents that are not yet indexed, as after an interruption. */
static void index_list_pending(Index *index, GArray *commits)
{
    Db *db = begin(index, DB_READ);
    if (db) {
        read_pending(db, commits);
        cache_end(index->cache);
    }
}

static void add_change(Db *db, int64_t number, const Change *change)
{
    const char *path = change_path(change);
    Version version = { number, change->new_blob };
    int64_t id = db_run(db, "SELECT id FROM paths WHERE name = ?", "b", slice_of(path));
    if (!id)
        id = db_run(db, "INSERT INTO paths (name) VALUES (?) RETURNING id", "b", slice_of(path));
    db_run(db, "INSERT INTO changes VALUES (?, ?, ?, ?)", "iibi", id, number,
           oid_slice(&version.blob), version_sum(path, &version));
}

/* Nodes are read here without being kept, since the transaction may yet be rolled back. */
static void add_entry(Index *index, Db *db, const IndexEntry *entry)
{
    g_assert(entry->changes);
    Node node, parent = { 0 };
    if (read_node_of(index, db, &entry->oid, &node))
        return; /* another process was first */
    if (oid_is_set(&entry->parent) && !read_node_of(index, db, &entry->parent, &parent)) {
        db_fail(db, g_error_new(CULPRIT_ERROR, ERROR_FAILED, "the index was replaced"));
        return;
    }

    int64_t number = last_number(db) + 1;
    node = parent.number && parent.number + 1 == number
               ? (Node){ entry->oid, number, parent.chain_start, parent.base }
               : (Node){ entry->oid, number, number, parent.number };
    db_run(db, "INSERT INTO commits VALUES (?, ?, ?, ?, ?)", "ibiii", number, oid_slice(&node.oid),
           node.chain_start, node.base, node_sum(&node));

    for (unsigned i = 0; i < entry->changes->len; i++)
        add_change(db, number, &g_array_index(entry->changes, Change, i));
    for (unsigned i = 0; entry->merged && i < entry->merged->len; i++)
        db_run(db, "INSERT OR IGNORE INTO pending VALUES (?)", "b",
               oid_slice(&g_array_index(entry->merged, Oid, i)));
}

/* Adds @entries in one transaction. Each one's first parent is indexed, or earlier in the list. */
static CacheStatus index_add(Index *index, const IndexEntry *entries, size_t count)
{
    Db *db = begin(index, DB_WRITE);
    if (!db)
        return CACHE_FAILED;
    for (size_t i = 0; i < count && !db_has_failed(db); i++)
        add_entry(index, db, &entries[i]);
    db_run(db, "DELETE FROM pending WHERE EXISTS (SELECT 1 FROM commits WHERE oid = pending.oid)",
           "");
    return cache_end(index->cache);
}

/* Building and extending the index. */

/* Few enough that an interruption loses little, and another process waits little for its turn. */
#define COMMITS_PER_WRITE 1024

/* A thread takes neighbouring commits, since they have most of their trees in common. */
#define COMMITS_PER_ITEM 64

typedef struct {
    Repo *repo;
    Index *index;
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
    return g_hash_table_contains(plan->planned, commit) || index_has(plan->index, commit);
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

        Commit commit = { 0 };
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
    job_notice(job, "the history index cannot be written, so tracing is slower; set XDG_CACHE_HOME "
                    "to use another folder");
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
        status = index_add(portion->plan->index, portion->entries, portion->count);
    for (size_t i = 0; i < portion->count; i++)
        entry_clear(&portion->entries[i]);
    if (status == CACHE_FAILED)
        say_unwritable(portion->plan->job);
    return status == CACHE_DONE;
}

bool index_build(Repo *repo, const GArray *tips, unsigned threads, Job *job, GError **error)
{
    Index *index = index_of(repo);
    if (!index_is_usable(index)) {
        say_unwritable(job);
        return true;
    }

    g_auto(Plan) plan = { repo,
                          index,
                          job,
                          g_array_new(false, false, sizeof(IndexEntry)),
                          g_array_copy((GArray *)tips),
                          oid_table_new(g_free, NULL) };
    g_array_set_clear_func(plan.entries, entry_clear);
    index_list_pending(index, plan.waiting);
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
    return !cache_is_kept(repo->cache) || index_has(index_of(repo), commit) ||
           index_build(repo, tips, 0, job, error);
}

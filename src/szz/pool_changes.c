/* The commits that changed the fix's files or came shortly before it, searched for its clues. */
#include "git/unfetched.h"
#include "git/walk.h"
#include "szz/digest.h"
#include "szz/pool_parts.h"

#define RECENT_COMMITS 150
#define MOST_SEARCHED_FILES 40

static void add_hits(Pool *pool, PoolEntry *entry, const FileChange *change, const Digest *digest)
{
    for (uint32_t i = 0; i < digest->gained + digest->lost; i++) {
        uint32_t place = idmap_get(pool->clues->places, digest->prints[i].hash);
        if (place == ID_NONE)
            continue;
        if (!entry->hits)
            entry->hits = g_array_new(false, false, sizeof(Hit));

        Hit hit = { place,
                    i < digest->gained,
                    { i < digest->gained ? change->new : change->old, digest->prints[i].line } };
        unsigned known = entry->searched->len > 1 ? 0 : entry->hits->len;
        while (known < entry->hits->len && g_array_index(entry->hits, Hit, known).clue != place)
            known++;

        /* What one file gains and another loses has only moved. */
        if (known == entry->hits->len) {
            clues_at(pool->clues, place)->commits++;
            g_array_append_val(entry->hits, hit);
        } else if (g_array_index(entry->hits, Hit, known).is_gained != hit.is_gained) {
            clues_at(pool->clues, place)->commits--;
            g_array_remove_index(entry->hits, known);
        }
    }
}

static void add_visits(Pool *pool, PoolEntry *entry, const FileChange *change, const Digest *digest)
{
    const Print *functions = digest->prints + digest->gained + digest->lost;
    for (uint32_t i = 0; i < digest->functions; i++) {
        uint32_t place = idmap_get(pool->clues->places, functions[i].hash);
        if (place == ID_NONE)
            continue;
        if (!entry->visits)
            entry->visits = g_array_new(false, false, sizeof(Hit));
        clues_at(pool->clues, place)->visitors++;
        g_array_append_val(entry->visits,
                           ((Hit){ place, true, { change->new, functions[i].line } }));
    }
}

static const Digest *search(Pool *pool, PoolEntry *entry, const FileChange *change, GError **error)
{
    const Digest *digest = digest_between(pool->repo, &change->old.blob, &change->new.blob, error);
    if (!entry->searched)
        entry->searched = g_ptr_array_new();
    g_ptr_array_add(entry->searched, (char *)change->new.path);
    if (!digest)
        return NULL;
    entry->added += digest->added;
    entry->removed += digest->removed;
    add_hits(pool, entry, change, digest);
    add_visits(pool, entry, change, digest);
    return digest;
}

static int latest_first(const void *left, const void *right)
{
    const PoolEntry *a = ((const Turn *)left)->entry, *b = ((const Turn *)right)->entry;
    return COMPARE(b->gist->time, a->gist->time); /* the sort is stable, and the walk went back */
}

static bool search_site(Pool *pool, const Site *site, const GArray *turns, GError **error)
{
    for (unsigned i = 0; i < turns->len; i++) {
        const Turn *turn = &g_array_index(turns, Turn, i);
        PoolEntry *entry = turn->entry;

        const Digest *digest = job_step(pool->job, "Searching changes", i, turns->len, error)
                                   ? search(pool, entry, &turn->change, error)
                                   : NULL;
        if (!digest)
            return false;
        if (!entry->touched.line)
            entry->touched =
                (SourceLine){ turn->change.new, digest->gained ? digest->prints[0].line : 1 };
        entry->has_made_file |= !oid_is_set(&turn->change.old.blob);
        take_turn(&entry->file_turn, i + 1);
    }
    return pool_follow_site(pool, site, turns, error);
}

bool pool_read_histories(Pool *pool, GError **error)
{
    for (unsigned i = 0; i < pool->clues->sites->len; i++) {
        const Site *site = clues_site(pool->clues, i);
        if (site->is_aside)
            continue;
        g_autoptr(GArray) history = file_history(pool->repo, &site->file, pool->job, error);
        g_autoptr(GArray) turns = g_array_new(false, false, sizeof(Turn));
        for (unsigned at = 0; history && at < history->len; at++) {
            Turn turn = { g_array_index(history, FileChange, at) };
            turn.entry = pool_entry_for(pool, &turn.change.new.commit, error);
            if (!turn.entry)
                return false;
            g_array_append_val(turns, turn);
        }
        g_array_sort(turns, latest_first);
        if (!history || !search_site(pool, site, turns, error))
            return false;
    }
    return true;
}

bool pool_read_whole(Pool *pool, PoolEntry *entry, GError **error)
{
    if (entry->files || oid_is_set(&entry->gist->merged))
        return true;
    g_autoptr(GArray) changes = gist_changes(pool->repo, &entry->commit, pool->job, error);
    if (!changes)
        return false;

    entry->files = changes->len;
    for (unsigned i = 0; i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        FileChange file = { { entry->gist->parent, change->old_path, change->old_blob },
                            { entry->commit, change_path(change), change->new_blob } };

        bool is_searched =
            entry->searched && g_ptr_array_find(entry->searched, file.new.path, NULL);
        if (changes->len <= MOST_SEARCHED_FILES && !is_searched &&
            !change_is_passed_over(pool->repo, change, pool->job) &&
            (!job_check(pool->job, error) || !search(pool, entry, &file, error)))
            return false;
    }
    return true;
}

static PoolEntry *take_latest(GPtrArray *front)
{
    unsigned latest = 0;
    for (unsigned i = 1; i < front->len; i++)
        if (((PoolEntry *)front->pdata[i])->gist->time >
            ((PoolEntry *)front->pdata[latest])->gist->time)
            latest = i;
    return g_ptr_array_steal_index(front, latest);
}

static bool reach(Pool *pool, const Oid *commit, GPtrArray *front, GError **error)
{
    PoolEntry *entry = oid_is_set(commit) ? pool_entry_for(pool, commit, error) : NULL;
    if (entry && !entry->history_turn && !g_ptr_array_find(front, entry, NULL))
        g_ptr_array_add(front, entry);
    return entry || !oid_is_set(commit);
}

bool pool_read_recent(Pool *pool, GError **error)
{
    g_autoptr(GPtrArray) front = g_ptr_array_new();
    if (!reach(pool, &pool->clues->parent, front, error))
        return false;

    for (unsigned turn = 1; front->len && turn <= RECENT_MESSAGES;) {
        PoolEntry *entry = take_latest(front);
        entry->history_turn = turn;
        turn += !oid_is_set(&entry->gist->merged);
        if ((entry->history_turn <= RECENT_COMMITS && !pool_read_whole(pool, entry, error)) ||
            !reach(pool, &entry->gist->parent, front, error) ||
            !reach(pool, &entry->gist->merged, front, error))
            return false;
    }
    return true;
}

/* The commits of the fix's own branch. */

/* For a fix this much older than the trunk's tip, a batch would walk all history again and again.
 */
#define BRANCH_SECONDS (INT64_C(30) * 86400)

static bool mark_on_branch(const Commit *commit, void *data, GError **error G_GNUC_UNUSED)
{
    PoolEntry *entry = g_hash_table_lookup(((Pool *)data)->by_commit, &commit->oid);
    if (entry)
        entry->is_on_branch = true;
    return true;
}

bool pool_read_branch(Pool *pool, GError **error)
{
    CommitRange branch = { .tip = pool->clues->parent };
    const char *trunk = pool->fix->time > pool->fix->author_time ? repo_trunk(pool->repo) : NULL;
    if (!trunk)
        return true;
    const Gist *tip = repo_resolve(pool->repo, trunk, &branch.base, error)
                          ? gist_of(pool->repo, &branch.base, error)
                          : NULL;
    return tip && (tip->time - pool->fix->time > BRANCH_SECONDS ||
                   walk_commits(pool->repo, &branch, mark_on_branch, pool, pool->job, error));
}

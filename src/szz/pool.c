/*
 * Commits enter the pool by blame, by the histories of the fix's files and by being recent. Each is
 * measured against the fix's clues and message.
 */
#include "szz/digest.h"
#include "szz/pool_parts.h"

#include <math.h>

static void entry_free(void *data)
{
    PoolEntry *entry = data;
    for (LineRole role = 0; role < LINE_ROLE_COUNT; role++)
        g_clear_pointer(&entry->lines[role], g_array_unref);
    g_clear_pointer(&entry->hits, g_array_unref);
    g_clear_pointer(&entry->visits, g_array_unref);
    g_clear_pointer(&entry->searched, g_ptr_array_unref);
    g_free(entry);
}

void pool_free(Pool *pool)
{
    g_clear_pointer(&pool->stem_places, idmap_free);
    g_free(pool->stem_weights);
    g_hash_table_unref(pool->by_commit);
    g_ptr_array_unref(pool->entries);
    g_free(pool);
}

PoolEntry *pool_entry_for(Pool *pool, const Oid *commit, GError **error)
{
    PoolEntry *entry = g_hash_table_lookup(pool->by_commit, commit);
    const Gist *gist = entry ? NULL : gist_of(pool->repo, commit, error);
    if (gist) {
        entry = g_new0(PoolEntry, 1);
        entry->commit = *commit;
        entry->gist = gist;
        g_ptr_array_add(pool->entries, entry);
        g_hash_table_insert(pool->by_commit, &entry->commit, entry);
    }
    return entry;
}

static bool is_such(const Pool *pool, const Hit *hit, unsigned roles, bool of_lines, bool is_gained)
{
    const Clue *clue = clues_at(pool->clues, hit->clue);
    return clue->roles & roles && print_is_line(clue->print) == of_lines &&
           hit->is_gained == is_gained;
}

double entry_clue_weight(const Pool *pool, const PoolEntry *entry, unsigned roles, bool of_lines,
                         bool is_gained)
{
    double sum = 0;
    for (unsigned i = 0; entry->hits && i < entry->hits->len; i++) {
        const Hit *hit = &g_array_index(entry->hits, Hit, i);
        if (is_such(pool, hit, roles, of_lines, is_gained))
            sum += 1.0 / clues_at(pool->clues, hit->clue)->commits;
    }
    return sum;
}

const Hit *entry_rarest_hit(const Pool *pool, const PoolEntry *entry, unsigned roles, bool of_lines,
                            bool is_gained)
{
    const Hit *rarest = NULL;
    for (unsigned i = 0; entry->hits && i < entry->hits->len; i++) {
        const Hit *hit = &g_array_index(entry->hits, Hit, i);
        if (is_such(pool, hit, roles, of_lines, is_gained) &&
            (!rarest || clues_at(pool->clues, hit->clue)->commits <
                            clues_at(pool->clues, rarest->clue)->commits))
            rarest = hit;
    }
    return rarest;
}

double entry_visit_weight(const Pool *pool, const PoolEntry *entry, unsigned roles)
{
    double sum = 0;
    for (unsigned i = 0; entry->visits && i < entry->visits->len; i++) {
        const Clue *clue = clues_at(pool->clues, g_array_index(entry->visits, Hit, i).clue);
        sum += clue->roles & roles ? 1 / sqrt(clue->visitors) : 0;
    }
    return sum;
}

Pool *pool_gather(Repo *repo, Clues *clues, Trace *trace, Job *job, GError **error)
{
    g_autoptr(Pool) pool = g_new(Pool, 1);
    *pool = (Pool){ repo,
                    job,
                    clues,
                    gist_of(repo, &trace->fix, error),
                    g_ptr_array_new_with_free_func(entry_free),
                    oid_table_new(NULL, NULL) };
    if (!pool->fix || !pool_blame(pool, error) || !pool_follow_chains(pool, trace, error) ||
        !pool_read_histories(pool, error) || !pool_read_recent(pool, error) ||
        !pool_read_branch(pool, error))
        return NULL;

    pool_compare_messages(pool);
    return g_steal_pointer(&pool);
}

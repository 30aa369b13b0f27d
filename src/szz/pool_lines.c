/* The commits that wrote the lines at and around a fix. */
#include "git/blame.h"
#include "szz/pool_parts.h"

#include <math.h>

#define SHOWN_LINES 20
#define MOST_CHAINS 24

/* A line this far from a hunk counts for a third. */
#define REACH 6.0
#define FARTHEST 30

/* Enough to keep such a commit in the pool. */
#define KEPT_CREDIT 0.01

static void credit(PoolEntry *entry, LineRole role, const SourceLine *line)
{
    if (!entry->lines[role])
        entry->lines[role] = g_array_new(false, false, sizeof(SourceLine));
    entry->is_in_block |= role == LINE_BLOCK;
    if (entry->wrote[role]++ < SHOWN_LINES)
        g_array_append_vals(entry->lines[role], line, 1);
}

typedef struct {
    Site *site;
    PoolEntry **writers; /* for each line, from 1; NULL for one that was not blamed */
} Blamed;

static bool blame_site(Pool *pool, Blamed *blamed, GError **error)
{
    const Site *site = blamed->site;
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(SourceLine));
    for (uint32_t line = 1; line <= site->side->blob->line_count; line++)
        if (site->roles[line])
            g_array_append_val(lines, ((SourceLine){ site->file, line }));
    if (!blame_lines(pool->repo, (SourceLine *)(void *)lines->data, lines->len, pool->job, error))
        return false;

    const SourceLine *origin = (const SourceLine *)(void *)lines->data;
    for (uint32_t line = 1; line <= site->side->blob->line_count; line++) {
        if (!site->roles[line])
            continue;
        PoolEntry *entry = blamed->writers[line] =
            pool_entry_for(pool, &origin->file.commit, error);
        if (!entry)
            return false;

        for (LineRole role = 0; role < LINE_ROLE_COUNT; role++) {
            pool->lines[role] += site_line_is(site, line, role);
            if (site_line_is(site, line, role))
                credit(entry, role, origin);
        }
        origin++;
    }
    return true;
}

static double pull_of(const Hunk *hunk, uint32_t line)
{
    uint32_t end = hunk->old_start + hunk->old_count;
    uint32_t distance = 0;
    if (line < hunk->old_start)
        distance = hunk->old_start - line;
    else if (line >= end)
        distance = line - end + 1;
    return exp(-(double)distance / REACH);
}

/* Each hunk has one vote, which the lines around it share by their distance. */
static bool weigh_hunk(const Blamed *blamed, const Hunk *hunk)
{
    uint32_t first = MAX(hunk->old_start, FARTHEST + 1) - FARTHEST;
    uint32_t last =
        MIN(hunk->old_start + hunk->old_count + FARTHEST, blamed->site->side->blob->line_count);
    double total = 0;
    for (uint32_t line = first; line <= last; line++)
        total += blamed->writers[line] ? pull_of(hunk, line) : 0;
    for (uint32_t line = first; line <= last; line++)
        if (blamed->writers[line])
            blamed->writers[line]->closeness += pull_of(hunk, line) / total;
    return total > 0;
}

bool pool_blame(Pool *pool, GError **error)
{
    unsigned hunks = 0;
    for (unsigned i = 0; i < pool->clues->sites->len; i++) {
        Site *site = clues_site(pool->clues, i);
        g_autofree PoolEntry **writers = g_new0(PoolEntry *, site->side->blob->line_count + 1);
        Blamed blamed = { site, writers };
        if (!blame_site(pool, &blamed, error))
            return false;
        for (uint32_t at = 0; !site->is_aside && at < site->hunks->count; at++)
            hunks += weigh_hunk(&blamed, &site->hunks->items[at]);
    }
    for (unsigned i = 0; i < pool->entries->len; i++)
        pool_at(pool, i)->closeness /= MAX(hunks, 1);
    return true;
}

/* Evenly spread, if there are too many. */
static void start_chains(const Pool *pool, Trace *trace, LineRole role)
{
    unsigned seen = 0, stride = pool->lines[role] / MOST_CHAINS + 1;
    for (unsigned i = 0; i < pool->clues->sites->len; i++) {
        const Site *site = clues_site(pool->clues, i);
        for (uint32_t line = 1; line <= site->side->blob->line_count; line++)
            if (site_line_is(site, line, role) && seen++ % stride == 0 &&
                (role == LINE_REMOVED || !site_line_is(site, line, LINE_REMOVED)))
                chains_add(trace->chains, &(SourceLine){ site->file, line }, role != LINE_REMOVED);
    }
}

/* Blame has credited a commit that only reformatted or moved the lines with what their authors did.
 */
static void hand_on_credit(Pool *pool, const Chains *chains)
{
    for (unsigned i = 0; i < chains->len; i++) {
        const Chain *chain = chains_at(chains, i);
        PoolEntry *author =
            g_hash_table_lookup(pool->by_commit, &chain_last_step(chain)->at.file.commit);
        for (unsigned at = 0; at + 1 < chain->steps->len; at++) {
            PoolEntry *mover =
                g_hash_table_lookup(pool->by_commit, &chain_step(chain, at)->at.file.commit);
            g_assert(mover && author); /* every step of every chain has its entry */
            if (!entry_only_passed(mover) || !author->origins)
                continue;
            author->closeness += mover->closeness / mover->skips;
            author->is_in_block |= mover->is_in_block;
        }
    }
    for (unsigned i = 0; i < pool->entries->len; i++) {
        PoolEntry *entry = pool_at(pool, i);
        entry->closeness *= entry_only_passed(entry) ? KEPT_CREDIT : 1;
        entry->is_in_block &= !entry_only_passed(entry);
    }
}

bool pool_follow_chains(Pool *pool, Trace *trace, GError **error)
{
    start_chains(pool, trace, LINE_REMOVED);
    trace->changed = trace->chains->len;
    start_chains(pool, trace, LINE_ABOVE);
    pool->chains = trace->chains->len;
    if (!chains_walk(trace->chains, pool->repo, &trace->options.algorithm->skips, 1, pool->job,
                     error))
        return false;

    for (unsigned i = 0; i < trace->chains->len; i++) {
        const Chain *chain = chains_at(trace->chains, i);
        for (unsigned at = 0; at < chain->steps->len; at++) {
            const Step *step = chain_step(chain, at);
            PoolEntry *entry = pool_entry_for(pool, &step->at.file.commit, error);
            if (!entry)
                return false;
            entry->skips += step->skipped != NULL;
            entry->origins += !step->skipped;
            entry->has_moved |= step->link.kind == LINK_MOVED;
        }
    }
    hand_on_credit(pool, trace->chains);
    return true;
}

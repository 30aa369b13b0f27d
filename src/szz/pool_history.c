/* The commits that changed the fix's files or came shortly before it, searched for its clues. */
#include "szz/pool.h"

#include "szz/digest.h"

#define RECENT_COMMITS 150
#define RECENT_MESSAGES 1000
#define MOST_SEARCHED_FILES 40

/* How many changes of a file a hunk and its function are followed through. */
#define MOST_FOLLOWED 200

static void add_hits(Pool *pool, Lead *lead, const FileChange *change, const Digest *digest)
{
    for (uint32_t i = 0; i < digest->gained + digest->lost; i++) {
        uint32_t place = idmap_get(pool->clues->places, digest->prints[i].hash);
        if (place == ID_NONE)
            continue;
        if (!lead->hits)
            lead->hits = g_array_new(false, false, sizeof(Hit));

        Hit hit = { place,
                    i < digest->gained,
                    { i < digest->gained ? change->new : change->old, digest->prints[i].line } };
        unsigned known = lead->searched->len > 1 ? 0 : lead->hits->len;
        while (known < lead->hits->len && g_array_index(lead->hits, Hit, known).clue != place)
            known++;

        /* What one file gains and another loses has only moved. */
        if (known == lead->hits->len) {
            clues_at(pool->clues, place)->commits++;
            g_array_append_val(lead->hits, hit);
        } else if (g_array_index(lead->hits, Hit, known).is_gained != hit.is_gained) {
            clues_at(pool->clues, place)->commits--;
            g_array_remove_index(lead->hits, known);
        }
    }
}

static const Digest *search(Pool *pool, Lead *lead, const FileChange *change, GError **error)
{
    const Digest *digest = digest_between(pool->repo, &change->old.blob, &change->new.blob, error);
    if (!lead->searched)
        lead->searched = g_ptr_array_new();
    g_ptr_array_add(lead->searched, (char *)change->new.path);
    if (digest)
        add_hits(pool, lead, change, digest);
    return digest;
}

static void take_turn(unsigned *turn, unsigned number)
{
    *turn = *turn ? MIN(*turn, number) : number;
}

/* Moves @ranges to the old side of @hunks. Returns a new line at which one was touched, or 0. */
static uint32_t follow_ranges(GArray *ranges, const Hunks *hunks)
{
    uint32_t touched = 0;
    for (unsigned i = ranges->len; i-- > 0;) {
        Range *range = &g_array_index(ranges, Range, i);
        Stretch start = hunks_stretch_at(hunks, range->first);
        if (start.is_added || start.end <= range->last)
            touched = start.is_added ? range->first : start.end;

        const Hunk *first = hunks_adding(hunks, range->first),
                   *last = hunks_adding(hunks, range->last);
        *range = (Range){ first ? first->old_start : hunks_old_line(hunks, range->first),
                          last ? last->old_start + last->old_count - 1
                               : hunks_old_line(hunks, range->last) };
        if (range->first > range->last || !range->first)
            g_array_remove_index_fast(ranges, i);
    }
    return touched;
}

typedef struct {
    FileChange change;
    Lead *lead;
} Turn;

static int latest_first(const void *left, const void *right)
{
    const Lead *a = ((const Turn *)left)->lead, *b = ((const Turn *)right)->lead;
    return COMPARE(b->gist->time, a->gist->time); /* the sort is stable, and the walk went back */
}

/* As "git log -L" does. Where branches interleave, the ranges are carried over by a diff. */
static bool follow_site(Pool *pool, const Site *site, const GArray *turns, GError **error)
{
    g_autoptr(GArray) functions = g_array_copy(site->functions);
    g_autoptr(GArray) spots = g_array_new(false, false, sizeof(Range));
    for (uint32_t i = 0; i < site->hunks->count; i++) {
        const Hunk *hunk = &site->hunks->items[i];
        Range spot = { MAX(hunk->old_start - !hunk->old_count, 1),
                       hunk->old_start + MAX(hunk->old_count, 1) - 1 };
        g_array_append_val(spots, spot);
    }

    Oid at = site->file.blob;
    unsigned spot_turns = 0, function_turns = 0;
    for (unsigned i = 0; i < MIN(turns->len, MOST_FOLLOWED) && (spots->len || functions->len);
         i++) {
        const Turn *turn = &g_array_index(turns, Turn, i);
        const Oid *blobs[] = { &at, &turn->change.new.blob, &turn->change.old.blob };
        for (int step = oid_equal(blobs[0], blobs[1]); step < 2; step++) {
            const Hunks *hunks =
                hunks_between(pool->repo, blobs[step + 1], blobs[step], DIFF_EXACT, error);
            if (!hunks)
                return false;
            uint32_t in_spot = follow_ranges(spots, hunks),
                     in_function = follow_ranges(functions, hunks);
            if (step && in_function)
                take_turn(&turn->lead->function_turn, ++function_turns);
            if (step && in_spot)
                take_turn(&turn->lead->hunk_turn, ++spot_turns);
            if (step && (in_spot || in_function))
                turn->lead->touched =
                    (SourceLine){ turn->change.new, in_spot ? in_spot : in_function };
        }
        at = turn->change.old.blob;
    }
    return true;
}

static bool search_site(Pool *pool, const Site *site, const GArray *turns, GError **error)
{
    for (unsigned i = 0; i < turns->len; i++) {
        const Turn *turn = &g_array_index(turns, Turn, i);
        Lead *lead = turn->lead;

        const Digest *digest = job_step(pool->job, "Searching changes", i, turns->len, error)
                                   ? search(pool, lead, &turn->change, error)
                                   : NULL;
        if (!digest)
            return false;
        if (!lead->touched.line)
            lead->touched =
                (SourceLine){ turn->change.new, digest->gained ? digest->prints[0].line : 1 };
        lead->has_made_file |= !oid_is_set(&turn->change.old.blob);
        take_turn(&lead->file_turn, i + 1);
    }
    return follow_site(pool, site, turns, error);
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
            turn.lead = pool_lead(pool, &turn.change.new.commit, error);
            if (!turn.lead)
                return false;
            g_array_append_val(turns, turn);
        }
        g_array_sort(turns, latest_first);
        if (!history || !search_site(pool, site, turns, error))
            return false;
    }
    return true;
}

bool pool_read_whole(Pool *pool, Lead *lead, GError **error)
{
    if (lead->files || oid_is_set(&lead->gist->merged))
        return true;
    g_autoptr(GArray) changes = gist_changes(pool->repo, &lead->commit, pool->job, error);
    if (!changes)
        return false;

    lead->files = changes->len;
    for (unsigned i = 0; i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        FileChange file = { { lead->gist->parent, change->old_path, change->old_blob },
                            { lead->commit, change_path(change), change->new_blob } };

        bool is_searched = lead->searched && g_ptr_array_find(lead->searched, file.new.path, NULL);
        if (changes->len <= MOST_SEARCHED_FILES && !is_searched &&
            (!job_check(pool->job, error) || !search(pool, lead, &file, error)))
            return false;
    }
    return true;
}

static Lead *take_latest(GPtrArray *front)
{
    unsigned latest = 0;
    for (unsigned i = 1; i < front->len; i++)
        if (((Lead *)front->pdata[i])->gist->time > ((Lead *)front->pdata[latest])->gist->time)
            latest = i;
    return g_ptr_array_steal_index(front, latest);
}

static bool reach(Pool *pool, const Oid *commit, GPtrArray *front, GError **error)
{
    Lead *lead = oid_is_set(commit) ? pool_lead(pool, commit, error) : NULL;
    if (lead && !lead->history_turn && !g_ptr_array_find(front, lead, NULL))
        g_ptr_array_add(front, lead);
    return lead || !oid_is_set(commit);
}

bool pool_read_recent(Pool *pool, GError **error)
{
    g_autoptr(GPtrArray) front = g_ptr_array_new();
    if (!reach(pool, &pool->clues->parent, front, error))
        return false;

    for (unsigned turn = 1; front->len && turn <= RECENT_MESSAGES;) {
        Lead *lead = take_latest(front);
        lead->history_turn = turn;
        turn += !oid_is_set(&lead->gist->merged);
        if ((lead->history_turn <= RECENT_COMMITS && !pool_read_whole(pool, lead, error)) ||
            !reach(pool, &lead->gist->parent, front, error) ||
            !reach(pool, &lead->gist->merged, front, error))
            return false;
    }
    return true;
}

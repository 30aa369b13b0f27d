/*
 * The commits that changed the lines at a fix, as "git log -L" finds them, and what each did there.
 * Where branches interleave, the ranges are carried over by a diff.
 */
#include "szz/pool_parts.h"
#include "szz/token_pairs.h"

/* How many changes of a file a hunk and its function are followed through. */
#define MOST_FOLLOWED 200

/* Of those that change a hunk's lines, how many are read token by token. */
#define MOST_READ 8

typedef struct {
    unsigned count; /* of the ranges that were touched */
    uint32_t line;  /* a new line at which one was, or 0 */
} Touch;

/* Moves @ranges to the old side of @hunks. */
static Touch follow_ranges(GArray *ranges, const Hunks *hunks)
{
    Touch touched = { 0 };
    for (unsigned i = ranges->len; i-- > 0;) {
        Range *range = &g_array_index(ranges, Range, i);
        Stretch start = hunks_stretch_at(hunks, range->first);
        if (start.is_added || start.end <= range->last)
            touched = (Touch){ touched.count + 1, start.is_added ? range->first : start.end };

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

/* The fewest lines between any of @ranges and any of @hunks. */
static uint32_t distance_between(const GArray *ranges, const Hunks *hunks)
{
    uint32_t least = UINT32_MAX - 1;
    for (unsigned i = 0; i < ranges->len; i++) {
        const Range *range = &g_array_index(ranges, Range, i);
        for (uint32_t at = 0; at < hunks->count; at++) {
            uint32_t first = hunks->items[at].new_start, end = first + hunks->items[at].new_count;
            least = MIN(least, first > range->last ? first - range->last
                                                   : MAX(range->first + 1, end) - end);
        }
    }
    return least;
}

static GArray *spots_of(const Site *site)
{
    GArray *spots = g_array_new(false, false, sizeof(Range));
    for (uint32_t i = 0; i < site->hunks->count; i++) {
        const Hunk *hunk = &site->hunks->items[i];
        Range spot = { MAX(hunk->old_start - !hunk->old_count, 1),
                       hunk->old_start + MAX(hunk->old_count, 1) - 1 };
        g_array_append_val(spots, spot);
    }
    return spots;
}

typedef struct {
    Pool *pool;
    GArray *spots, *functions; /* of Range, in the version that has been reached */
    unsigned spot_turns, function_turns;
    TokenPairs *pairs;
} Follower;

static bool read_tokens(Follower *self, const Turn *turn, const GArray *spots, const Hunks *hunks,
                        GError **error)
{
    g_autoptr(Blob) old = blob_load(self->pool->repo, &turn->change.old.blob, error);
    g_autoptr(Blob) new = old ? blob_load(self->pool->repo, &turn->change.new.blob, error) : NULL;
    uint32_t line =
        new ? token_pairs_credit(self->pairs, old, new, hunks, spots, &turn->entry->pairs) : 0;
    if (line)
        turn->entry->pair_at = (SourceLine){ turn->change.new, line };
    return new != NULL;
}

static bool follow_turn(Follower *self, const Turn *turn, const Hunks *hunks, GError **error)
{
    PoolEntry *entry = turn->entry;
    g_autoptr(GArray) spots = g_array_copy(self->spots);
    Touch in_spot = follow_ranges(self->spots, hunks),
          in_function = follow_ranges(self->functions, hunks);

    if (spots->len && hunks->count)
        take_turn(&entry->distance, distance_between(spots, hunks) + 1);
    if (in_function.count)
        take_turn(&entry->function_turn, ++self->function_turns);
    if (in_spot.count)
        take_turn(&entry->hunk_turn, ++self->spot_turns);
    if (in_spot.count || in_function.count)
        entry->touched =
            (SourceLine){ turn->change.new, in_spot.count ? in_spot.line : in_function.line };
    entry->spots += in_spot.count;
    entry->new_spots += spots->len - self->spots->len;
    return !in_spot.count || self->spot_turns > MOST_READ ||
           read_tokens(self, turn, spots, hunks, error);
}

bool pool_follow_site(Pool *pool, const Site *site, const GArray *turns, GError **error)
{
    g_autoptr(GArray) spots = spots_of(site);
    g_autoptr(GArray) functions = g_array_copy(site->functions);
    g_autoptr(TokenPairs) pairs = token_pairs_of_fix(site, &pool->pairs);
    Follower self = { pool, spots, functions, .pairs = pairs };
    pool->spots += spots->len;

    Oid at = site->file.blob;
    for (unsigned i = 0; i < MIN(turns->len, MOST_FOLLOWED) && (spots->len || functions->len);
         i++) {
        const Turn *turn = &g_array_index(turns, Turn, i);
        const Oid *old = &turn->change.old.blob, *new = &turn->change.new.blob;
        if (!oid_equal(&at, new)) {
            const Hunks *since = hunks_between(pool->repo, new, &at, DIFF_EXACT, error);
            if (!since)
                return false;
            follow_ranges(spots, since);
            follow_ranges(functions, since);
        }
        const Hunks *hunks = hunks_between(pool->repo, old, new, DIFF_EXACT, error);
        if (!hunks || !follow_turn(&self, turn, hunks, error))
            return false;
        at = *old;
    }
    return true;
}

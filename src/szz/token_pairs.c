#include "szz/token_pairs.h"

/* Of a larger hunk, only this many lines are read. */
#define MOST_LINES 200

typedef struct {
    int by_fix;    /* how many more of it the fix leaves than it found */
    int by_change; /* the same, for the change that is being read */
    uint32_t line; /* where that change last has it */
    bool is_claimed;
} Pair;

struct TokenPairs {
    GArray *all; /* of Pair */
    IdMap *places;
};

/* A token is a name, a number or a single mark. */
static bool token_next(Slice *rest, Slice *token)
{
    *rest = slice_trim_start(*rest);
    size_t length = 0;
    while (length < rest->len && (g_ascii_isalnum(rest->data[length]) || rest->data[length] == '_'))
        length++;
    *token = slice_head(*rest, MIN(MAX(length, 1), rest->len));
    *rest = slice_skip(*rest, token->len);
    return token->len > 0;
}

/* Pairs run on over line ends, so that rewrapping changes none. Only a fix can add new ones. */
static void tally(TokenPairs *pairs, const Blob *blob, uint32_t first, uint32_t count, int sign,
                  bool is_fix)
{
    uint64_t before = 0;
    for (uint32_t line = first; line < first + MIN(count, MOST_LINES); line++) {
        for (Slice rest = blob_line(blob, line), token; token_next(&rest, &token);) {
            uint64_t own = hash_slice(token), key = hash_mix(hash_mix(1, before), own);
            uint32_t place = idmap_get(pairs->places, key);
            before = own;
            if (place == ID_NONE && is_fix) {
                idmap_set(pairs->places, key, place = pairs->all->len);
                g_array_set_size(pairs->all, place + 1);
            }
            if (place == ID_NONE)
                continue;
            Pair *pair = &g_array_index(pairs->all, Pair, place);
            *(is_fix ? &pair->by_fix : &pair->by_change) += sign;
            pair->line = sign > 0 ? line : pair->line;
        }
    }
}

TokenPairs *token_pairs_of_fix(const Site *site, PairCredit *all)
{
    TokenPairs *pairs = g_new(TokenPairs, 1);
    *pairs = (TokenPairs){ g_array_new(false, true, sizeof(Pair)), idmap_new() };
    for (uint32_t i = 0; i < site->hunks->count; i++) {
        const Hunk *hunk = &site->hunks->items[i];
        tally(pairs, site->side->blob, hunk->old_start, hunk->old_count, -1, true);
        tally(pairs, site->fixed, hunk->new_start, hunk->new_count, 1, true);
    }
    for (unsigned i = 0; i < pairs->all->len; i++) {
        int by_fix = g_array_index(pairs->all, Pair, i).by_fix;
        all->wrote += by_fix < 0;
        all->removed += by_fix > 0;
    }
    return pairs;
}

void token_pairs_free(TokenPairs *pairs)
{
    g_array_unref(pairs->all);
    idmap_free(pairs->places);
    g_free(pairs);
}

static const Range *spot_met_by(const Hunk *hunk, const GArray *spots)
{
    for (unsigned i = 0; i < spots->len; i++) {
        const Range *spot = &g_array_index(spots, Range, i);
        if (hunk->new_start <= spot->last && hunk->new_start + hunk->new_count > spot->first)
            return spot;
    }
    return NULL;
}

uint32_t token_pairs_credit(TokenPairs *pairs, const Blob *old, const Blob *new, const Hunks *hunks,
                            const GArray *spots, PairCredit *credit)
{
    for (uint32_t i = 0; i < hunks->count; i++) {
        const Hunk *hunk = &hunks->items[i];
        const Range *spot = spot_met_by(hunk, spots);
        if (!spot)
            continue;
        uint32_t skipped =
            MAX(spot->first, hunk->new_start + MOST_LINES / 2) - hunk->new_start - MOST_LINES / 2;
        uint32_t old_skipped = MIN(skipped, hunk->old_count);
        tally(pairs, old, hunk->old_start + old_skipped, hunk->old_count - old_skipped, -1, false);
        tally(pairs, new, hunk->new_start + skipped, hunk->new_count - skipped, 1, false);
    }

    uint32_t line = 0;
    for (unsigned i = 0; i < pairs->all->len; i++) {
        Pair *pair = &g_array_index(pairs->all, Pair, i);
        bool wrote = pair->by_fix < 0 && pair->by_change > 0;
        if (wrote && !pair->is_claimed) {
            credit->wrote++;
            line = pair->line;
        }
        credit->removed += pair->by_fix > 0 && pair->by_change < 0;
        pair->is_claimed |= wrote;
        pair->by_change = 0;
    }
    return line;
}

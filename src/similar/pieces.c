#include "similar/pieces.h"

#include <string.h>

/* Windows overlap by a piece, so that a copy of one lies whole in some window. */
#define WINDOW_TOKENS ((size_t)2 * PIECE_TOKENS)
#define WINDOW_STEP (WINDOW_TOKENS - PIECE_TOKENS)

#define BUCKET_BITS 18
#define MAX_TILINGS 20000

/* SHORTEST_TILE tokens of a piece. Those of one bucket are chained by their index plus one. */
typedef struct {
    uint32_t piece, start, next;
} Run;

/* What the window at hand shares with one piece. */
typedef struct {
    uint32_t window;
    size_t first; /* the window's token where the first shared run starts */
    bool is_shared[PIECE_TOKENS];
} Reach;

struct PieceSearch {
    GArray *pieces;
    GArray *runs;
    GArray *reached; /* the indexes of the pieces that the window shares a run with */
    Reach *reaches;  /* by piece */
    uint32_t window; /* its serial number */
    size_t tilings;
    uint32_t buckets[1 << BUCKET_BITS];
};

static uint32_t *bucket_of(PieceSearch *search, const uint16_t *run)
{
    uint64_t words[SHORTEST_TILE / 4], hash = 0;
    G_STATIC_ASSERT(sizeof words == SHORTEST_TILE * sizeof *run);
    memcpy(words, run, sizeof words);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        hash = (hash ^ (hash >> 32) ^ words[i]) * UINT64_C(0x9e3779b97f4a7c15);
    return &search->buckets[hash >> (64 - BUCKET_BITS)];
}

PieceSearch *piece_search_new(GArray *pieces)
{
    PieceSearch *search = g_new0(PieceSearch, 1);
    search->pieces = pieces;
    search->runs = g_array_new(false, false, sizeof(Run));
    search->reached = g_array_new(false, false, sizeof(uint32_t));
    search->reaches = g_new0(Reach, pieces->len);
    for (uint32_t i = 0; i < pieces->len; i++) {
        const Piece *piece = &g_array_index(pieces, Piece, i);
        for (uint32_t start = 0; start + SHORTEST_TILE <= piece->count; start++) {
            uint32_t *bucket = bucket_of(search, piece->kinds + start);
            Run run = { i, start, *bucket };
            g_array_append_val(search->runs, run);
            *bucket = search->runs->len;
        }
    }
    return search;
}

void piece_search_free(PieceSearch *search)
{
    g_array_unref(search->runs);
    g_array_unref(search->reached);
    g_free(search->reaches);
    g_free(search);
}

static void note_run(PieceSearch *search, const Run *run, size_t at)
{
    Reach *reach = &search->reaches[run->piece];
    if (reach->window != search->window) {
        *reach = (Reach){ .window = search->window, .first = at };
        g_array_append_vals(search->reached, &run->piece, 1);
    }
    memset(reach->is_shared + run->start, true, SHORTEST_TILE);
}

static void find_shared_runs(PieceSearch *search, Kinds window)
{
    search->window++;
    g_array_set_size(search->reached, 0);
    for (size_t at = 0; at + SHORTEST_TILE <= window.count; at++) {
        for (uint32_t link = *bucket_of(search, window.items + at); link;) {
            const Run *run = &g_array_index(search->runs, Run, link - 1);
            note_run(search, run, at);
            link = run->next;
        }
    }
}

static size_t most_covered(const Reach *reach)
{
    size_t count = 0;
    for (size_t i = 0; i < PIECE_TOKENS; i++)
        count += reach->is_shared[i];
    return count;
}

static void try_window(PieceSearch *search, Kinds window, const uint32_t *lines, const char *path)
{
    find_shared_runs(search, window);
    for (unsigned i = 0; i < search->reached->len; i++) {
        uint32_t index = g_array_index(search->reached, uint32_t, i);
        Piece *piece = &g_array_index(search->pieces, Piece, index);
        const Reach *reach = &search->reaches[index];
        if (most_covered(reach) <= piece->covered)
            continue;

        search->tilings++;
        size_t covered = tiling_cover((Kinds){ piece->kinds, piece->count }, window, SHORTEST_TILE);
        if (covered > piece->covered) {
            piece->covered = covered;
            piece->path = path;
            piece->line = lines[reach->first];
        }
    }
}

bool piece_search_try(PieceSearch *search, Kinds code, const uint32_t *lines, const char *path)
{
    for (size_t start = 0; start < code.count && search->tilings < MAX_TILINGS;
         start += WINDOW_STEP) {
        Kinds window = { code.items + start, MIN(code.count - start, WINDOW_TOKENS) };
        try_window(search, window, lines + start, path);
        if (start + window.count == code.count)
            break;
    }
    return search->tilings < MAX_TILINGS;
}

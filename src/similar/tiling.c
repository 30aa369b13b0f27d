#include "similar/tiling.h"

#include <glib.h>
#include <stdbool.h>

/* No kind equals either of these, nor they each other, so a tile is never matched again. */
#define TILED_LEFT (-1)
#define TILED_RIGHT (-2)

typedef struct {
    int32_t *items;
    size_t count;
} Side;

typedef struct {
    size_t left, right, length;
} Tile;

/*
 * Replaces @best with any longer run in which the two sides advance together from @left and
 * @right. A run is tried from its far end, so that a mismatch skips all that lies before it.
 */
static void search_diagonal(const Side sides[2], size_t left, size_t right, Tile *best)
{
    const int32_t *a = sides[0].items + left, *b = sides[1].items + right;
    size_t length = MIN(sides[0].count - left, sides[1].count - right);
    for (size_t start = 0; start + best->length < length;) {
        size_t end = start + best->length + 1, from = end;
        while (from > start && a[from - 1] == b[from - 1])
            from--;
        if (from > start) {
            start = from;
            continue;
        }
        while (end < length && a[end] == b[end])
            end++;
        *best = (Tile){ left + start, right + start, end - start };
        start = end;
    }
}

static bool find_longest(const Side sides[2], size_t shortest, Tile *tile)
{
    *tile = (Tile){ .length = shortest - 1 };
    for (size_t right = 0; right < sides[1].count; right++)
        search_diagonal(sides, 0, right, tile);
    for (size_t left = 1; left < sides[0].count; left++)
        search_diagonal(sides, left, 0, tile);
    return tile->length >= shortest;
}

static int32_t *widen(Kinds kinds)
{
    int32_t *items = g_new(int32_t, kinds.count);
    for (size_t i = 0; i < kinds.count; i++)
        items[i] = kinds.items[i];
    return items;
}

size_t tiling_cover(Kinds left, Kinds right, size_t shortest)
{
    g_autofree int32_t *a = widen(left);
    g_autofree int32_t *b = widen(right);
    const Side sides[] = { { a, left.count }, { b, right.count } };
    size_t covered = 0;
    for (Tile tile; a && b && find_longest(sides, shortest, &tile); covered += tile.length) {
        for (size_t i = 0; i < tile.length; i++) {
            a[tile.left + i] = TILED_LEFT;
            b[tile.right + i] = TILED_RIGHT;
        }
    }
    return covered;
}

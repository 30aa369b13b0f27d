/*
 * Finds, for each of many short pieces of code, the one stretch of a repository that tiles it best.
 *
 * Over a whole file, tiles from here and there would cover any piece; so code is taken a window at
 * a time. An index of the pieces' shortest runs says how much of each a window could cover at most,
 * and only one that could beat the best so far is tiled. One thread may use it.
 */
#pragma once

#include "similar/tiling.h"

#include <glib.h>
#include <stdbool.h>

#define PIECE_TOKENS 128
#define SHORTEST_TILE 12

typedef struct {
    uint16_t kinds[PIECE_TOKENS];
    size_t count;
    size_t owner; /* the caller's */

    /* The best window so far: how much it covers, and where its first shared run is. */
    size_t covered;
    const char *path;
    uint32_t line;
} Piece;

typedef struct PieceSearch PieceSearch;

/* It borrows @pieces, a GArray of Piece, and writes what it finds there. */
PieceSearch *piece_search_new(GArray *pieces);
void piece_search_free(PieceSearch *search);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PieceSearch, piece_search_free)

/*
 * Tries @code, whose tokens are on @lines of @path, which must outlive the pieces. False once the
 * search has done all the tiling that it may.
 */
bool piece_search_try(PieceSearch *search, Kinds code, const uint32_t *lines, const char *path);

/*
 * Blame for less than a line. A fix that turns "i <= n" into "i < n" takes away a few pairs of
 * neighbouring tokens, and whoever wrote those is a better suspect than whoever last touched the
 * line.
 */
#pragma once

#include "szz/clues.h"

/* How many of a fix's pairs a commit dealt with, at the fix's hunks. */
typedef struct {
    unsigned wrote;   /* of those that the fix removes, unless a later commit wrote them again */
    unsigned removed; /* of those that the fix adds */
} PairCredit;

typedef struct TokenPairs TokenPairs;

/* The pairs that the fix removes from @site or adds to it. @all gains the most credit there is. */
TokenPairs *token_pairs_of_fix(const Site *site, PairCredit *all);
void token_pairs_free(TokenPairs *pairs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TokenPairs, token_pairs_free)

/*
 * Reads those of @hunks that meet @spots, the Ranges of @new. Changes must come latest first.
 * Returns a line of @new with a pair that the change wrote, or 0.
 */
uint32_t token_pairs_credit(TokenPairs *pairs, const Blob *old, const Blob *new, const Hunks *hunks,
                            const GArray *spots, PairCredit *credit);

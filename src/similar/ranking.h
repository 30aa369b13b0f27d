/* The ways to order matches, once their texts have been compared. */
#pragma once

#include "similar/analysis.h"

typedef struct {
    const char *name;
    bool uses_ladder; /* its matches are to be retrieved by the paper's query */

    /*
     * Whether the score starts at the text's, with each weight a share of it, so that only a match
     * of comparable text can be lifted past another. Otherwise the text only settles ties.
     */
    bool is_text_first;
    double weights[ANALYSIS_COUNT];
} SimilarRanking;

/* The default is first. NULL past the last, or for an unknown name. */
const SimilarRanking *similar_ranking_at(size_t index);
const SimilarRanking *similar_ranking_find(const char *name);

/*
 * Takes @matches in the order of their text, fetches details for the first few, sets the factors
 * and the score of each, and sorts them. A score is the sum of its factors' values times their
 * weights. Only being cancelled is a failure.
 */
bool matches_rank(GPtrArray *matches, const SimilarRanking *ranking, const Subject *subject,
                  Job *job, GError **error);

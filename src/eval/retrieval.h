/* How well a ranking of bugs finds those that are known to be relevant. */
#pragma once

#include "similar/match.h"

#define RETRIEVAL_CUTOFFS 4

/* The k of each Prec@k and Recall@k. */
extern const unsigned retrieval_cutoffs[RETRIEVAL_CUTOFFS];

/* The measures of one query. With no matches they are all 0, where the paper has precision 1. */
typedef struct {
    size_t first; /* the rank of the first relevant match, from 1; 0 if there is none */
    double precision[RETRIEVAL_CUTOFFS];
    double recall[RETRIEVAL_CUTOFFS];
} Retrieval;

/* Each of @relevant, which is not empty, is a bug's web address or its fix's whole hash. */
Retrieval retrieval_judge(const GPtrArray *matches, const GPtrArray *relevant);

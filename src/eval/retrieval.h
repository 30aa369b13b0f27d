/*
 * How well a ranking of bugs finds those that are known to be relevant. Each line of a file of
 * queries is a report, with the bugs that are like it. The work is done on the caller's thread.
 */
#pragma once

#include "base/input.h"
#include "similar/similar.h"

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

typedef struct {
    size_t line;
    char *title, *body;
    char *url;           /* its own, or "" */
    GPtrArray *relevant; /* web addresses and whole hashes; at least one */
    Retrieval retrieval; /* once it has been asked */
} KnownQuery;

/* A list of KnownQuery that is not empty. One broken line fails it all. */
GPtrArray *known_queries_read(Input *input, GError **error);

typedef Similar *(*SearchFunc)(const KnownQuery *query, void *data, Job *job, GError **error);

/* Asks and judges each of @queries, which were read from @path. */
bool retrieval_evaluate(GPtrArray *queries, const char *path, SearchFunc search, void *data,
                        Job *job, GError **error);

/* Means over the queries. */
typedef struct {
    double reciprocal_rank;
    double precision[RETRIEVAL_CUTOFFS], recall[RETRIEVAL_CUTOFFS];
    double hits[RETRIEVAL_CUTOFFS]; /* the share with any relevant match */
} RetrievalSummary;

RetrievalSummary retrieval_summarize(const GPtrArray *queries);

/* The commits of a ranked range as the weighted graph that a bisection searches. */
#pragma once

#include "investigation/commits.h"
#include "proof/bisection.h"

typedef struct {
    GArray *commits; /* of Oid, children before parents; empty if the base reaches the tip */
    GArray *nodes;   /* of BisectionNode, in the same order; the weights add up to at most 1 */
    GArray *bases;   /* of Oid: the range's base or, if that is no ancestor, the merge bases */
} RangeGraph;

/* Every commit gets some weight, those that @ranking left out too. */
RangeGraph *range_graph_load(Repo *repo, const CommitRange *range, bool by_first_parent,
                             const SuspectCommits *ranking, Job *job, GError **error);
void range_graph_free(RangeGraph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RangeGraph, range_graph_free)

static inline const Oid *range_graph_commit(const RangeGraph *graph, unsigned number)
{
    return &g_array_index(graph->commits, Oid, number);
}

/* Which commit brought the bug that a fix fixed: the SZZ family. */
#pragma once

#include "git/commit.h"
#include "szz/chain.h"

typedef struct {
    const char *name;
    const char *summary;
    bool follows_chains; /* its answer is every step of a chain, and not just the first */
} Algorithm;

/* The oldest step of each chain, as a depth. */
#define DEPTH_OLDEST (-1)

typedef struct {
    const Algorithm *algorithm;
    int depth; /* which step of each chain to answer with, from 1; 0 for all */
} TraceOptions;

typedef struct {
    Oid commit;
    int64_t time;       /* when it was committed */
    double score;       /* 1 / its place: these algorithms order commits, but do not weigh them */
    GArray *chains;     /* of unsigned: the places in Trace.chains of the lines that lead to it */
    GPtrArray *reasons; /* of strings */
} Candidate;

/* Any thread may read a trace. */
typedef struct {
    Oid fix;
    TraceOptions options;
    Chains *chains;      /* one for each line that the fix removed, starting in its parent */
    GArray *candidates;  /* of Candidate, best first */
    GArray *declared;    /* of Oid */
    CommitBook *commits; /* holds every commit above */
    char *remark;        /* why there is no answer, or what limits it; may be NULL */
} Trace;

/* The table's row, or NULL past its end. The first is the default. */
const Algorithm *algorithm_at(size_t index);
const Algorithm *algorithm_find(const char *name);

Trace *trace_fix(Repo *repo, const Oid *fix, const TraceOptions *options, Job *job, GError **error);
void trace_free(Trace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_free)

static inline const Candidate *trace_candidate(const Trace *trace, size_t place)
{
    return &g_array_index(trace->candidates, Candidate, place);
}

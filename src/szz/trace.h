/* Which commit brought the bug that a fix fixed: the SZZ family. */
#pragma once

#include "szz/algorithm.h"

/* The oldest step of each chain, as a depth. */
#define DEPTH_OLDEST (-1)

#define NO_DATE_LIMIT INT64_MAX

typedef struct {
    const Algorithm *algorithm;
    int depth;      /* which step of each chain to answer with, from 1; 0 for all */
    int64_t before; /* a commit written after this cannot have brought the bug */
} TraceOptions;

/* A commit that was passed on the way to a candidate. */
typedef struct {
    Oid commit;
    const char *reason;
} Skipped;

/* Something that speaks for a candidate, and that a person can check. */
typedef struct {
    char *text;
    /* Of SourceLine: as the candidate wrote them or, if it removed them, as its parent had them. */
    GArray *lines;
} Reason;

typedef struct {
    Oid commit;
    int64_t time;    /* when it was committed */
    uint64_t size;   /* lines added and removed; only known if the algorithm asks */
    double score;    /* if the algorithm weighs, its share of the weight; else 1 / its place */
    bool is_answer;  /* false for the runners-up of an algorithm that picks one */
    GArray *chains;  /* of unsigned: the places in Trace.chains of the lines that lead to it; may be
                        empty */
    unsigned near;   /* how many of those lines the fix did not change */
    GArray *skipped; /* of Skipped */
    GArray *reasons; /* of Reason, the strongest first */
    double *features; /* if the algorithm weighs, what it measured; see features.h */
    bool is_assisted; /* it wrote a line that the language model chose */
    bool is_added;    /* the user named it */
} Candidate;

/* Any thread may read a trace. */
typedef struct {
    Oid fix;
    TraceOptions options;
    Chains *chains;      /* one for each line that was traced, starting in the fix's parent */
    unsigned changed;    /* how many of those lines the fix changed */
    GArray *candidates;  /* of Candidate, best first */
    GArray *declared;    /* of Oid */
    CommitBook *commits; /* holds every commit above */
    bool only_adds;      /* the fix removes no line; known only to an algorithm that weighs */
    bool is_clear;       /* the first candidate was weighed, and is far ahead of the rest */
    char *remark;        /* why there is no answer, or what limits it; may be NULL */
} Trace;

Trace *trace_fix(Repo *repo, const Oid *fix, const TraceOptions *options, Job *job, GError **error);
void trace_free(Trace *trace);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Trace, trace_free)

static inline const Candidate *trace_candidate(const Trace *trace, size_t place)
{
    return &g_array_index(trace->candidates, Candidate, place);
}

static inline const Reason *candidate_reason(const Candidate *candidate, size_t index)
{
    return &g_array_index(candidate->reasons, Reason, index);
}

/* The measures by which Rosa et al. and Lyu et al. compare SZZ variants on an oracle. */
#pragma once

#include "eval/miss.h"
#include "szz/trace.h"

/* A bit for each algorithm, by its place in the evaluation's list. */
typedef uint32_t AlgorithmSet;
#define MAX_EVALUATED 32

typedef struct {
    AlgorithmSet found_by;
    MissPlace place;
} TrueOrigin;

/* How the algorithms fared on one fix. */
typedef struct {
    GArray *origins;                  /* of TrueOrigin; NULL for a fix that was not judged */
    unsigned answered[MAX_EVALUATED]; /* how many commits each named */
} Judgement;

typedef struct {
    double precision, recall, f1;
} Accuracy;

typedef struct {
    unsigned correct, answered;
    unsigned exclusive; /* true origins that no other algorithm found */
    Accuracy pooled;    /* over all commits, as in Rosa */
    Accuracy per_fix;   /* averaged over fixes, as in Lyu; precision over those with an answer */
    unsigned misses[MISS_PLACE_COUNT];
} Measures;

/* Traces @fix with each Algorithm in @algorithms, and compares with @truth, a GArray of Oid. */
bool judge_fix(Repo *repo, const Oid *fix, const GArray *truth, const GPtrArray *algorithms,
               int64_t before, Judgement *judgement, Job *job, GError **error);
void judgement_clear(void *judgement);

/* These take a GArray of Judgement, and algorithms by their places. */
Measures measures_of(const GArray *judgements, unsigned algorithm);

/* Of the true origins that either found, the share that both did. */
double overlap_of(const GArray *judgements, unsigned first, unsigned second);

/* How many true origins lie at @place or, with MISS_PLACE_COUNT, anywhere. */
unsigned origins_at(const GArray *judgements, MissPlace place);

/* How many judged fixes remove no line. */
unsigned ghost_fixes(const GArray *judgements);

/* The measures by which Rosa et al. and Lyu et al. compare SZZ variants on an oracle. */
#pragma once

#include "szz/fix_list.h"
#include "szz/trace.h"

/* Where a true origin lies, when it is missed: the first of Lyu's categories that applies. */
typedef enum {
    MISS_GHOST_FIX,    /* the fix removes no line (MG 1) */
    MISS_GHOST_ORIGIN, /* the origin adds no line (MG 2) */
    MISS_CHANGE_HISTORY,
    MISS_FUNCTION_HISTORY,
    MISS_FILE_HISTORY,
    MISS_OUTSIDE,
    MISS_PLACE_COUNT,
} MissPlace;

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

/* Adds to @fixes those in the file at @path that name an origin, of which there must be one. */
bool oracle_read(GPtrArray *fixes, const char *path, Job *job, GError **error);

/*
 * Traces @fix, which is resolved, with each Algorithm in @algorithms, and compares with its true
 * origins. @date is as for listed_fix_date_limit(). Any thread may judge a fix.
 */
bool judge_fix(Repo *repo, const ListedFix *fix, const GPtrArray *algorithms, const char *date,
               Judgement *judgement, Job *job, GError **error);
void judgement_clear(void *judgement);

/* These take a GArray of Judgement, and algorithms by their places. */
Measures measures_of(const GArray *judgements, unsigned algorithm);

/* Of the true origins that either found, the share that both did. */
double overlap_of(const GArray *judgements, unsigned first, unsigned second);

/* Of the fixes that were judged. */
typedef struct {
    unsigned fixes, origins, ghost_fixes, ghost_origins;
} OracleCounts;

OracleCounts oracle_count(const GArray *judgements);

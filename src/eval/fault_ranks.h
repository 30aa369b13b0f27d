/*
 * How well formulas place known faults, in the measures of Vancsics et al., "Call Frequency-Based
 * Fault Localization". A bug's rank E is that of its best faulty function, with ties averaged.
 */
#pragma once

#include "base/job.h"
#include "eval/wilcoxon.h"

/* Nobody reads further than this, so lifting a fault to within it is an enabling improvement. */
#define HOPEFUL_RANK 10

#define TOP_N_COUNT 4
extern const unsigned top_n_limits[TOP_N_COUNT];

typedef struct {
    char *name;
    unsigned functions; /* N, how many were ranked; 0 if unknown */
    double *ranks;      /* E, for each of the table's formulas */
    char *error;        /* why it has no ranks, or NULL */
} RankedBug;

typedef struct {
    GPtrArray *formulas; /* of names */
    GArray *bugs;        /* of RankedBug */
    GArray *unranked;    /* those with an error, which count for nothing */
} RankTable;

RankTable *rank_table_new(void);
void rank_table_free(RankTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RankTable, rank_table_free)

/*
 * Ranks the recordings that each folder's bugs.json lists with their faulty functions, by the
 * formulas in @names or, if that is empty, by all. The table has a bug.
 */
RankTable *rank_table_of_folders(const GPtrArray *folders, const GPtrArray *names, Job *job,
                                 GError **error);

/* Copies @name and @ranks. The formulas must all be there by now. */
void rank_table_add(RankTable *table, const char *name, unsigned functions, const double *ranks);

static inline const RankedBug *rank_table_bug(const RankTable *table, unsigned index)
{
    return &g_array_index(table->bugs, RankedBug, index);
}

typedef struct {
    double mean, median, worst;
    double relative;           /* the mean of E' = (E - 1) / N, in percent; NaN without every N */
    unsigned top[TOP_N_COUNT]; /* bugs ranked within top_n_limits */
    unsigned other;            /* and beyond HOPEFUL_RANK */
} RankSummary;

/* The table must have a bug. */
RankSummary rank_table_summarize(const RankTable *table, unsigned formula);

/* One formula against another, its baseline. Changes are negative when it does better. */
typedef struct {
    unsigned formula, baseline;
    unsigned wins, draws, losses;
    double change, relative_change; /* of the mean rank; the second in percent */
    Wilcoxon wilcoxon;

    unsigned hopeless; /* bugs that the baseline ranks beyond HOPEFUL_RANK */
    unsigned enabled;  /* those of them that the formula ranks within it */
    double enabled_change, enabled_relative_change;
} Comparison;

/*
 * A GArray of Comparison: each call-frequency formula against its hit-based form; and the first
 * formula against every other, if @first_leads or there is no such pair.
 */
GArray *rank_table_compare(const RankTable *table, bool first_leads);

/*
 * The paper's measure of an order of log lines: how much must be read to reach the cause.
 *
 * A case is a folder: one fail* log, any pass* logs, and a truth.json with the cause's lines. The
 * work is done on the caller's thread.
 */
#pragma once

#include "logs/ranking.h"

/* Both count the cause itself, and both are 0 if the order never reaches it. */
typedef struct {
    unsigned lines, templates;
} Effort;

typedef struct {
    char *folder;
    GArray *efforts; /* of Effort, in the order of log_order_at(); NULL after an error */
    char *error;
} LogCase;

typedef struct {
    unsigned reached, first, in_ten; /* cases */

    /* Sums over the cases that both this order and the order of time reach. */
    double lines, lines_by_time, templates, templates_by_time;
} EffortSummary;

/* Ranks the log at @failed against the paths in @passed. */
typedef LogRanking *(*RankLogFunc)(const char *failed, const GPtrArray *passed,
                                   const LogOrder *order, void *data, Job *job, GError **error);

/* A GArray of LogCase, not empty: those in or under @folders. One that fails keeps its error. */
GArray *effort_evaluate(const GPtrArray *folders, RankLogFunc rank, void *data, Job *job,
                        GError **error);

Effort effort_of(const LogCase *log_case, const LogOrder *order);
EffortSummary effort_summarize(const GArray *cases, const LogOrder *order);

/* Formula 6, in percent. */
static inline double effort_reduction(double baseline, double value)
{
    return (baseline - value) / baseline * 100;
}

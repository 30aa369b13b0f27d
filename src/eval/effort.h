/* The paper's measure of an order: how much must be read to reach the cause. */
#pragma once

#include "logs/ranking.h"

/* Both count the cause itself, and both are 0 if the order never reaches it. */
typedef struct {
    unsigned lines, templates;
} Effort;

/* @causes is a GArray of LineId, of which the first to be reached counts. */
Effort effort_to_reach(const LogRanking *ranking, const GArray *causes);

/* Formula 6, in percent. */
static inline double effort_reduction(double baseline, double value)
{
    return (baseline - value) / baseline * 100;
}

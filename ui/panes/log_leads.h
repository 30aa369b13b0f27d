/* The rows of the Log pane: each segment's best line. Those with one template share a row. */
#pragma once

#include "logs/ranking.h"
#include "ui/tasks.h"

/* It starts as all zeros. Its arrays stay the same ones when it is filled again. */
typedef struct {
    GArray *lines;  /* of LineId */
    GArray *scores; /* of float */
} Leads;

void leads_fill(Leads *leads, const LogRanking *ranking);
void leads_clear(Leads *leads);

/* Makes @line stand for the row of its segment or its template, and returns that row; or else 0. */
size_t leads_keep(Leads *leads, const LogRanking *ranking, LineId line);

/* Ranks the same logs in another order, and gives a LogRanking. */
extern const TaskOps reorder_ops;
void *reordering_new(LogSet *set, const LogOrder *order);

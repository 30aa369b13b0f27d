/*
 * The order in which to read a failed log, after the paper "Log-Based Fault Localization with
 * Unsupervised Log Segmentation". Any thread may read a ranking.
 */
#pragma once

#include "logs/alignment.h"
#include "logs/cause.h"
#include "logs/segments.h"

typedef struct LogRanking LogRanking;

typedef struct {
    const char *name;
    const char *summary;
    void (*rank)(LogRanking *ranking);
    bool is_scored; /* by cause.h, and not as the paper orders */
} LogOrder;

typedef struct {
    LineId line;
    float score;
} RankedLine;

typedef struct {
    const Segment *segment;
    RankedLine best; /* its line that is to be read first */
} RankedSegment;

struct LogRanking {
    LogSet *set;
    Segments *segments;
    const LogOrder *order;
    CauseScores *scores;     /* NULL in the paper's orders */
    double top_susp;         /* what a rank-1 line has; above 1 when no line is of rank 1 */
    GArray *lines;           /* of RankedLine, best first */
    GArray *ranked_segments; /* of RankedSegment, best first: those with a line that stands out */
    Alignment *alignment;    /* NULL without a passing run */
    GArray *missing;         /* of Missing */
};

/* The table's row, or NULL past its end. The first is the default. */
const LogOrder *log_order_at(size_t index);
const LogOrder *log_order_find(const char *name);
const LogOrder *log_order_after(const LogOrder *order); /* round and round */

/* Takes @set, whatever the outcome. */
LogRanking *log_ranking_new(LogSet *set, const LogOrder *order, Job *job, GError **error);

/* Drops one reference to it. */
void log_ranking_free(LogRanking *ranking);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogRanking, log_ranking_free)

/* Whether a failed line is of rank 1 or, in the scored order, is worth a look. */
bool log_ranking_stands_out(const LogRanking *ranking, LineId line);

/* A GArray of CauseTerm that add up to the line's score; empty in the paper's orders. */
GArray *log_ranking_explain(const LogRanking *ranking, LineId line);

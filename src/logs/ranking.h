/*
 * The order in which to read a failed log, after the paper "Log-Based Fault
 * Localization with Unsupervised Log Segmentation". Any thread may read a ranking.
 */
#pragma once

#include "logs/segments.h"

typedef struct LogRanking LogRanking;

typedef struct {
    const char *name;
    const char *summary;
    void (*rank)(LogRanking *ranking);
} LogOrder;

typedef struct {
    LineId line;
    float score;
} RankedLine;

typedef struct {
    const Segment *segment;
    LineId best; /* its line that is to be read first */
} RankedSegment;

struct LogRanking {
    LogSet *set;
    Segments *segments;
    const LogOrder *order;
    double top_susp;         /* what a rank-1 line has; above 1 when no line stands out */
    GArray *lines;           /* of RankedLine, best first */
    GArray *ranked_segments; /* of RankedSegment, best first: those that hold a rank-1 line */
};

/* The table's row, or NULL past its end. The first is the default. */
const LogOrder *log_order_at(size_t index);
const LogOrder *log_order_find(const char *name);

/* Takes @set, whatever the outcome. */
LogRanking *log_ranking_new(LogSet *set, const LogOrder *order, Job *job, GError **error);
void log_ranking_free(LogRanking *ranking);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LogRanking, log_ranking_free)

bool log_ranking_is_rank_one(const LogRanking *ranking, LineId line);

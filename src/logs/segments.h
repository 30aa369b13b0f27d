/* The failed logs of a set, cut into segments, each with the paper's context ranking. */
#pragma once

#include "logs/log_set.h"

typedef struct {
    uint32_t start, length; /* within Segments.lines */
    double context;
} Segment;

typedef struct {
    GArray *lines; /* of LineId: the failed logs' events, log by log and thread by thread */
    GArray *all;   /* of Segment, in that order */

    /* Private: for each failed line, 1 + the place of its segment; or 0. */
    LineId first;
    uint32_t *holders;
} Segments;

/* Learns where to cut from all the logs, passing ones too. */
Segments *segments_cut(const LogSet *set, bool keeps_crashes_whole, Job *job, GError **error);
void segments_free(Segments *segments);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Segments, segments_free)

static inline const LineId *segment_lines(const Segments *segments, const Segment *segment)
{
    return &g_array_index(segments->lines, LineId, segment->start);
}

/* NULL for a failed line that is blank or set aside. */
static inline const Segment *segments_holding(const Segments *segments, LineId line)
{
    uint32_t holder = segments->holders[line - segments->first];
    return holder ? &g_array_index(segments->all, Segment, holder - 1) : NULL;
}

/* Formula 5: one minus the mean Susp of @lines. It is high for a new line amid familiar ones. */
double context_ranking(const LogSet *set, const LineId *lines, size_t count);

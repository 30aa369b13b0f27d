/* Picks, by cheap signs, the few hundred new lines that are worth reading closely, and reads them.
 */
#pragma once

#include "logs/segments.h"
#include "logs/traits.h"

typedef struct {
    LineId line;
    LineId headline; /* the line that speaks for its block, which may be itself */
    uint64_t ending; /* as wording_read() gives it */
    Traits traits;
} LineCandidate;

/* A GArray of LineCandidate, in the order of their lines. */
GArray *line_candidates_find(const LogSet *set, const Segments *segments);

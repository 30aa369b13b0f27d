/* What is said of a trace's first candidate: why it is first, and which release first had it. */
#pragma once

#include "report/document.h"
#include "szz/trace.h"

/* A run of neighbouring lines of a Reason. */
typedef struct {
    SourceLine first;
    uint32_t last;
    bool is_removed; /* by the candidate, so they are in its parent */
} Passage;

/* A GArray of Passage, in the order of the reason's lines. */
GArray *reason_passages(const Candidate *candidate, const Reason *reason);

/* A list of places for each of @candidate's reasons. */
json_t *places_to_json(const Candidate *candidate);

/* What the first candidate does: "stands clear of the rest". */
const char *origin_standing(bool is_clear);

/* The sentence on @entry's first tag, or "" if that is not known. */
char *origin_release(const json_t *entry);

/* The answer of a weighed trace, ahead of its ranking. */
void origin_describe(const json_t *entry, Document *document);

/* @text made safe, and cut to @cells with an ellipsis. */
char *origin_shorten(const char *text, size_t cells);

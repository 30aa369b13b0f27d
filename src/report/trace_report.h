/* The answer of "culprit trace", as JSON and as a document. Any thread may make one. */
#pragma once

#include "report/document.h"
#include "szz/assist.h"
#include "szz/fix_list.h"

typedef struct {
    size_t top;        /* how many candidates to list */
    bool has_features; /* what the fitting tool needs */
} TraceDetail;

/* The user's object for @fix, with the answer added. @assist and @trailer may be NULL. */
json_t *trace_to_json(const ListedFix *fix, const Trace *trace, TraceDetail detail, json_t *assist,
                      const char *trailer);

/* What the model chose, and its candidates with their ranks. --top does not cut these. */
json_t *consultation_to_json(const Consultation *consultation, const Chat *chat,
                             const Trace *trace);

/* The requests that were not sent. */
json_t *dry_run_to_json(const Consultation *consultation, const Chat *chat);

/* Each of @fixes has an answer or an error. */
json_t *traces_to_json(const GPtrArray *fixes);
void traces_describe(const json_t *answer, Document *document);

/* Without answers, as fix_list_read() reads it back. */
char *fix_list_to_text(const GPtrArray *fixes);

/* A run of neighbouring lines of a Reason. */
typedef struct {
    SourceLine first;
    uint32_t last;
    bool is_removed; /* by the candidate, so they are in its parent */
} Passage;

/* A GArray of Passage, in the order of the reason's lines. */
GArray *reason_passages(const Candidate *candidate, const Reason *reason);

/* What the first candidate does: "is far ahead of the rest". */
const char *origin_standing(bool is_clear);

/* The sentence on the origin's first @tag, which may be NULL; or "" unless it @is_known. */
char *origin_release(bool is_known, const char *tag);

/* @text made safe, and cut to @cells with an ellipsis. */
char *origin_shorten(const char *text, size_t cells);

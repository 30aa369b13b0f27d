/* The answer of "culprit" alone and of the demo: each command's latest result, and the notes. */
#pragma once

#include "report/document.h"
#include "session/notes.h"
#include "session/runs.h"

typedef struct {
    const char *command;
    int64_t run;
    json_t *answer;
} OverviewPart;

/* @parts is of OverviewPart. @notes and the @latest recording may be NULL. */
json_t *overview_to_json(const GArray *parts, const Notes *notes, const Run *latest);

/* The demo ends on a verdict, which a session does not keep. */
void overview_add_verdict(json_t *overview, json_t *verdict);

void overview_describe(const json_t *answer, Document *document);

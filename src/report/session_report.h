/* The answers of "culprit note" and "culprit session", as JSON and as documents. */
#pragma once

#include "report/document.h"
#include "session/marks.h"
#include "session/runs.h"

/* A session's file, as "session list" shows it. */
typedef struct {
    char *name, *path;
    bool is_current;
    SessionSummary summary;
    GError *error; /* why there is no summary */
} ListedSession;

/* Parts of other answers. @notes may be NULL, and so may @marks, which is of Mark. */
json_t *notes_to_list(const Notes *notes);
json_t *marks_to_list(const GArray *marks);

/* "green", "red" or "interrupted"; NULL unless it is a recording. */
const char *run_outcome_name(const Run *run);

json_t *notes_to_json(const Notes *notes);
json_t *note_to_json(const Note *note);
json_t *sessions_to_json(const GArray *listed);
json_t *runs_to_json(const GPtrArray *runs);
json_t *message_to_json(const char *name, const char *path, const char *message);

/* Each takes an object with a list under its own name: "notes", "sessions" or "runs". */
void notes_describe(const json_t *answer, Document *document);
void sessions_describe(const json_t *answer, Document *document);
void runs_describe(const json_t *answer, Document *document);

/* Takes an object whose "message" says what was done. */
void message_describe(const json_t *answer, Document *document);

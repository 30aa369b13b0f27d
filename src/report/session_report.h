/* The answers of "culprit note" and "culprit session", as JSON and as documents. */
#pragma once

#include "report/document.h"
#include "session/notes.h"

json_t *note_to_json(const Note *note);
json_t *notes_to_json(const Notes *notes);

/* Each takes an object with a list under its own name: "notes", "sessions" or "runs". */
void notes_describe(const json_t *answer, Document *document);
void sessions_describe(const json_t *answer, Document *document);
void runs_describe(const json_t *answer, Document *document);

/* Takes an object whose "message" says what was done. */
void message_describe(const json_t *answer, Document *document);

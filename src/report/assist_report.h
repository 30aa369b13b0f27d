/* A language model's part of the answer of "culprit trace", as JSON and as a document. */
#pragma once

#include "report/document.h"
#include "szz/assist.h"

/* Where a fix's entry has it. */
#define ASSIST_KEY "assist"

/* What the model chose, and its candidates with their ranks. --top does not cut these. */
json_t *consultation_to_json(const Consultation *consultation, const Chat *chat,
                             const Trace *trace);

/* The requests that were not sent. */
json_t *dry_run_to_json(const Consultation *consultation, const Chat *chat);

/* Adds to @rows, the table of @entry's candidates, those of the model's that --top cut off. */
void assist_add_cut_rows(const json_t *entry, json_t *rows);

/* Tells which lines the model chose for @entry, if any, or shows the requests of a dry run. */
void assist_describe(const json_t *entry, Document *document);

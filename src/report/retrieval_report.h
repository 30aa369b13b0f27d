/* The answer of "culprit eval similar", as JSON and as a document. */
#pragma once

#include "eval/retrieval.h"
#include "report/document.h"

/* The row of the query at @line of its file. */
json_t *retrieval_to_json(size_t line, const char *title, const Retrieval *retrieval);

/* @retrievals is a GArray of Retrieval, not empty, and @queries has their rows. */
json_t *similar_evaluation_to_json(const char *ranking, const GArray *retrievals, json_t *queries);
void similar_evaluation_describe(const json_t *answer, Document *document);

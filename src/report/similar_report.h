/* The answer of "culprit similar", as JSON and as a document. */
#pragma once

#include "report/document.h"
#include "similar/similar.h"

json_t *similar_to_json(const Similar *similar, const char *ranking, size_t top);
void similar_describe(const json_t *answer, Document *document);

/* Marks @answer as incomplete. */
void similar_add_error(json_t *answer, const char *message);

/* The answer of "culprit eval trace", as JSON and as a document. */
#pragma once

#include "eval/origins.h"
#include "report/document.h"

json_t *trace_evaluation_to_json(const GArray *judgements, const GPtrArray *algorithms);
void trace_evaluation_describe(const json_t *answer, Document *document);

/* The answers of "culprit eval", for each engine, as JSON and as a document. */
#pragma once

#include "eval/effort.h"
#include "eval/fault_ranks.h"
#include "eval/origins.h"
#include "eval/retrieval.h"
#include "report/document.h"

json_t *ranks_evaluation_to_json(const RankTable *table, const GArray *comparisons);
void ranks_evaluation_describe(const json_t *answer, Document *document);

json_t *trace_evaluation_to_json(const GArray *judgements, const GPtrArray *algorithms);
void trace_evaluation_describe(const json_t *answer, Document *document);

json_t *log_evaluation_to_json(const GArray *cases);
void log_evaluation_describe(const json_t *answer, Document *document);

json_t *similar_evaluation_to_json(const char *ranking, const GPtrArray *queries);
void similar_evaluation_describe(const json_t *answer, Document *document);

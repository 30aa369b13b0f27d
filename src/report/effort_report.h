/* The answer of "culprit eval log", as JSON and as a document. */
#pragma once

#include "eval/effort.h"
#include "report/document.h"

/* Adds a row to @cases for each order, whose efforts are in the order of log_order_at(). */
void efforts_add_to_json(const char *name, const GArray *efforts, json_t *cases);

/* Sums those rows up. */
json_t *log_evaluation_to_json(json_t *cases);
void log_evaluation_describe(const json_t *answer, Document *document);

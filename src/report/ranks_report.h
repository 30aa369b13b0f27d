/* The answer of "eval suspects". */
#pragma once

#include "eval/fault_ranks.h"
#include "report/document.h"

/* @comparisons is a GArray of Comparison; @errors lists the bugs that could not be ranked. */
json_t *ranks_evaluation_to_json(const RankTable *table, const GArray *comparisons, json_t *errors);
void ranks_evaluation_describe(const json_t *answer, Document *document);

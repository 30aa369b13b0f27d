/* What failed in a run, as JSON and in words. */
#pragma once

#include "report/document.h"
#include "runners/failures.h"

/* Sets "tests", which has the counts, "failures" and "only_failing" in @answer. */
void failures_add_to_json(json_t *answer, const Failures *failures);

/* A line for each group among the answer's "failures". */
void failures_describe(const json_t *answer, Document *document);

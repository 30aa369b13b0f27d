/* The answer of "culprit run", as JSON and as a document. */
#pragma once

#include "investigation/verdict.h"
#include "report/document.h"
#include "session/runs.h"
#include "spectrum/suspects.h"

/* @suspects may be NULL. */
json_t *run_to_json(const Run *run, const Spectrum *spectrum, const Suspects *suspects, size_t top);

/* Sets "findings" to what @verdict blames, which people then read in place of the suspects. */
void run_add_blame(json_t *answer, const Verdict *verdict);

void run_describe(const json_t *answer, Document *document);

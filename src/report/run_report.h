/* The answer of "culprit run", as JSON and as a document. */
#pragma once

#include "report/document.h"
#include "session/runs.h"
#include "spectrum/suspects.h"

/* @suspects may be NULL. */
json_t *run_to_json(const Run *run, const Spectrum *spectrum, const Suspects *suspects, size_t top);
void run_describe(const json_t *answer, Document *document);

/* The answer of "culprit suspects", as JSON and as a document. */
#pragma once

#include "report/document.h"
#include "spectrum/suspects.h"

json_t *suspects_to_json(const Suspects *suspects, size_t top);
void suspects_describe(const json_t *answer, Document *document);

/* The same within 80 columns: only the first function's reason is given, below the table. */
void suspects_describe_briefly(const json_t *answer, Document *document);

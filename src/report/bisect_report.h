/* The answer of "culprit bisect", as JSON and as a document. */
#pragma once

#include "proof/commit_search.h"
#include "report/document.h"

json_t *bisect_to_json(Repo *repo, const BisectResult *result, size_t top);
void bisect_describe(const json_t *answer, Document *document);

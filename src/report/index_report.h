/* What "culprit index" did to a corpus, and what that holds. */
#pragma once

#include "report/document.h"
#include "similar/corpus.h"

/* One row of the answer's "imports". */
json_t *import_to_json(const char *source, const char *kind, const ImportCounts *counts,
                       size_t skipped);

/* For an answer with "imports", "removed" or "sources". */
void index_describe(const json_t *answer, Document *document);

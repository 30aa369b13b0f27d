/* What "culprit index" did to a corpus, and what that holds. */
#pragma once

#include "report/document.h"
#include "similar/corpus.h"

/* What became of one source. */
typedef struct {
    char *source;
    char *error;      /* if it is set, nothing below is */
    const char *kind; /* static; NULL if the source was removed */
    ImportCounts counts;
    size_t skipped; /* broken records */
    size_t removed;
} SourceResult;

/* @results is a GArray of SourceResult. @sources, from corpus_list_sources(), may be NULL. */
json_t *index_to_json(const GArray *results, bool removes, bool lists, const GArray *sources);
void index_describe(const json_t *answer, Document *document);

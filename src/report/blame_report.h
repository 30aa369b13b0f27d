/* The answer of "culprit blame"; and the commits and chains of lines, which "trace" shows too. */
#pragma once

#include "report/document.h"
#include "szz/annotation.h"

json_t *annotation_to_json(const Annotation *annotation);
void annotation_describe(const json_t *answer, Document *document);

extern const Column step_columns[];

json_t *oids_to_json(const GArray *oids);

/* These take commits that are in the book. */
json_t *commit_to_json(CommitBook *commits, const Oid *oid);
json_t *steps_to_json(CommitBook *commits, const Chain *chain);

/* Copies of the objects in @list, each with its rank and with @owner's member @key. */
json_t *rows_with(const json_t *list, const json_t *owner, const char *key);

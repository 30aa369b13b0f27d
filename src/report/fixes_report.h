/* The answer of "culprit fixes", as JSON and as a document. */
#pragma once

#include "report/document.h"
#include "szz/fixes.h"

/* A new list, which "culprit trace --fixes" reads as it is. */
json_t *fixes_to_json(const Fixes *fixes);

/* The trailer that names @origin as what a commit fixes, as the Linux kernel writes it. */
char *fixes_line(Repo *repo, const Oid *origin, const char *subject);

void fixes_describe(const json_t *answer, Document *document);

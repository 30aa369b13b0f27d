/* The answer of "bisect". */
#pragma once

#include "proof/proof.h"
#include "report/document.h"

/* @differences, of Difference, is what has changed outside the repository; it may be NULL. */
json_t *bisect_to_json(Repo *repo, const Proof *proof, const GArray *differences, size_t top);
void bisect_describe(const json_t *answer, Document *document);

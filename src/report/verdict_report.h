/* The answer of "culprit report", as JSON and as a document. */
#pragma once

#include "report/document.h"
#include "report/findings.h"

/* Likely secrets are masked in all of it. */
json_t *verdict_to_json(const Verdict *verdict, const GArray *findings);
void verdict_describe(const json_t *answer, Document *document);

/* A list of findings alone. */
json_t *findings_to_json(const GArray *findings);
void findings_describe(const json_t *findings, Document *document);

/* The first of that list that is of @kind, or NULL. */
const json_t *findings_find(const json_t *findings, FindingKind kind);

/* For a finding of that JSON. */
bool finding_is(const json_t *finding, FindingKind kind);

/* The answer of "culprit trace", as JSON and as a document. */
#pragma once

#include "report/document.h"
#include "szz/trace.h"

#define UNCOMMITTED_KEY "uncommitted"
#define FIRST_TAG_KEY "first_tag"
#define FIXES_LINE_KEY "fixes_line"

/* Whether @entry asks for the fix in the work tree. */
bool trace_is_uncommitted(const json_t *entry);

/* Gives @entry, the object that asks for a fix, an empty answer in place of any earlier one. */
void trace_clear_json(json_t *entry);

/* Fills that answer in. */
void trace_add_to_json(const Trace *trace, size_t top, json_t *entry);

/* Adds to that answer what the fitting tool needs. */
void trace_add_features(const Trace *trace, json_t *entry);

void traces_describe(const json_t *answer, Document *document);

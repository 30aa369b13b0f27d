/* The answers of "culprit trace" and "culprit blame", as JSON and as documents. */
#pragma once

#include "report/document.h"
#include "szz/annotation.h"
#include "szz/trace.h"

/* Adds one fix's answer to @entry, the object that asked for it. */
void trace_add_to_json(const Trace *trace, size_t top, json_t *entry);

/* Adds an empty answer, and the reason for it. */
void trace_add_error_to_json(const char *message, json_t *entry);

void traces_describe(const json_t *answer, Document *document);

json_t *annotation_to_json(const Annotation *annotation);
void annotation_describe(const json_t *answer, Document *document);

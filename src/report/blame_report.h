/* The answer of "culprit blame". */
#pragma once

#include "report/document.h"
#include "szz/annotation.h"

json_t *annotation_to_json(const Annotation *annotation);
void annotation_describe(const json_t *answer, Document *document);

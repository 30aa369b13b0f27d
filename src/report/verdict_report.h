/* The verdict, from the JSON that verdict_reach() makes. */
#pragma once

#include "report/document.h"

void verdict_describe(const json_t *answer, Document *document);

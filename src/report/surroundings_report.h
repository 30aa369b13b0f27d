/* What changed outside the repository, in words and as JSON. Both take an array of Difference. */
#pragma once

#include "base/json.h"

/* A line or two: "requests 2.31.0 -> 2.32.0, TZ UTC -> Asia/Tokyo, 2 other variables (A, B)". */
char *differences_summarise(const GArray *differences);

/* All of them. No digest is given out. */
json_t *differences_to_json(const GArray *differences);

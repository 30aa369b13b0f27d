/*
 * The words in which a removed line and the added line that replaces it differ. A word is a name,
 * a number or one mark; white space is none. It works on any bytes, on any thread.
 */
#pragma once

#include "base/slice.h"

#include <stdint.h>

/* Bytes @start to @end of a line: one changed word, or several in a row. */
typedef struct {
    uint32_t line; /* its index among the lines that were given */
    uint32_t start, end;
} WordSpan;

/*
 * Of @lines, the first @removed were replaced by the other @added. Pairs those that are mostly the
 * same, keeping their order, and returns what differs within each pair as a GArray of WordSpan,
 * sorted by line and start.
 */
GArray *changed_words(const Slice *lines, uint32_t removed, uint32_t added);

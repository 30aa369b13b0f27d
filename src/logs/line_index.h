/*
 * Finds the lines of a plain text file by their numbers, and keeps up with one that grows. It
 * marks where every few lines start, so it is small even for gigabytes. One thread at a time.
 */
#pragma once

#include "base/input.h"

typedef struct LineIndex LineIndex;

/* It knows no line yet. */
LineIndex *line_index_new(Input *input);
LineIndex *line_index_copy(const LineIndex *index);
void line_index_free(LineIndex *index);

/* For whoever is reading the file anyway: the next line lies from @start up to @end. */
void line_index_add(LineIndex *index, uint64_t start, uint64_t end, bool is_ended);

/* After the last of those: notes what the file holds, so that a rewriting of it is noticed. */
void line_index_seal(LineIndex *index);

typedef enum {
    GROWTH_NONE,
    GROWTH_SOME,      /* it has caught up */
    GROWTH_MORE,      /* there is more to read */
    GROWTH_SHRANK,    /* the file is shorter than it was, so the index has started again */
    GROWTH_REWRITTEN, /* likewise, because what was indexed is no longer there */
} Growth;

/* Reads a few megabytes more of the file. */
Growth line_index_grow(LineIndex *index);

/* Whether the file is no longer what was indexed: it has changed, or it has moved. */
bool line_index_is_stale(const LineIndex *index);

/* Whether its path now names another file, after a rotation or after it was deleted. */
bool line_index_has_moved(const LineIndex *index);

uint32_t line_index_count(const LineIndex *index);

/* The bytes of line @line, from 0, lent until the next call. NULL data if the file has lost it. */
Slice line_index_get(LineIndex *index, uint32_t line);

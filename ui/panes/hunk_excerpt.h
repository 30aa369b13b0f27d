/* The first lines of each side of a hunk, for a list that has little room. A plain value. */
#pragma once

#include "git/hunks.h"
#include "ui/terminal/row.h"

typedef struct {
    Slice text; /* lent by the hunk, without its mark and the indentation that all lines share */
    Slice twin; /* the line in its place on the other side, if there is one */
    bool is_added;
    unsigned hidden; /* how many lines of its side are left out after it */
} ExcerptLine;

/*
 * Of ExcerptLine, at most @side_lines for each side. Each line of @diff starts with - or +. @whole
 * is the hunk that it was cut from, or NULL if it was not cut.
 */
GArray *hunk_excerpt(const char *diff, const Hunk *whole, unsigned side_lines);

/* Adds its mark and its text, with the words marked in which it differs from its twin. */
void hunk_excerpt_format(const ExcerptLine *line, Row *out);

/* Prepares the text of a similar bug for the screen. */
#pragma once

#include "git/patch.h"
#include "ui/terminal/row.h"

/* A GArray of PatchLine, none of which has a place, from a unified diff. */
GArray *bug_text_parse_patch(Slice diff);

/* Marks each of @terms in the body of @row: in any case, as a word or as a part of a name. */
void bug_text_mark_terms(Row *row, const GPtrArray *terms);

/* A similar bug: its report, its discussion and its fix, with the shared terms marked. */
#pragma once

#include "ui/panes/panes.h"

/* A GArray of PatchLine, none of which has a place, from a unified diff. */
GArray *bug_parse_patch(Slice diff);

/* Marks each of @terms in the body of @row: in any case, as a word or as a part of a name. */
void bug_mark_terms(Row *row, const GPtrArray *terms);

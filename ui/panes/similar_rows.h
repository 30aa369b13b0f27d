/* The rows of the Similar pane, and the columns that they have at each width. */
#pragma once

#include "ui/panes/panes.h"

typedef struct {
    const Match *match;
    Oid fix; /* set if the repository under study has it */
} SimilarRow;

typedef struct {
    GArray *list; /* of SimilarRow, which borrow their matches */
    size_t number_cells;
    bool has_close; /* whether any match is more than chance */
} SimilarRows;

/* Lists the matches of @similar but the commit @source. @repo may be NULL. */
void similar_rows_fill(SimilarRows *rows, const Similar *similar, Repo *repo, const Oid *source);

/* The row of @chosen's bug, which is added as the last if better ones have pushed it out. */
size_t similar_rows_keep(SimilarRows *rows, SimilarRow chosen);

void similar_rows_heading(const SimilarRows *rows, size_t width, Row *out);
void similar_rows_format(const SimilarRows *rows, size_t row, size_t width, Row *out);

/* As a pane's explain: why @match is thought to be like the bug at hand. */
void match_explain(const Similar *similar, const Match *match, GString *out);

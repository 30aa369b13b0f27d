/* The columns of a ranked list of commits. The subject gets the width, and the author gives first.
 */
#pragma once

#include "git/commit.h"
#include "ui/core/pane.h"

typedef struct {
    size_t rank; /* from 1 */
    const CommitInfo *info;
    double share;       /* for its bar */
    const char *figure; /* beside that; NULL to print the share */
} CommitRow;

/* @figure names the column of figures. */
void commit_rows_heading(const Pane *pane, const char *figure, Row *out);

/* Adds all that comes before the subject. */
void commit_rows_begin(const Pane *pane, const CommitRow *row, Row *out);

/* Whether a list in @pane has room for dates. */
bool commit_rows_have_dates(const Pane *pane);

/* What stands above a commit's change: its message, who made it, and the files that it touched. */
#pragma once

#include "ui/panes/diff_lines.h"

typedef struct {
    Role role;
    char *text;
    size_t file; /* for a row of the list of files, 1 + the index of its line in the change */
} HeaderLine;

/* A GArray of HeaderLine, which ends with a blank one. */
GArray *diff_header_new(const Commit *commit, const CommitInfo *info, const DiffLines *diff);
void diff_header_format(const HeaderLine *line, const DiffLines *diff, Row *out);

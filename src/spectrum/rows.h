/*
 * The lines of a file that holds a record on each. Unlike a log's, none may be cut short. It
 * belongs to one thread.
 */
#pragma once

#include "base/reader.h"

typedef struct Rows Rows;

/* Borrows @input and @job. A line of over @most_bytes is an error. */
Rows *rows_new(Input *input, size_t most_bytes, Job *job, GError **error);
void rows_free(Rows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rows, rows_free)

/*
 * Lends the next line that is not blank, with U+FFFD and a notice for any NUL. False at the end, on
 * error and on a cancel: rows_finish() tells which.
 */
bool rows_next(Rows *rows, Line *line);
bool rows_finish(Rows *rows, GError **error);

/* Cuts the first line off *@text, trimmed, and the blank lines after it. */
Slice rows_cut(Slice *text);

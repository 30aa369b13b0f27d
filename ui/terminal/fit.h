/* Fits a row to the lines of a band: panned and cut, or wrapped. */
#pragma once

#include "base/pattern.h"
#include "ui/terminal/row.h"

/* The screen lines of @row, as a GPtrArray of at most @most Row, each at most @width wide. */
GPtrArray *fit_row(Row *row, size_t width, size_t pan, bool wraps, size_t most);

/* The cells of the part that pans. */
size_t fit_body_width(const Row *row);

/* Marks the matches of @pattern in the row's body. */
void fit_highlight(Row *row, Pattern *pattern);

/*
 * One line of the screen: text in runs, each with a role. Whatever is added is made safe for the
 * terminal first, and the screen draws nothing but rows.
 */
#pragma once

#include "base/pattern.h"
#include "base/text.h"
#include "ui/terminal/theme.h"

typedef struct {
    size_t end; /* the offset in the row's text where this run ends */
    Role role;
} RowRun;

typedef struct {
    GString *text;
    GArray *runs;  /* of RowRun */
    size_t body;   /* the offset at which panning and wrapping begin; the gutter before it stays */
    size_t second; /* the offset at which a wrapped row starts a new line in any case, or 0 */
    Charset charset;
} Row;

Row *row_new(Charset charset);
void row_free(Row *row);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Row, row_free)

void row_add(Row *row, Role role, Slice text);
void row_printf(Row *row, Role role, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Adds @text in exactly @cells cells: padded, or cut and marked with a >. */
void row_add_field(Row *row, Role role, const char *text, size_t cells);

#define ROW_BAR_CELLS 5

/* Adds a bar of ROW_BAR_CELLS cells, filled by @share: from 0 to 1. Only 0 leaves it blank. */
void row_add_bar(Row *row, double share);

/* Adds bytes @start to @end of @from, with their roles. */
void row_add_part(Row *row, const Row *from, size_t start, size_t end);

/* Gives bytes @start to @end the role @role. */
void row_mark(Row *row, size_t start, size_t end, Role role);

/* Cuts @row, if it is longer than about @lines lines of @width. One line is then never wrapped. */
void row_cut_to_lines(Row *row, size_t width, size_t lines);

void row_begin_body(Row *row);

/* What is added next starts a line of its own where rows wrap, and else follows a gap. */
void row_break(Row *row);

size_t row_width(const Row *row);

/* The screen lines of @row, as a GPtrArray of at most @most Row, each at most @width wide. */
GPtrArray *fit_row(Row *row, size_t width, size_t pan, bool wraps, size_t most);

/* The cells of the part that pans. */
size_t fit_body_width(const Row *row);

/* Marks the matches of @pattern in the row's body. */
void fit_highlight(Row *row, Pattern *pattern);

/* Lines of code in colour. Any thread may work out the colours. */
#pragma once

#include "source/source.h"
#include "ui/terminal/row.h"

/* Bytes @start to @end of a line, as its file has it, in a role of their own. */
typedef struct {
    uint32_t start, end;
    Role role;
} ColourSpan;

/* NULL for a file so large that its tokens would cost more than its colours are worth. */
Source *code_read(const char *path, Slice text);

/* Appends a ColourSpan for each coloured token of @source's line @number, which is @line. */
void code_colour_line(const Source *source, uint32_t number, Slice line, GArray *spans);

/* Adds @line in @role, but for its @count @spans, which are in order and do not overlap. */
void row_add_spans(Row *row, Role role, Slice line, const ColourSpan *spans, size_t count);

/* Adds @source's line @number, which is @line. With no @source it has no colours. */
void row_add_code(Row *row, const Source *source, uint32_t number, Slice line);

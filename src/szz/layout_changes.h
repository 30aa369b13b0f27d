/*
 * Finds the old line behind a new one whose code is the same, token for token. Each gives 0 for
 * none.
 */
#pragma once

#include "szz/patchwork.h"

uint32_t line_before_comment_change(Edit *edit, uint32_t line);

/* For a line that was split from others or joined with them: where its first token stood. */
uint32_t line_before_rewrap(Edit *edit, uint32_t line);

/* For lines that are equal but for white space: whether that changed a token, or a Python block. */
bool white_space_matters(Edit *edit, uint32_t line, uint32_t old_line);

/* Whether @line stayed within its function, so that moving it reordered statements. */
bool move_matters(Edit *edit, uint32_t line, const SourceLine *from);

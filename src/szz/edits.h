/* Finds the old line that a new one is an edit of, by how alike they are. Each gives 0 for none. */
#pragma once

#include "szz/patchwork.h"

uint32_t line_before_edit(const Edit *edit, uint32_t line);

/* A guess, as git blame makes for an ignored commit. It may well be unrelated code. */
uint32_t line_least_unlike(const Edit *edit, uint32_t line);

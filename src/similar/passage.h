/* Code as a string of token kinds, in which renaming, layout and comments make no difference. */
#pragma once

#include "similar/tiling.h"
#include "source/source.h"

/* Appends the uint16_t kind of each token in a range of lines, and its uint32_t line if asked. */
void passage_append(const Source *source, uint32_t first_line, uint32_t last_line, GArray *kinds,
                    GArray *lines);

/*
 * The code that a unified diff changed, as it was before: a GArray of kinds for each hunk, with its
 * context. Tests, new files and files in no language that we know are left out.
 */
GPtrArray *passages_of_patch(Slice patch);

/* Whether @path is the product's own code, by its name. */
bool path_is_product_code(const char *path);

/* The blocks and functions of a file. Each style of block has a file that finds them. */
#pragma once

#include "source/lexed.h"

#define OUTLINE_NONE UINT32_MAX

typedef struct {
    uint32_t first_line, last_line;
} Block;

/* It owns its arrays, and the names of its functions. */
typedef struct {
    GArray *blocks;    /* of Block */
    GArray *functions; /* of Function */

    /* By line, the index of the innermost; or OUTLINE_NONE. */
    uint32_t *block_before, *function_at;
} Outline;

void outline_init(Outline *outline, const Lexed *lexed);
void outline_clear(Outline *outline);

/*
 * For the finders. What is opened runs to the end of the file, unless it is closed by the index
 * returned. Blocks are opened in order. Closing OUTLINE_NONE does nothing.
 */
uint32_t outline_open_block(Outline *outline, uint32_t line);
uint32_t outline_open_function(Outline *outline, Slice name, uint32_t first_line,
                               uint32_t name_line);
void outline_close_block(Outline *outline, uint32_t block, uint32_t line);
void outline_close_function(Outline *outline, uint32_t function, uint32_t line);

void outline_by_braces(Outline *outline, const Lexed *lexed);
void outline_by_indents(Outline *outline, const Lexed *lexed);
void outline_by_words(Outline *outline, const Lexed *lexed);

/* Runs of tokens without the comments among them, which is what refactorings leave alike. */
#pragma once

#include "source/source.h"

/* It borrows its tokens. */
typedef Tokens Code;

/* A GArray of Token: those of @source that are no comments. */
GArray *code_collect(const Source *source);

/* The part of @whole that is on lines @first to @last. */
Code code_of_lines(Code whole, uint32_t first, uint32_t last);
Code code_of_function(Code whole, const Function *function);

bool code_equal(Code a, Code b);
bool code_equal_but_for_quotes(Code a, Code b);

/* Whether they are equal but for their names. */
bool code_same_shape(Code a, Code b);

/* The first token that is @text, or NULL. */
const Token *code_find(Code code, Slice text);

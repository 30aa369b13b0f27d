/*
 * Chooses the lines of a file with #if whose brackets count. Every branch does, until one leaves
 * the depth changed: its alternatives would open or close the same bracket again.
 */
#pragma once

#include "source/lexed.h"

typedef struct {
    GArray *open;      /* the conditionals around the line */
    bool in_directive; /* the line before was part of one */
} Branches;

void branches_init(Branches *branches);
void branches_clear(Branches *branches);

/* Whether @line is code that counts. Give it each line in turn, and the @depth before that line. */
bool branches_admit(Branches *branches, const Lexed *lexed, uint32_t line, size_t depth);

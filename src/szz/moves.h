/* Finds where a commit took a line from, in the same file or in another that it changed. */
#pragma once

#include "szz/patchwork.h"

typedef struct Moves Moves;

/* Borrows @patchwork, and like it belongs to one thread. */
Moves *moves_new(Patchwork *patchwork);
void moves_free(Moves *moves);

/* Sets @from to the removed line that @edit's new line @line is, or leaves it be. */
bool moves_find(Moves *moves, const Edit *edit, uint32_t line, SourceLine *from, GError **error);

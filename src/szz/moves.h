/* Finds where a commit took a line from, in the same file or in another that it changed. */
#pragma once

#include "szz/patchwork.h"

typedef struct Moves Moves;

/* Borrows @patchwork, and like it belongs to one thread. */
Moves *moves_new(Patchwork *patchwork);
void moves_free(Moves *moves);

/*
 * Sets @from to the old line that @edit's new line @line is, or leaves it be. It is one that the
 * commit removed or, with @is_copy, any line of a file that the commit changed.
 */
bool moves_find(Moves *moves, const Edit *edit, uint32_t line, bool is_copy, SourceLine *from,
                GError **error);

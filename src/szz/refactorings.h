/* Recognises changes that leave behaviour alone, by comparing token streams. */
#pragma once

#include "szz/commit_edits.h"

typedef struct Refactorings Refactorings;

/* Borrows @edits, and like it belongs to one thread. */
Refactorings *refactorings_new(CommitEdits *edits);
void refactorings_free(Refactorings *refactorings);

/* These set @from to the old line behind @edit's new line @line, or leave it be. */

/* The line differs only in identifiers that the commit renamed. */
bool refactorings_find_rename(Refactorings *refactorings, Edit *edit, uint32_t line,
                              SourceLine *from, GError **error);

/* The line came with a function that was extracted or inlined, or else @is_moved_whole. */
bool refactorings_find_function(Refactorings *refactorings, Edit *edit, uint32_t line,
                                SourceLine *from, bool *is_moved_whole, GError **error);

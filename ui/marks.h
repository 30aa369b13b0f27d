/* What a row stands for when it is confirmed, ruled out or pinned, and the marks that rows show. */
#pragma once

#include "git/commit.h"
#include "ui/pane.h"

/* Names a commit as a pane's identify; the uncommitted changes cannot be marked. */
void markable_set_commit(Markable *out, const CommitInfo *info);

/* A function or a line of a log, which is the same in whichever pane it shows. */
Markable markable_of_place(const Place *place);

/* The name under which @row would be marked, which is the same in any ranking; or NULL. */
char *marks_name_of_row(const Pane *pane, size_t row);

bool marks_can_take(const Pane *pane, MarkKind kind);

/* A pin shows only on a row that has no other mark. */
MarkKind marks_of_row(const Pane *pane, size_t row);

/* "c", "x", "m" or "". */
const char *mark_symbol(MarkKind kind);

/* The text of the selected row, if that is a line of a file or a log; else NULL. */
char *marks_quote(const Pane *pane);

/* Gives the selected row the mark @kind or, if it has that, none. It is stored at once. */
bool marks_toggle(Pane *pane, MarkKind kind, GError **error);

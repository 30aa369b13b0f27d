/*
 * The user's notes, pins and marks on rows: making them, showing them and undoing them. They are
 * kept in the UiContext, and belong to the screen's thread.
 */
#pragma once

#include "git/commit.h"
#include "ui/core/pane.h"

/* Names a commit as a pane's identify; the uncommitted changes cannot be marked. */
void markable_set_commit(Markable *out, const CommitInfo *info);

/* A function or a line of a log, which is the same in whichever pane it shows. */
Markable markable_of_place(const Place *place);

/* The name under which @row would be marked, which is the same in any ranking; or NULL. */
char *marking_name_of_row(const Pane *pane, size_t row);

bool marking_can_take(const Pane *pane, MarkKind kind);

/* A pin shows only on a row that has no other mark. */
MarkKind marking_of_row(const Pane *pane, size_t row);

/* "c", "x", "m" or "". */
const char *marking_symbol(MarkKind kind);

/* The text of the selected row, if that is a line of a file or a log; else NULL. */
char *marking_quote(const Pane *pane);

/* Gives the selected row the mark @kind or, if it has that, none. It is stored at once. */
bool marking_toggle(Pane *pane, MarkKind kind, GError **error);

/* Reads the notes and the marks again, and starts looking for stale notes. */
void marking_load_notes(UiContext *ui);

/* The note is on disk by the time that the screen says so. */
bool marking_add_note(UiContext *ui, const Place *place, const char *quote, const char *text,
                      GError **error);

/* The latest note about @place, or NULL. */
const Note *marking_note_at(const UiContext *ui, const Place *place);

/* Takes back the latest change since the workbench opened. After a failure it can be tried again.
 */
bool marking_can_undo(const UiContext *ui);
bool marking_undo(UiContext *ui, GError **error);

void marking_clear(UiContext *ui);

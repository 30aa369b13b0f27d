/* Takes back the notes, pins and marks made since the workbench opened, the latest first. */
#pragma once

#include "ui/context.h"

/* Each records a change that has just been stored, and copies what it needs. */
void undo_add_note(UiContext *ui, const Note *note);

/* @made was set, or cleared if @is_cleared, where @before was; that may be NULL. */
void undo_add_mark(UiContext *ui, const Mark *made, bool is_cleared, const Mark *before);

bool undo_is_possible(const UiContext *ui);

/* Says what it undid. After a failure the change can still be undone. */
bool undo_last(UiContext *ui, GError **error);

void undo_forget(UiContext *ui);

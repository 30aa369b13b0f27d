/* Takes back the notes, pins and marks made since the workbench opened, the latest first. */
#pragma once

#include "ui/desk.h"

/* Each records a change that has just been stored, and copies what it needs. */
void undo_add_note(Desk *desk, const Note *note);

/* @made was set, or cleared if @is_cleared, where @before was; that may be NULL. */
void undo_add_ruling(Desk *desk, const Ruling *made, bool is_cleared, const Ruling *before);

bool undo_is_possible(const Desk *desk);

/* Says what it undid. After a failure the change can still be undone. */
bool undo_last(Desk *desk, GError **error);

void undo_forget(Desk *desk);

/* The prompts that actions open, where the text that is entered at each goes, and its history. */
#pragma once

#include "ui/core/workbench.h"

bool prompts_has(Action action);

/* It starts with @text or, if that is NULL, with what the pane drafts. */
void prompts_open(Workbench *workbench, Action action, const char *text);

/* Does what entering @text at @action's prompt does. A command goes to commands_run() instead. */
bool prompts_take(Workbench *workbench, Action action, const char *text, GError **error);

/*
 * The history is kept beside the sessions, in a file that only the user can read, and never in
 * one, so that no export has it. Failing to keep it is no error.
 */
void prompts_remember(UiContext *ui, Action action, const char *text);

/* Saves a note that is still being typed, when the workbench ends under it. */
void prompts_save_note(Workbench *workbench);

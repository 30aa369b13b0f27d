/*
 * What was entered at each kind of prompt. It is kept beside the sessions, in a file that only the
 * user can read, and never in one, so that no export has it. Failing to keep it is no error.
 */
#pragma once

#include "ui/context.h"

/* The lines for @action's prompt, as a Prompt takes them. They are lent until the next is added. */
const json_t *prompt_history(UiContext *ui, Action action);

void prompt_history_add(UiContext *ui, Action action, const char *text);

/* The prompts that actions open, and where the text that is entered at each goes. */
#pragma once

#include "ui/bench.h"

bool entry_is_needed(Action action);

/* It starts with @text or, if that is NULL, with what the pane drafts. */
void entry_open(Bench *bench, Action action, const char *text);

/* After an error the prompt stays open, so that nothing typed is lost. */
void entry_press(Bench *bench, const Key *key);

/* Does what entering @text at @action's prompt does. */
bool entry_take(Bench *bench, Action action, const char *text, GError **error);

/* Saves a note that is still being typed, when the workbench ends under it. */
void entry_rescue(Bench *bench);

/* Gives the workbench the user's keys, theme and editor. */
#pragma once

#include "ui/context.h"
#include "ui/terminal/theme.h"

/* It cannot fail: a mistake in a file is left on @ui as a message. */
void preferences_load(UiContext *ui, Theme *theme);

/* The editor's command as the settings file has it now, or NULL. */
char *preferences_editor(void);

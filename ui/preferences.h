/* Gives the workbench the user's keys, theme and editor. */
#pragma once

#include "ui/desk.h"
#include "ui/theme.h"

/* It cannot fail: a mistake in a file is left on @desk as a message. */
void preferences_load(Desk *desk, Theme *theme);

/* The editor's command as the settings file has it now, or NULL. */
char *preferences_editor(void);

/* Gives the workbench the user's keys and theme. */
#pragma once

#include "ui/desk.h"
#include "ui/theme.h"

/* It cannot fail: a mistake in a file is left on @desk as a message. */
void preferences_load(Desk *desk, Theme *theme);

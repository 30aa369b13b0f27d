/* Does actions for whoever asks: a key, the help pane or a typed command. */
#pragma once

#include "ui/core/workbench.h"

/* Whether @action would do something now. */
bool dispatch_allows(const Workbench *workbench, Action action);

/* Likewise, but says what is missing. @name is what the user typed. */
bool dispatch_check(const Workbench *workbench, Action action, const char *name, GError **error);

/* The action must be allowed. One that has a prompt takes @text as if typed there, unless NULL. */
bool dispatch_perform(Workbench *workbench, Action action, const char *text, GError **error);

/* Performs @action if it is allowed, and otherwise shows why not. */
void dispatch_try(Workbench *workbench, Action action, const char *name);

/*
 * The actions that run the recorded command in a private copy: trying a change, proving, and
 * running again. One runs at a time, behind the panes.
 */
#pragma once

#include "ui/core/workbench.h"

/* Fails, saying what is missing, if @action cannot be done on the focused pane. */
bool experiments_check(const Workbench *workbench, Action action, GError **error);

/* Starts it or, if the command may be a stranger's, shows that and asks first. */
void experiments_start(Workbench *workbench, Action action);

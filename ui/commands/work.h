/* The work that the user waits for: a typed command's, this pane's, or another pane's. */
#pragma once

#include "ui/core/workbench.h"

bool work_is_running(const Workbench *workbench);

/* For the status line, or NULL. Another tab's work counts only if its list is in sight. */
char *work_describe(const Workbench *workbench, bool sees_lists);

/* Stops what the status line tells of; or else the work that is out of sight. */
void work_stop(Workbench *workbench);

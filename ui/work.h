/* The work that the user waits for: a typed command's, this pane's, or another pane's. */
#pragma once

#include "ui/bench.h"

bool work_is_running(const Bench *bench);

/* For the status line, or NULL. Another tab's work counts only if its list is in sight. */
char *work_describe(const Bench *bench, bool sees_lists);

/* Stops what the status line tells of; or else the work that is out of sight. */
void work_stop(Bench *bench);

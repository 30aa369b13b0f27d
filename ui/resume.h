/* Fills the workbench from the session, and records where the user was for the next time. */
#pragma once

#include "app/command.h"
#include "ui/core/workbench.h"

/* Each tab gets its latest result. @request's answer comes before that, and is focused. */
bool resume_open(Workbench *workbench, const Request *request, GError **error);

/* Brings the panes up to date, and restores each saved view as its pane's rows arrive. */
void resume_settle(Workbench *workbench);

/* Saves the view a moment after a key, and says in how many milliseconds that is due. */
int resume_tick(Workbench *workbench);

void resume_save(Workbench *workbench);
void resume_free(Resumption *resumption);

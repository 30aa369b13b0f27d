/* What the panes that run a request share. */
#pragma once

#include "ui/panes/panes.h"

/* As a task's work: runs a Request, and gives its Answer. */
void *request_task_work(App *app, const void *request, Job *job, GError **error);

/* Whether the user stopped the pane's task. If so, it says how to go on. */
bool question_was_stopped(Pane *pane);

/* The pane that shows @answer, which it takes. */
Pane *answer_pane_new(UiContext *ui, const Request *request, Answer *answer);

/*
 * The work that the user waits for: a typed command's, this pane's, or another pane's. A typed
 * command's runs behind the panes, which stay as they are unless it succeeds; one runs at a time.
 */
#pragma once

#include "ui/core/workbench.h"

/* Takes @result, and borrows the @request that gave it, which was typed on @tab. */
typedef void (*CommandTaskFunc)(Workbench *workbench, unsigned tab, const Request *request,
                                void *result);

/* Takes @request, the input of @ops. If it fails before another key, the prompt gets @line back. */
bool command_task_start(Workbench *workbench, const char *line, const TaskOps *ops,
                        Request *request, CommandTaskFunc on_result, GError **error);

/* Hands over a result that has waited, as no row may change under an open prompt. */
void command_task_deliver(Workbench *workbench);

/* The latest request of @command that succeeded, or NULL. It is lent. */
const Request *command_task_recall(const UiContext *ui, const Command *command);

CommandTasks *command_tasks_new(void);
void command_tasks_free(CommandTasks *command_tasks);

bool work_is_running(const Workbench *workbench);

/* For the status line, or NULL. Another tab's work counts only if its list is in sight. */
char *work_describe(const Workbench *workbench, bool sees_lists);

/* Stops what the status line tells of; or else the work that is out of sight. */
void work_stop(Workbench *workbench);

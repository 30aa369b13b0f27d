/*
 * The work of a typed command. It runs behind the panes, which stay as they are unless it succeeds.
 * There is one at a time.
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

/* The one that is running, or NULL. */
Task *command_task_running(const UiContext *ui);

/* What that one is doing. */
char *command_task_progress(const UiContext *ui);

void command_tasks_free(CommandTasks *command_tasks);

#include "ui/commands/command_task.h"

#include "ui/commands/prompts.h"

struct CommandTasks {
    GHashTable *succeeded; /* the latest Request, by its Command */

    /* Of the latest task. */
    char *line;   /* what was typed */
    unsigned tab; /* and where */
    Request *request;
    const TaskOps *ops;
    CommandTaskFunc on_result;
    size_t keys; /* how many had been pressed */
    Task *task;
    void *result;
};

static CommandTasks *command_tasks_of(UiContext *ui)
{
    if (!ui->command_tasks) {
        ui->command_tasks = g_new0(CommandTasks, 1);
        ui->command_tasks->succeeded =
            g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)request_free);
    }
    return ui->command_tasks;
}

static void forget_latest(CommandTasks *command_tasks)
{
    g_clear_pointer(&command_tasks->task, task_abandon);
    if (command_tasks->result)
        command_tasks->ops->free_result(g_steal_pointer(&command_tasks->result));
    g_clear_pointer(&command_tasks->request, request_free);
    g_free(command_tasks->line);
}

void command_tasks_free(CommandTasks *command_tasks)
{
    forget_latest(command_tasks);
    g_hash_table_unref(command_tasks->succeeded);
    g_free(command_tasks);
}

void command_task_deliver(Workbench *workbench)
{
    CommandTasks *command_tasks = workbench->ui.command_tasks;
    if (!command_tasks || !command_tasks->result || workbench->prompt.label)
        return;

    Request *request = g_steal_pointer(&command_tasks->request);
    g_hash_table_insert(command_tasks->succeeded, (Command *)request->command, request);
    command_tasks->on_result(workbench, command_tasks->tab, request,
                             g_steal_pointer(&command_tasks->result));
}

static void on_done(void *owner, void *result, const GError *error, const GPtrArray *notices)
{
    Workbench *workbench = owner;
    UiContext *ui = &workbench->ui;
    CommandTasks *command_tasks = ui->command_tasks;
    command_tasks->task = NULL;
    command_tasks->result = result;
    for (unsigned i = 0; i < notices->len; i++)
        ui_notice(ui, "%s", (const char *)notices->pdata[i]);

    if (result) {
        command_task_deliver(workbench);
    } else if (error_is(error, ERROR_CANCELLED)) {
        ui_message(ui, "Stopped :%s", command_tasks->line);
    } else {
        ui_error(ui, error);
        if (workbench->keys == command_tasks->keys)
            prompts_open(workbench, ACTION_GO_TO, command_tasks->line);
    }
}

bool command_task_start(Workbench *workbench, const char *line, const TaskOps *ops,
                        Request *request, CommandTaskFunc on_result, GError **error)
{
    UiContext *ui = &workbench->ui;
    CommandTasks *command_tasks = command_tasks_of(ui);
    command_task_deliver(workbench);
    if (command_tasks->task) {
        request_free(request);
        return error_set(error, ERROR_BUSY,
                         ":%s is still running; wait, or leave the prompt and "
                         "stop it with %s",
                         command_tasks->line, ui_key(ui, ACTION_STOP));
    }

    forget_latest(command_tasks);
    *command_tasks = (CommandTasks){
        .succeeded = command_tasks->succeeded,
        .line = g_strdup(line),
        .tab = workbench->tab,
        .request = request,
        .ops = ops,
        .on_result = on_result,
        .keys = workbench->keys,
        .task = tasks_start(ui->tasks, ops, request_copy(request), on_done, workbench),
    };
    return true;
}

const Request *command_task_recall(const UiContext *ui, const Command *command)
{
    return ui->command_tasks ? g_hash_table_lookup(ui->command_tasks->succeeded, command) : NULL;
}

Task *command_task_running(const UiContext *ui)
{
    return ui->command_tasks ? ui->command_tasks->task : NULL;
}

char *command_task_progress(const UiContext *ui)
{
    char *progress = task_progress(ui->command_tasks->task);
    return progress ? progress : g_strdup_printf("Running :%s", ui->command_tasks->line);
}

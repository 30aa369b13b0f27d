#include "ui/commands/work.h"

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

static void forget_latest(CommandTasks *self)
{
    g_clear_pointer(&self->task, task_abandon);
    if (self->result)
        self->ops->free_result(g_steal_pointer(&self->result));
    g_clear_pointer(&self->request, request_free);
    g_free(self->line);
}

CommandTasks *command_tasks_new(void)
{
    CommandTasks empty = { g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)request_free) };
    return g_memdup2(&empty, sizeof empty);
}

void command_tasks_free(CommandTasks *self)
{
    forget_latest(self);
    g_hash_table_unref(self->succeeded);
    g_free(self);
}

void command_task_deliver(Workbench *workbench)
{
    CommandTasks *self = workbench->ui.command_tasks;
    if (!self->result || workbench->prompt.label)
        return;

    Request *request = g_steal_pointer(&self->request);
    g_hash_table_insert(self->succeeded, (Command *)request->command, request);
    self->on_result(workbench, self->tab, request, g_steal_pointer(&self->result));
}

static void on_done(void *owner, void *result, const GError *error, const GPtrArray *notices)
{
    Workbench *workbench = owner;
    UiContext *ui = &workbench->ui;
    CommandTasks *self = ui->command_tasks;
    self->task = NULL;
    self->result = result;
    for (unsigned i = 0; i < notices->len; i++)
        ui_notice(ui, "%s", (const char *)notices->pdata[i]);

    if (result) {
        command_task_deliver(workbench);
    } else if (error_is(error, ERROR_CANCELLED)) {
        ui_message(ui, "Stopped :%s", self->line);
    } else {
        ui_error(ui, error);
        if (workbench->keys == self->keys)
            prompts_open(workbench, ACTION_GO_TO, self->line);
    }
}

bool command_task_start(Workbench *workbench, const char *line, const TaskOps *ops,
                        Request *request, CommandTaskFunc on_result, GError **error)
{
    UiContext *ui = &workbench->ui;
    CommandTasks *self = ui->command_tasks;
    command_task_deliver(workbench);
    if (self->task) {
        request_free(request);
        return error_set(error, ERROR_BUSY,
                         ":%s is still running; wait, or leave the prompt and "
                         "stop it with %s",
                         self->line, ui_key(ui, ACTION_STOP));
    }

    forget_latest(self);
    *self = (CommandTasks){
        .succeeded = self->succeeded,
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
    return g_hash_table_lookup(ui->command_tasks->succeeded, command);
}

/* The topmost pane of @tab that has a task, or NULL. */
static Pane *working_on(const Workbench *workbench, unsigned tab)
{
    Pane *working = NULL;
    for (unsigned i = workbench->stacks[tab]->len; !working && i-- > 0;)
        working = pane_working(workbench->stacks[tab]->pdata[i]);
    return working;
}

/* The first tab that has work, starting at the present one; or TAB_COUNT. */
static unsigned busy_tab(const Workbench *workbench)
{
    for (unsigned i = 0; i < TAB_COUNT; i++)
        if (working_on(workbench, (workbench->tab + i) % TAB_COUNT))
            return (workbench->tab + i) % TAB_COUNT;
    return TAB_COUNT;
}

bool work_is_running(const Workbench *workbench)
{
    return workbench->ui.experiment || workbench->ui.command_tasks->task ||
           busy_tab(workbench) < TAB_COUNT;
}

static char *describe_stage(const Workbench *workbench, bool sees_lists)
{
    const CommandTasks *typed = workbench->ui.command_tasks;
    if (typed->task) {
        char *progress = task_progress(typed->task);
        return progress ? progress : g_strdup_printf("Running :%s", typed->line);
    }

    if (workbench->ui.experiment) {
        char *progress = task_progress(workbench->ui.experiment);
        return progress ? progress : g_strdup("Starting the tests");
    }

    const Pane *working = pane_working(workbench_focused(workbench));
    if (working)
        return task_progress(working->task);

    unsigned tab = busy_tab(workbench);
    g_autofree char *progress =
        sees_lists && tab < TAB_COUNT ? task_progress(working_on(workbench, tab)->task) : NULL;
    return progress ? g_strdup_printf("%s: %s", tab_spec(tab)->title, progress) : NULL;
}

char *work_describe(const Workbench *workbench, bool sees_lists)
{
    g_autofree char *stage = describe_stage(workbench, sees_lists);
    if (!stage)
        return NULL;

    /* At a prompt, the key would only be typed. */
    return workbench->prompt.label
               ? g_strdup_printf("%s.", stage)
               : g_strdup_printf("%s. %s stops.", stage, ui_key(&workbench->ui, ACTION_STOP));
}

static void stop_with_previews(Pane *pane)
{
    for (; pane; pane = pane->preview)
        if (pane->task)
            task_stop(pane->task);
}

void work_stop(Workbench *workbench)
{
    unsigned tab = busy_tab(workbench);
    if (workbench->ui.command_tasks->task) {
        task_stop(workbench->ui.command_tasks->task);
    } else if (workbench->ui.experiment) {
        task_stop(workbench->ui.experiment);
    } else if (tab < TAB_COUNT) {
        stop_with_previews(working_on(workbench, tab));
        if (!pane_working(workbench_focused(workbench)))
            ui_message(&workbench->ui, "Stopped the work in %s. %s there starts it again.",
                       tab_spec(tab)->title, ui_key(&workbench->ui, ACTION_RETRY));
    }
}

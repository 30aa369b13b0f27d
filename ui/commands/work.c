#include "ui/commands/work.h"

#include "ui/commands/command_task.h"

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
    return command_task_running(&workbench->ui) || busy_tab(workbench) < TAB_COUNT;
}

static char *describe_stage(const Workbench *workbench, bool sees_lists)
{
    if (command_task_running(&workbench->ui))
        return command_task_progress(&workbench->ui);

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
    if (command_task_running(&workbench->ui)) {
        task_stop(command_task_running(&workbench->ui));
    } else if (tab < TAB_COUNT) {
        stop_with_previews(working_on(workbench, tab));
        if (!pane_working(workbench_focused(workbench)))
            ui_message(&workbench->ui, "Stopped the work in %s. %s there starts it again.",
                       tab_spec(tab)->title, ui_key(&workbench->ui, ACTION_RETRY));
    }
}

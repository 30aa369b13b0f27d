#include "ui/work.h"

#include "ui/commands/command_task.h"

/* The topmost pane of @tab that has a task, or NULL. */
static Pane *working_on(const Bench *bench, unsigned tab)
{
    Pane *working = NULL;
    for (unsigned i = bench->stacks[tab]->len; !working && i-- > 0;)
        working = pane_working(bench->stacks[tab]->pdata[i]);
    return working;
}

/* The first tab that has work, starting at the present one; or TAB_COUNT. */
static unsigned busy_tab(const Bench *bench)
{
    for (unsigned i = 0; i < TAB_COUNT; i++)
        if (working_on(bench, (bench->tab + i) % TAB_COUNT))
            return (bench->tab + i) % TAB_COUNT;
    return TAB_COUNT;
}

bool work_is_running(const Bench *bench)
{
    return command_task_running(&bench->ui) || busy_tab(bench) < TAB_COUNT;
}

static char *describe_stage(const Bench *bench, bool sees_lists)
{
    if (command_task_running(&bench->ui))
        return command_task_progress(&bench->ui);

    const Pane *working = pane_working(bench_pane(bench));
    if (working)
        return task_progress(working->task);

    unsigned tab = busy_tab(bench);
    g_autofree char *progress =
        sees_lists && tab < TAB_COUNT ? task_progress(working_on(bench, tab)->task) : NULL;
    return progress ? g_strdup_printf("%s: %s", tab_spec(tab)->title, progress) : NULL;
}

char *work_describe(const Bench *bench, bool sees_lists)
{
    g_autofree char *stage = describe_stage(bench, sees_lists);
    if (!stage)
        return NULL;

    /* At a prompt, the key would only be typed. */
    return bench->prompt.label
               ? g_strdup_printf("%s.", stage)
               : g_strdup_printf("%s. %s stops.", stage, ui_key(&bench->ui, ACTION_STOP));
}

static void stop_with_previews(Pane *pane)
{
    for (; pane; pane = pane->preview)
        if (pane->task)
            task_stop(pane->task);
}

void work_stop(Bench *bench)
{
    unsigned tab = busy_tab(bench);
    if (command_task_running(&bench->ui)) {
        task_stop(command_task_running(&bench->ui));
    } else if (tab < TAB_COUNT) {
        stop_with_previews(working_on(bench, tab));
        if (!pane_working(bench_pane(bench)))
            ui_say(&bench->ui, "Stopped the work in %s. %s there starts it again.",
                   tab_spec(tab)->title, ui_key(&bench->ui, ACTION_RETRY));
    }
}

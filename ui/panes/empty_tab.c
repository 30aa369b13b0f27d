#include "ui/panes/empty_tab.h"

#include "app/evidence.h"
#include "ui/panes/panes.h"

typedef struct {
    Pane pane;
    const TabSpec *tab;
} EmptyTab;

static bool offers(const Pane *pane, Action action)
{
    return action == ACTION_RETRY && app_keeps_session(pane->ui->app);
}

/* The user may have recorded a run meanwhile, after ^Z or in another terminal. */
static Outcome act(Pane *pane, Action action G_GNUC_UNUSED)
{
    const Command *command = command_find(((EmptyTab *)pane)->tab->command);
    g_autoptr(GError) error = NULL;
    json_t *saved = NULL;
    Request *request = evidence_recall(pane->ui->app, command, &saved, &error);
    if (request)
        pane->successor = question_pane_recall(pane->ui, request, saved, 0);
    else if (error)
        ui_error(pane->ui, error);
    else
        ui_transient(pane->ui, "The session still has nothing for this pane.");
    return OUTCOME_STAY;
}

static const PaneOps ops = { .count = pane_no_rows, .offers = offers, .act = act };

/* It is no use to ask for a run that the user has made. */
static void explain_emptiness(Pane *pane, const TabSpec *tab)
{
    const UiContext *ui = pane->ui;
    const Run *run = ui->recording;
    if (!run || tab == tab_spec(tab_of("trace")))
        pane_label(&pane->remark, "%s", tab->if_empty);
    else if (run->outcome != RUN_RED)
        pane_label(&pane->remark,
                   "Run %" G_GINT64_FORMAT
                   " %s, so there is nothing to rank. %s runs the tests again.",
                   run->id, run->outcome == RUN_GREEN ? "passed" : "was interrupted",
                   ui_key(ui, ACTION_RERUN));
    else
        pane_label(&pane->remark,
                   "Run %" G_GINT64_FORMAT
                   " failed, but left no %s to rank. %s can still prove which lines broke it.",
                   run->id, tab == tab_spec(tab_of("log")) ? "log" : "call stacks",
                   ui_key(ui, ACTION_PROVE));
}

Pane *empty_tab_new(UiContext *ui, const TabSpec *tab)
{
    EmptyTab *self = pane_new(sizeof *self, &ops, ui);
    self->tab = tab;
    pane_label(&self->pane.title, "%s", tab->title);
    explain_emptiness(&self->pane, tab);
    return &self->pane;
}

bool pane_is_empty_tab(const Pane *pane)
{
    return pane->ops == &ops;
}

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

Pane *empty_tab_new(UiContext *ui, const TabSpec *tab)
{
    EmptyTab *self = pane_new(sizeof *self, &ops, ui);
    self->tab = tab;
    pane_label(&self->pane.title, "%s", tab->title);
    pane_label(&self->pane.remark, "%s", tab->if_empty);
    return &self->pane;
}

bool pane_is_empty_tab(const Pane *pane)
{
    return pane->ops == &ops;
}

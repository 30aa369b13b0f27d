/* The keys that work in the pane from which help was opened. */
#include "ui/panes/panes.h"

#define KEYS_WIDTH 16

typedef struct {
    Pane pane;
    Action actions[ACTION_COUNT];
    size_t count;
} HelpPane;

static size_t count(const Pane *pane)
{
    return ((const HelpPane *)pane)->count;
}

static void format(const Pane *pane, size_t row, Row *out)
{
    const ActionSpec *spec = action_spec(((const HelpPane *)pane)->actions[row]);
    row_add_field(out, ROLE_KEY, spec->keys, KEYS_WIDTH);
    row_begin_body(out);
    row_add(out, ROLE_TEXT, slice_of(spec->help));
}

static bool offers(const Pane *pane G_GNUC_UNUSED, Action action)
{
    return action == ACTION_HELP;
}

static Outcome act(Pane *pane G_GNUC_UNUSED, Action action G_GNUC_UNUSED)
{
    return OUTCOME_CLOSE;
}

static const PaneOps ops = { .count = count, .format = format, .offers = offers, .act = act };

Pane *help_pane_new(Desk *desk, const bool is_allowed[ACTION_COUNT])
{
    HelpPane *self = pane_new(sizeof *self, &ops, desk);
    for (Action action = 0; action < ACTION_COUNT; action++)
        if (is_allowed[action])
            self->actions[self->count++] = action;
    pane_label(&self->pane.title, "Keys");
    pane_label(&self->pane.detail,
               "> selected or cut  = tie  + new line  ! crash  * note  L in log");
    return &self->pane;
}

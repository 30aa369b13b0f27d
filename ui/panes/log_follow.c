/* What a log's text does between keys: it reads on, filters, and follows its file. */
#include "ui/panes/log_text.h"

#define WATCH_MS 250

static void forget_ranking(LogText *self)
{
    self->log = NULL;
    self->is_folded = false;
    g_clear_pointer(&self->early, early_errors_free);
    log_rows_show_all(&self->rows);
    pane_drop_preview(&self->pane);
    pane_jump(&self->pane, 0);
}

/* As tail -F does. Returns whether there is a new file to read. */
static bool follow_name(LogText *self)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Input) input = input_open(self->input->path, NULL, &error);
    if (!input) {
        ui_complain(self->pane.ui, error);
        self->follows = false;
        return false;
    }

    pane_label(&input->name, "%s", self->input->name);
    ui_mention(self->pane.ui, "%s was rotated or made again, so this is the new file.",
               input->name);
    forget_ranking(self);
    log_text_open(self, input);
    return true;
}

/* Returns whether there is more to read at once. */
static bool catch_up(LogText *self)
{
    Growth growth = line_index_grow(self->index);
    if (growth == GROWTH_SHRANK) {
        ui_mention(self->pane.ui, "%s has shrunk, so this is its text from the start.",
                   self->input->name);
        forget_ranking(self);
    }
    if (growth == GROWTH_NONE && self->follows && line_index_has_moved(self->index))
        return follow_name(self);
    return growth == GROWTH_MORE || growth == GROWTH_SHRANK;
}

/* Counts that rise at every turn would keep a slow link busy. */
static void label_in_time(LogText *self, bool is_busy)
{
    gint64 now = g_get_monotonic_time();
    if (is_busy && now < self->next_label)
        return;
    self->next_label = is_busy ? now + WATCH_MS * G_TIME_SPAN_MILLISECOND : 0;
    log_text_label(self);
}

int log_text_tick(Pane *pane)
{
    LogText *self = (LogText *)pane;
    if (pane->task)
        log_pager_look(self);
    if (!self->index)
        return pane->task ? WATCH_MS / 10 : TICK_NEVER;

    /* Following lets go of the cursor when the user moves it off the last line. */
    bool is_at_end = pane->cursor + 1 >= pane_count(pane);
    if (self->follows || self->is_catching_up || pane->task)
        self->is_catching_up = catch_up(self);
    bool is_busy = log_text_match_more(self) || self->is_catching_up;

    g_autoptr(GError) error = NULL;
    if (self->rows.filter && !pattern_check(self->rows.filter, &error)) {
        ui_complain(pane->ui, error);
        log_text_refold(self);
    }
    if (self->follows && is_at_end && pane_count(pane))
        pane->cursor = pane_count(pane) - 1;
    label_in_time(self, is_busy);
    log_evidence_fit(self);

    if (is_busy)
        return 0;

    /* A task wakes the screen as often as that by itself. */
    return self->follows && !pane->task ? WATCH_MS : TICK_NEVER;
}

/* Shows a command that came with a copied session, and asks whether it may run. */
#include "ui/panes/panes.h"

/* The command is cut into rows, so that all of it can be scrolled to in any window. */
#define ROW_CHARACTERS 72

typedef struct {
    Pane pane;
    GPtrArray *lines;
    size_t command_rows; /* how many of them, from the second on, are the command */
    Run *run;
    Action action;
} ConsentPane;

static size_t count(const Pane *pane)
{
    return ((const ConsentPane *)pane)->lines->len;
}

static void format(const Pane *pane, size_t row, Row *out)
{
    const ConsentPane *self = (const ConsentPane *)pane;
    bool is_command = row > 0 && row <= self->command_rows;
    row_add(out, ROLE_TEXT, slice_of(is_command ? "    " : ""));
    row_begin_body(out);
    row_add(out, is_command ? ROLE_TITLE : ROLE_TEXT, slice_of(self->lines->pdata[row]));
}

static bool is_all_read(const Pane *pane)
{
    return pane->page && pane->wraps && filter_count(pane) == count(pane) &&
           pane->top + (size_t)pane->page >= count(pane);
}

static bool offers(const Pane *pane G_GNUC_UNUSED, Action action)
{
    return action == ACTION_OPEN;
}

static const char *hint(const Pane *pane G_GNUC_UNUSED, Action action)
{
    return action == ACTION_OPEN ? "run it" : NULL;
}

/* A key that was typed ahead, or before the command's end came in sight, agrees to nothing. */
static Outcome act(Pane *pane, Action action G_GNUC_UNUSED)
{
    const ConsentPane *self = (const ConsentPane *)pane;
    if (!is_all_read(pane)) {
        ui_transient(pane->ui, "Read the command to its end first.");
        return OUTCOME_STAY;
    }
    pane->ui->agreed_run = self->run->id;
    pane->ui->pending = self->action;
    pane->ui->has_pending = true;
    return OUTCOME_CLOSE;
}

static void clear(Pane *pane)
{
    g_ptr_array_unref(((ConsentPane *)pane)->lines);
    run_free(((ConsentPane *)pane)->run);
}

static const PaneOps ops = {
    .count = count, .format = format, .offers = offers, .hint = hint, .act = act, .clear = clear
};

static void add_command(GPtrArray *lines, const char *command)
{
    g_autofree char *valid = g_utf8_make_valid(command, -1);
    for (const char *at = valid; *at;) {
        const char *start = at;
        for (int i = 0; *at && i < ROW_CHARACTERS; i++)
            at = g_utf8_next_char(at);
        g_ptr_array_add(lines, g_strndup(start, (size_t)(at - start)));
    }
}

Pane *consent_pane_new(UiContext *ui, Run *run, Action action)
{
    ConsentPane *self = pane_new(sizeof *self, &ops, ui);
    GPtrArray *lines = self->lines = g_ptr_array_new_with_free_func(g_free);
    self->run = run_ref(run);
    self->action = action;
    self->pane.wraps = true;
    pane_label(&self->pane.title, "Run this command?");

    g_ptr_array_add(lines,
                    g_strdup_printf("Run %" G_GINT64_FORMAT " came with a copied session, so "
                                    "someone else may have written its command:",
                                    run->id));
    add_command(lines, run->command);
    self->command_rows = lines->len - 1;
    if (run->folder)
        g_ptr_array_add(lines, g_strdup_printf("Its folder is %s.", run->folder));
    g_ptr_array_add(lines, g_strdup_printf("It would run as you, with your files and your network. "
                                           "%s runs it, and %s does not.",
                                           ui_key(ui, ACTION_OPEN), ui_key(ui, ACTION_CLOSE)));
    return &self->pane;
}

bool pane_is_consent(const Pane *pane)
{
    return pane->ops == &ops;
}

#include "ui/pane.h"

#include "ui/filter.h"

void *pane_new(size_t size, const PaneOps *ops, UiContext *ui)
{
    Pane *pane = g_malloc0(size);
    pane->ops = ops;
    pane->ui = ui;
    pane->closed = g_ptr_array_new_with_free_func((GDestroyNotify)pane_free);
    return pane;
}

void pane_free(Pane *pane)
{
    g_clear_pointer(&pane->task, task_abandon);
    g_ptr_array_unref(pane->closed);
    g_clear_pointer(&pane->preview, pane_free);
    g_clear_pointer(&pane->retired, pane_free);
    g_clear_pointer(&pane->successor, pane_free);
    g_clear_pointer(&pane->opens, pane_free);
    if (pane->filter)
        pane_free((Pane *)pane->filter);
    if (pane->ops->clear)
        pane->ops->clear(pane);
    g_clear_error(&pane->error);
    g_free(pane->title);
    g_free(pane->detail);
    g_free(pane->remark);
    g_free(pane->notices);
    g_free(pane);
}

void pane_label(char **field, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = g_strdup_vprintf(format, args);
    va_end(args);
    g_free(*field);
    *field = text;
}

static void on_task_done(void *owner, void *result, const GError *error, const GPtrArray *notices)
{
    Pane *pane = owner;
    pane->task = NULL;
    for (unsigned i = 0; i < notices->len; i++)
        pane_label(&pane->notices, "%s%s%s", i ? pane->notices : "", i ? "; " : "",
                   (const char *)notices->pdata[i]);

    if (result) {
        pane->on_loaded(pane, result);
        pane_drop_preview(pane);
        return;
    }
    pane->error = g_error_copy(error);
    if (pane->ops->failed)
        pane->ops->failed(pane);
    else if (pane_count(pane))
        ui_complain(pane->ui, error);
}

void pane_load(Pane *pane, const TaskOps *ops, void *input, PaneLoadedFunc on_loaded)
{
    g_clear_pointer(&pane->task, task_abandon);
    g_clear_error(&pane->error);
    g_ptr_array_set_size(pane->closed, 0);
    pane->on_loaded = on_loaded;
    pane->task = tasks_start(pane->ui->tasks, ops, input, on_task_done, pane);
}

size_t pane_count(const Pane *pane)
{
    return pane->ops->count(pane);
}

Row *pane_row(const Pane *pane, size_t row)
{
    Row *out = row_new(pane->ui->charset);
    pane->ops->format(pane, row, out);
    return out;
}

Place pane_place(const Pane *pane, size_t row)
{
    Place place = { 0 };
    if (pane->ops->locate && row < pane_count(pane) && !filter_hides_all(pane))
        pane->ops->locate(pane, row, &place);
    return place;
}

char *pane_explanation(const Pane *pane)
{
    GString *text = g_string_new(NULL);
    if (pane->ops->explain && filter_shows(pane, pane->cursor))
        pane->ops->explain(pane, pane->cursor, text);
    return g_string_free(text, text->len == 0);
}

bool pane_enter(Pane *pane, Action action, const char *text, GError **error)
{
    Pane *filter = filter_offering(pane, action);
    if (filter)
        pane = filter;

    /* A list may leave it to the text that it opens. */
    if (!pane->ops->enter && pane_offering(pane, action) == pane &&
        pane->ops->act(pane, action) == OUTCOME_AGAIN && pane->opens) {
        pane->opens->is_open = true;
        return pane_enter(pane->opens, action, text, error);
    }
    return !pane->ops->enter || pane->ops->enter(pane, action, text, error);
}

void pane_jump(Pane *pane, size_t row)
{
    pane->cursor = MIN(row, MAX(pane_count(pane), 1) - 1);
    pane->wants_centre = true;
}

static void close_preview(Pane *pane)
{
    if (pane->is_lending && !pane->retired)
        pane->retired = g_steal_pointer(&pane->preview);
    g_clear_pointer(&pane->preview, pane_free);
    pane->previewed = 0;
}

void pane_drop_preview(Pane *pane)
{
    close_preview(pane);
    g_ptr_array_set_size(pane->closed, 0);
    filter_forget(pane);
}

void pane_rest(Pane *pane)
{
    pane->is_cut_short = pane->task != NULL;
    g_clear_pointer(&pane->task, task_abandon);
    if (pane_working(pane))
        close_preview(pane);
}

Pane *pane_replace(Pane *pane, Pane *successor)
{
    successor->is_open = pane->is_open;
    successor->id = pane->id;
    successor->was_preview = pane->was_preview;
    successor->is_fleeting = pane->is_fleeting;
    successor->awaited_view = pane->awaited_view;
    successor->awaits_view = pane->awaits_view;
    if (*filter_source(pane))
        filter_set(successor, filter_source(pane), filter_is_lifted(pane), NULL);
    if (!successor->notices)
        successor->notices = g_steal_pointer(&pane->notices);
    pane_free(pane);
    return successor;
}

Pane *pane_update(Pane *pane)
{
    if (pane->successor)
        pane = pane_replace(pane, g_steal_pointer(&pane->successor));
    if (pane->awaits_view)
        view_restore(pane, &pane->awaited_view);
    filter_settle(pane);
    return pane;
}

static void update_preview(Pane *pane)
{
    if (filter_hides_all(pane)) {
        close_preview(pane);
    } else if (pane->ops->preview && pane->previewed != pane->cursor + 1) {
        Pane *preview = pane->ops->preview(pane, pane->cursor);
        if (preview != pane->preview)
            close_preview(pane);
        pane->preview = preview;
        pane->previewed = pane->cursor + 1;
    }
}

Pane *pane_settle(Pane *pane)
{
    pane->is_lending = false;
    g_clear_pointer(&pane->retired, pane_free);
    pane = pane_update(pane);
    if (pane->notices && (pane->is_open || !pane->ui->message))
        ui_mention(pane->ui, "%s", pane->notices);
    g_clear_pointer(&pane->notices, g_free);

    update_preview(pane);
    if (pane->preview)
        pane->preview = pane_settle(pane->preview);
    return pane;
}

int tick_sooner(int one, int other)
{
    return one == TICK_NEVER || (other != TICK_NEVER && other < one) ? other : one;
}

int pane_tick(Pane *pane)
{
    int soonest = TICK_NEVER;
    for (; pane; pane = pane->preview)
        if (pane->ops->tick)
            soonest = tick_sooner(soonest, pane->ops->tick(pane));
    return soonest;
}

Pane *pane_take_preview(Pane *pane)
{
    Pane *preview = g_steal_pointer(&pane->preview);
    pane->previewed = 0;
    preview->wants_centre = true;
    preview->was_preview = true;
    return preview;
}

Pane *pane_offering(Pane *pane, Action action)
{
    /* With no row in sight, nothing may act on the one that the cursor is left at. */
    Pane *filter = pane ? filter_offering(pane, action) : NULL;
    if (filter || (pane && filter_hides_all(pane)))
        return filter;

    while (pane && !(pane->ops->offers && pane->ops->offers(pane, action)))
        pane = pane->preview;
    return pane;
}

Pane *pane_working(Pane *pane)
{
    while (pane && !pane->task)
        pane = pane->preview;
    return pane;
}

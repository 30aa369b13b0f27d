#include "ui/footer.h"

#define MOST_MESSAGE_LINES 3

static void format_status(const Bench *bench, Row *row)
{
    const Desk *desk = &bench->desk;
    Pane *pane = bench_pane(bench), *working = pane_working(pane);
    Place place = pane_place(pane, pane->cursor);
    const Note *note = desk_note_at(desk, &place);
    g_autofree char *progress = working ? task_progress(working->task) : NULL;
    g_autofree char *explanation = pane_explanation(pane);

    if (desk->message)
        row_add(row, desk->is_error ? ROLE_ERROR : ROLE_TEXT, slice_of(desk->message));
    else if (bench->search.left)
        row_printf(row, ROLE_TEXT, "Searching, %zu rows left. Any key stops.", bench->search.left);
    else if (progress)
        row_printf(row, ROLE_TEXT, "%s. z stops.", progress);
    else if (note)
        row_printf(row, ROLE_NOTE, "Note: %s", note->text);
    else if (explanation)
        row_add(row, ROLE_TEXT, (Slice){ explanation, strcspn(explanation, "\n") });
}

static void add_hint(const Bench *bench, Action action, Row *row)
{
    const ActionSpec *spec = action_spec(action);
    if (!spec->hint || !bench_allows(bench, action))
        return;

    Slice keys = slice_of(spec->keys);
    Pane *offering = pane_offering(bench_pane(bench), action);
    const Pane *pane = offering ? offering : bench_pane(bench);
    const char *word = pane->ops->hint ? pane->ops->hint(pane, action) : NULL;
    bool quits = action == ACTION_BACK && bench->stacks[bench->tab]->len == 1;
    row_add(row, ROLE_KEY, slice_cut(&keys, ' '));
    row_printf(row, ROLE_MUTED, " %s  ", quits ? "quit" : word ? word : spec->hint);
}

/* Help and the way out always show; the others as far as there is room. */
static void format_hints(const Bench *bench, int width, Row *row)
{
    g_autoptr(Row) last = row_new(row->charset);
    for (Action action = ACTION_HELP; action < ACTION_COUNT; action++)
        add_hint(bench, action, last);
    size_t last_width = slice_trim(slice_of_string(last->text)).len;

    for (Action action = 0; action < ACTION_HELP; action++) {
        g_autoptr(Row) hint = row_new(row->charset);
        add_hint(bench, action, hint);
        if (row_width(row) + row_width(hint) + last_width > (size_t)width)
            break;
        row_add_part(row, hint, 0, hint->text->len);
    }
    row_add_part(row, last, 0, last_width);
}

int footer_draw(const Bench *bench, const Viewport *whole)
{
    g_autoptr(Row) status = row_new(bench->desk.charset);
    g_autoptr(Row) bottom = row_new(bench->desk.charset);
    format_status(bench, status);
    if (bench->prompt.label)
        screen_place_cursor(bench->screen, whole->height - 1,
                            prompt_format(&bench->prompt, whole->width, bottom));
    else
        format_hints(bench, whole->width, bottom);

    viewport_draw_lines(whole, whole->height - 1, 1, bottom);
    return 1 + viewport_draw_lines(whole, whole->height - 2,
                                   bench->desk.message ? MOST_MESSAGE_LINES : 1, status);
}

#include "ui/footer.h"

#include "ui/hints.h"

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
        row_add(row, desk->message_kind == MESSAGE_ERROR ? ROLE_ERROR : ROLE_TEXT,
                slice_of(desk->message));
    else if (bench->search.left)
        row_printf(row, ROLE_TEXT, "Searching, %zu rows left. Any key stops.", bench->search.left);
    else if (progress)
        row_printf(row, ROLE_TEXT, "%s. %s stops.", progress, desk_key(desk, ACTION_STOP));
    else if (note)
        row_printf(row, ROLE_NOTE, "Note: %s", note->text);
    else if (explanation)
        row_add(row, ROLE_TEXT, (Slice){ explanation, strcspn(explanation, "\n") });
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
        hints_format(bench, (size_t)whole->width - 1, bottom); /* the last cell would scroll */

    viewport_draw_lines(whole, whole->height - 1, 1, bottom);
    return 1 + viewport_draw_lines(whole, whole->height - 2,
                                   bench->desk.message ? MOST_MESSAGE_LINES : 1, status);
}

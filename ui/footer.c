#include "ui/footer.h"

#include "ui/hints.h"
#include "ui/layout.h"
#include "ui/work.h"

#define MOST_MESSAGE_LINES 3

/* Adds nothing while there is no work to tell of. */
static void format_work(const Bench *bench, const Viewport *whole, Row *row)
{
    Shape shape = layout_shape((Size){ whole->width, whole->height }, bench->is_maximised);
    g_autofree char *work = work_describe(bench, shape == SHAPE_COLUMNS);
    if (bench->search.left)
        row_printf(row, ROLE_TEXT, "Searching, %zu rows left. Any key stops.", bench->search.left);
    else if (work)
        row_add(row, ROLE_TEXT, slice_of(work));
}

static void format_selected(const Pane *pane, Row *row)
{
    Place place = pane_place(pane, pane->cursor);
    const Note *note = ui_note_at(pane->ui, &place);
    g_autofree char *explanation = pane_explanation(pane);
    if (note)
        row_printf(row, ROLE_NOTE, "Note: %s", note->text);
    else if (explanation)
        row_add(row, ROLE_TEXT, (Slice){ explanation, strcspn(explanation, "\n") });
}

/* A message takes the status line, but stands above the progress of any work. */
static int draw_status(const Bench *bench, const Viewport *whole, int last_y)
{
    const UiContext *ui = &bench->ui;
    g_autoptr(Row) status = row_new(ui->charset);
    format_work(bench, whole, status);
    if (!status->text->len && !ui->message)
        format_selected(bench_pane(bench), status);

    int lines =
        status->text->len || !ui->message ? viewport_draw_lines(whole, last_y, 1, status) : 0;
    if (!ui->message)
        return lines;

    g_autoptr(Row) message = row_new(ui->charset);
    row_add(message, ui->message_kind == MESSAGE_ERROR ? ROLE_ERROR : ROLE_TEXT,
            slice_of(ui->message));
    return lines + viewport_draw_lines(whole, last_y - lines, MOST_MESSAGE_LINES, message);
}

int footer_draw(const Bench *bench, const Viewport *whole)
{
    g_autoptr(Row) bottom = row_new(bench->ui.charset);
    if (bench->prompt.label)
        screen_place_cursor(bench->screen, whole->height - 1,
                            prompt_format(&bench->prompt, whole->width, bottom));
    else
        hints_format(bench, (size_t)whole->width - 1, bottom); /* the last cell would scroll */

    viewport_draw_lines(whole, whole->height - 1, 1, bottom);
    return 1 + draw_status(bench, whole, whole->height - 2);
}

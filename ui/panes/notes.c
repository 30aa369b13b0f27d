/* The session's notes, each with the code or the quoted line that it is about. */
#include "base/date.h"
#include "ui/panes/panes.h"

static size_t count(const Pane *pane)
{
    return pane->desk->notes ? pane->desk->notes->all->len : 0;
}

static void format(const Pane *pane, size_t row, Row *out)
{
    const Note *note = notes_at(pane->desk->notes, row);
    g_autofree char *about = anchor_describe(&note->anchor);
    row_printf(out, ROLE_NUMBER, "%2" G_GINT64_FORMAT "  ", note->id);
    row_printf(out, ROLE_DATE, "%s  ", date_day(note->created).text);
    row_begin_body(out);
    row_add(out, ROLE_TEXT, slice_of(note->text));
    row_printf(out, ROLE_MUTED, "  %s", about);
}

static void locate(const Pane *pane, size_t row, Place *out)
{
    *out = anchor_place(&notes_at(pane->desk->notes, row)->anchor);
}

static Pane *preview(Pane *pane, size_t row)
{
    Place place = pane_place(pane, row);
    if (place.path)
        return source_pane_new(pane->desk, &place);
    if (!place.log)
        return NULL;

    const Anchor *anchor = &notes_at(pane->desk->notes, row)->anchor;
    g_autofree char *about = anchor_describe(anchor);
    return text_pane_new(pane->desk, about, anchor->quote ? anchor->quote : "", true);
}

static void topic(const Pane *pane, size_t row, GString *out)
{
    const Note *note = notes_at(pane->desk->notes, row);
    g_string_append_printf(out, "%s\n%s\n%s", note->text,
                           note->anchor.function ? note->anchor.function : "",
                           note->anchor.quote ? note->anchor.quote : "");
}

static const PaneOps ops = {
    .count = count, .format = format, .locate = locate, .preview = preview, .topic = topic
};

Pane *notes_pane_new(Desk *desk)
{
    desk_load_notes(desk);
    Pane *pane = pane_new(sizeof *pane, &ops, desk);
    pane->wraps = true;
    pane_label(&pane->title, "Notes");
    pane_label(&pane->remark, "No notes yet. a adds one about the selected row.");
    return pane;
}

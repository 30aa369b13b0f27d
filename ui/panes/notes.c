/* The session's notes and then its pins, each with the code or the quoted line that it is about. */
#include "base/date.h"
#include "ui/panes/panes.h"

static size_t count_notes(const UiContext *ui)
{
    return ui->notes ? ui->notes->all->len : 0;
}

static size_t count(const Pane *pane)
{
    const UiContext *ui = pane->ui;
    return count_notes(ui) + (ui->marks ? ui->marks->pins->len : 0);
}

/* NULL in a note's row. */
static const Mark *pin_at(const Pane *pane, size_t row)
{
    size_t notes = count_notes(pane->ui);
    return row < notes ? NULL : marks_pin(pane->ui->marks, row - notes);
}

/* A pin reads as a note without a number. */
static Note note_at(const Pane *pane, size_t row)
{
    const Mark *pin = pin_at(pane, row);
    return pin ? (Note){ 0, pin->created, pin->label, pin->anchor }
               : *notes_at(pane->ui->notes, row);
}

static void format(const Pane *pane, size_t row, Row *out)
{
    Note note = note_at(pane, row);
    g_autofree char *about = anchor_describe(&note.anchor);
    if (note.id)
        row_printf(out, ROLE_NUMBER, "%2" G_GINT64_FORMAT "  ", note.id);
    else
        row_add(out, ROLE_NOTE, slice_of("pin "));
    row_printf(out, ROLE_DATE, "%s  ", date_day(note.created).text);
    row_begin_body(out);
    row_add(out, ROLE_TEXT, slice_of(note.text));
    if (note.id)
        row_printf(out, note.anchor.stale ? ROLE_ERROR : ROLE_MUTED, "  %s", about);
}

static void locate(const Pane *pane, size_t row, Place *out)
{
    Note note = note_at(pane, row);
    *out = anchor_place(&note.anchor);
}

static void identify(const Pane *pane, size_t row, Markable *out)
{
    const Mark *pin = pin_at(pane, row);
    Place place = pane_place(pane, row);
    *out = pin ? (Markable){ pin->subject, g_strdup(pin->name), g_strdup(pin->label) }
               : markable_of_place(&place);
}

static Pane *preview(Pane *pane, size_t row)
{
    if (row >= count(pane))
        return NULL;

    Anchor anchor = note_at(pane, row).anchor;
    Place place = anchor_place(&anchor);
    if (place.log || anchor.stale) {
        g_autofree char *about = anchor_describe(&anchor);
        return text_pane_new(pane->ui, about, anchor.quote ? anchor.quote : "", true);
    }
    if (place.path)
        return source_pane_new(pane->ui, &place);
    return anchor.commit ? diff_pane_new(pane->ui, &place) : NULL;
}

static void topic(const Pane *pane, size_t row, GString *out)
{
    Note note = note_at(pane, row);
    g_string_append_printf(out, "%s\n%s\n%s", note.text,
                           note.anchor.function ? note.anchor.function : "",
                           note.anchor.quote ? note.anchor.quote : "");
}

static const PaneOps ops = { .count = count,
                             .format = format,
                             .locate = locate,
                             .identify = identify,
                             .preview = preview,
                             .topic = topic };

Pane *notes_pane_new(UiContext *ui)
{
    marking_load_notes(ui);
    Pane *pane = pane_new(sizeof *pane, &ops, ui);
    pane->wraps = true;
    pane_label(&pane->title, "Notes");
    pane_label(&pane->remark, "No notes yet. %s adds one about the selected row, and %s pins it.",
               ui_key(ui, ACTION_NOTE), ui_key(ui, ACTION_PIN));
    return pane;
}

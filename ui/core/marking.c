#include "ui/core/marking.h"

#include "base/date.h"
#include "investigation/stale.h"

typedef struct {
    int64_t note; /* to remove; or else 0, and: */
    Mark mark;    /* to put back if it was there, and otherwise to clear */
    bool was_there;
    char *summary;
    GStringChunk *strings;
} UndoStep;

/* Both lists are in the order of their ids. */
static void copy_staleness(UiContext *ui)
{
    unsigned from = 0, count = ui->checked ? ui->checked->all->len : 0;
    for (unsigned i = 0; ui->notes && i < ui->notes->all->len; i++) {
        Note *note = &g_array_index(ui->notes->all, Note, i);
        while (from < count && notes_at(ui->checked, from)->id < note->id)
            from++;
        if (from < count && notes_at(ui->checked, from)->id == note->id)
            note->anchor.stale = notes_at(ui->checked, from)->anchor.stale;
    }
}

static void read_notes(UiContext *ui)
{
    g_autoptr(GError) error = NULL;
    Session *session = app_session(ui->app, SESSION_EXISTING, &error);
    g_clear_pointer(&ui->notes, notes_free);
    ui->notes = session ? session_load_notes(session, &error) : NULL;
    g_clear_pointer(&ui->marks, marks_free);
    ui->marks = ui->notes ? session_load_marks(session, &error) : NULL;
    if (error && !error_is(error, ERROR_NOT_FOUND))
        ui_error(ui, error);
    copy_staleness(ui);
}

static void *check_notes(App *app, const void *input G_GNUC_UNUSED, Job *job, GError **error)
{
    Session *session = app_session(app, SESSION_EXISTING, error);
    g_autoptr(Notes) notes = session ? session_load_notes(session, error) : NULL;
    return notes && stale_check(app_project(app), session, notes, job, error)
               ? g_steal_pointer(&notes)
               : NULL;
}

static void on_checked(void *owner, void *result, const GError *error G_GNUC_UNUSED,
                       const GPtrArray *notices G_GNUC_UNUSED)
{
    UiContext *ui = owner;
    ui->checking = NULL;
    g_clear_pointer(&ui->checked, notes_free);
    ui->checked = result;
    copy_staleness(ui);
}

void marking_load_notes(UiContext *ui)
{
    static const TaskOps ops = { check_notes, g_free, (GDestroyNotify)notes_free };
    read_notes(ui);
    if (ui->notes && ui->notes->all->len && !ui->checking)
        ui->checking = tasks_start(ui->tasks, &ops, NULL, on_checked, ui);
}

static void undo_step_free(void *data)
{
    UndoStep *step = data;
    g_string_chunk_free(step->strings);
    g_free(step->summary);
    g_free(step);
}

static UndoStep *push_undo_step(UiContext *ui)
{
    UndoStep *step = g_new0(UndoStep, 1);
    step->strings = g_string_chunk_new(256);
    g_queue_push_tail(&ui->undo_stack, step);
    return step;
}

static void undo_add_note(UiContext *ui, const Note *note)
{
    UndoStep *step = push_undo_step(ui);
    step->note = note->id;
    step->summary = g_strdup_printf("note %" G_GINT64_FORMAT ": %s", note->id, note->text);
}

static void own_strings(Mark *mark, GStringChunk *strings)
{
    Anchor *anchor = &mark->anchor;
    const char **fields[] = { &mark->subject,  &mark->name,   &mark->label,      &mark->by,
                              &anchor->commit, &anchor->path, &anchor->function, &anchor->digest,
                              &anchor->quote,  &mark->command };
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        if (*fields[i])
            *fields[i] = g_string_chunk_insert(strings, *fields[i]);
}

/* @made was set, or cleared if @is_cleared, where @before was; that may be NULL. */
static void undo_add_mark(UiContext *ui, const Mark *made, bool is_cleared, const Mark *before)
{
    UndoStep *step = push_undo_step(ui);
    step->mark = before ? *before : *made;
    step->was_there = before != NULL;
    own_strings(&step->mark, step->strings);

    const char *what = made->kind == MARK_PINNED ? "pin" : "mark";
    step->summary = g_strdup_printf("%s %s: %s is %s %s", is_cleared ? "clearing the" : "the", what,
                                    made->label, before ? "again" : "no longer",
                                    mark_kind_name(step->mark.kind));
}

bool marking_can_undo(const UiContext *ui)
{
    return ui->undo_stack.length > 0;
}

static bool restore(Session *session, const UndoStep *step, GError **error)
{
    const Mark *mark = &step->mark;
    if (step->note)
        return session_remove_note(session, step->note, error);
    return step->was_there ? session_set_mark(session, mark, error)
                           : session_remove_mark(session, mark, error);
}

bool marking_undo(UiContext *ui, GError **error)
{
    const UndoStep *step = g_queue_peek_tail(&ui->undo_stack);
    g_assert(step);
    Session *session = app_session(ui->app, SESSION_EXISTING, error);
    if (!session || !restore(session, step, error))
        return false;

    ui_message(ui, "Undid %s", step->summary);
    undo_step_free(g_queue_pop_tail(&ui->undo_stack));
    read_notes(ui);
    return true;
}

bool marking_add_note(UiContext *ui, const Place *place, const char *quote, const char *text,
                      GError **error)
{
    OidText hash;
    Note note = { .created = date_now(), .text = text, .anchor = place_anchor(place, &hash) };
    note.anchor.quote = quote;

    Session *session = app_session(ui->app, SESSION_CREATE, error);
    if (!session || !session_add_note(session, &note, error))
        return false;
    undo_add_note(ui, &note);
    read_notes(ui);
    ui_message(ui, "Note %" G_GINT64_FORMAT " saved. %s lists the notes.", note.id,
               ui_key(ui, ACTION_LIST_NOTES));
    return true;
}

static bool is_about(const Anchor *note, const Anchor *row)
{
    bool has_line = note->first_line >= row->first_line && note->first_line <= row->last_line;
    if (row->digest)
        return g_strcmp0(note->digest, row->digest) == 0 && has_line;
    if (g_strcmp0(note->path, row->path) != 0 || g_strcmp0(note->function, row->function) != 0)
        return false;
    return row->function || (row->commit && g_strcmp0(note->commit, row->commit) == 0 && has_line);
}

const Note *marking_note_at(const UiContext *ui, const Place *place)
{
    OidText hash;
    Anchor row = place_anchor(place, &hash);
    for (unsigned i = ui->notes ? ui->notes->all->len : 0; i-- > 0;)
        if (is_about(&notes_at(ui->notes, i)->anchor, &row))
            return notes_at(ui->notes, i);
    return NULL;
}

void marking_clear(UiContext *ui)
{
    g_clear_pointer(&ui->checking, task_abandon);
    g_clear_pointer(&ui->checked, notes_free);
    g_clear_pointer(&ui->notes, notes_free);
    g_clear_pointer(&ui->marks, marks_free);
    g_queue_clear_full(&ui->undo_stack, undo_step_free);
}

static void markable_clear(Markable *markable)
{
    g_free(markable->name);
    g_free(markable->label);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Markable, markable_clear)

void markable_set_commit(Markable *out, const CommitInfo *info)
{
    if (!oid_is_uncommitted(&info->oid))
        *out = (Markable){ MARK_ON_COMMIT, g_strdup(oid_hex(&info->oid).text),
                           g_strdup_printf("%s %s", oid_short(&info->oid).text, info->subject) };
}

Markable markable_of_place(const Place *place)
{
    if (place->function && place->path)
        return (Markable){ MARK_ON_FUNCTION, g_strdup_printf("%s:%s", place->path, place->function),
                           g_strdup_printf("%s in %s", place->function, place->path) };
    if (place->digest && place->line)
        return (Markable){ MARK_ON_LINE, g_strdup_printf("%s:%u", place->digest, place->line),
                           g_strdup_printf("%s:%u", place->log, place->line) };
    return (Markable){ 0 };
}

static Markable markable_at(const Pane *pane, size_t row)
{
    Markable markable = { 0 };
    if (row >= pane_count(pane) || filter_hides_all(pane))
        return markable;
    if (pane->ops->identify) {
        pane->ops->identify(pane, row, &markable);
        return markable;
    }

    Place place = pane_place(pane, row);
    return markable_of_place(&place);
}

char *marking_name_of_row(const Pane *pane, size_t row)
{
    g_auto(Markable) markable = markable_at(pane, row);
    return g_steal_pointer(&markable.name);
}

/* What takes no mark may still take a pin: a line of source, or a commit in any list. */
static Markable pinnable_at(const Pane *pane, size_t row)
{
    Markable markable = markable_at(pane, row);
    Place place = pane_place(pane, row);
    if (markable.subject || place.log)
        return markable;

    OidText hash;
    Anchor anchor = place_anchor(&place, &hash);
    if (place.path && place.line)
        return (Markable){ MARK_ON_SOURCE,
                           g_strdup_printf("%s%s:%s:%u", anchor.commit ? anchor.commit : "",
                                           place.is_removed ? "^" : "", place.path, place.line) };
    return anchor.commit && !pane->is_plain_text && !pane->is_of_one_commit
               ? (Markable){ MARK_ON_COMMIT, g_strdup(anchor.commit) }
               : markable;
}

static Markable subject_at(const Pane *pane, size_t row, MarkKind kind)
{
    return kind == MARK_PINNED ? pinnable_at(pane, row) : markable_at(pane, row);
}

bool marking_can_take(const Pane *pane, MarkKind kind)
{
    g_auto(Markable) markable = subject_at(pane, pane->cursor, kind);
    return markable.subject && app_keeps_session(pane->ui->app);
}

MarkKind marking_of_row(const Pane *pane, size_t row)
{
    const Marks *marks = pane->ui->marks;
    if (!marks || (!marks->all->len && !marks->pins->len))
        return MARK_NONE;
    g_auto(Markable) markable = pinnable_at(pane, row);
    if (!markable.subject)
        return MARK_NONE;

    MarkKind kind = marks_find(marks, markable.subject, markable.name);
    bool is_pinned = marks_get(marks, markable.subject, markable.name, true);
    return kind == MARK_NONE && is_pinned ? MARK_PINNED : kind;
}

const char *marking_symbol(MarkKind kind)
{
    static const char *const symbols[] = {
        [MARK_NONE] = "", [MARK_CONFIRMED] = "c", [MARK_RULED_OUT] = "x", [MARK_PINNED] = "m"
    };
    return symbols[kind];
}

char *marking_quote(const Pane *pane)
{
    Place place = pane_place(pane, pane->cursor);
    g_autoptr(Row) row = place.log || place.line ? pane_row(pane, pane->cursor) : NULL;
    return row ? g_strdup(row->text->str + row->body) : NULL;
}

/* A pin says what its row said, as a line's number alone would tell little in a report. */
static void label_pin(const Pane *pane, const Anchor *anchor, Markable *pin)
{
    if (pin->label && !anchor->digest)
        return;

    g_autoptr(Row) row = pane_row(pane, pane->cursor);
    if (row->second)
        g_string_truncate(row->text, row->second - 1);
    g_autofree char *about = pin->label ? g_steal_pointer(&pin->label) : anchor_describe(anchor);
    pin->label = g_strdup_printf("%s  %s", about, g_strstrip(row->text->str + row->body));
}

bool marking_toggle(Pane *pane, MarkKind kind, GError **error)
{
    UiContext *ui = pane->ui;
    bool is_pin = kind == MARK_PINNED;
    g_auto(Markable) markable = subject_at(pane, pane->cursor, kind);
    g_assert(markable.subject && kind != MARK_NONE);
    g_autofree char *quote = marking_quote(pane);
    Place place = pane_place(pane, pane->cursor);
    OidText hash;
    Anchor anchor = place_anchor(&place, &hash);
    anchor.quote = quote;
    if (is_pin)
        label_pin(pane, &anchor, &markable);

    const Mark *before = marks_get(ui->marks, markable.subject, markable.name, is_pin);
    bool clears = before && before->kind == kind;
    Mark mark = { kind,          markable.subject,
                  markable.name, clears ? before->label : markable.label,
                  MARK_BY_USER,  .anchor = anchor };
    Session *session = app_session(ui->app, SESSION_CREATE, error);
    if (!session || !(clears ? session_remove_mark : session_set_mark)(session, &mark, error))
        return false;

    undo_add_mark(ui, &mark, clears, before);
    const char *cleared = is_pin ? "No longer pinned" : "No longer marked";
    ui_message(ui, "%s: %s", clears ? cleared : mark_kind_title(kind), mark.label);
    read_notes(ui);
    return true;
}

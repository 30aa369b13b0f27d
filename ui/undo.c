#include "ui/undo.h"

typedef struct {
    int64_t note; /* to remove; or else 0, and: */
    Mark mark;    /* to put back if it was there, and otherwise to clear */
    bool was_there;
    char *summary;
    GStringChunk *strings;
} Undoing;

static void undoing_free(void *data)
{
    Undoing *undoing = data;
    g_string_chunk_free(undoing->strings);
    g_free(undoing->summary);
    g_free(undoing);
}

static Undoing *push(UiContext *ui)
{
    Undoing *undoing = g_new0(Undoing, 1);
    undoing->strings = g_string_chunk_new(256);
    g_queue_push_tail(&ui->undoings, undoing);
    return undoing;
}

void undo_add_note(UiContext *ui, const Note *note)
{
    Undoing *undoing = push(ui);
    undoing->note = note->id;
    undoing->summary = g_strdup_printf("note %" G_GINT64_FORMAT ": %s", note->id, note->text);
}

static void own_strings(Mark *mark, GStringChunk *strings)
{
    Anchor *anchor = &mark->anchor;
    const char **fields[] = { &mark->subject,    &mark->name,     &mark->label,
                              &mark->by,         &anchor->commit, &anchor->path,
                              &anchor->function, &anchor->digest, &anchor->quote };
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        if (*fields[i])
            *fields[i] = g_string_chunk_insert(strings, *fields[i]);
}

void undo_add_mark(UiContext *ui, const Mark *made, bool is_cleared, const Mark *before)
{
    Undoing *undoing = push(ui);
    undoing->mark = before ? *before : *made;
    undoing->was_there = before != NULL;
    own_strings(&undoing->mark, undoing->strings);

    const char *what = made->kind == MARK_PINNED ? "pin" : "mark";
    undoing->summary = g_strdup_printf("%s %s: %s is %s %s", is_cleared ? "clearing the" : "the",
                                       what, made->label, before ? "again" : "no longer",
                                       mark_kind_name(undoing->mark.kind));
}

bool undo_is_possible(const UiContext *ui)
{
    return ui->undoings.length > 0;
}

static bool restore(Session *session, const Undoing *undoing, GError **error)
{
    const Mark *mark = &undoing->mark;
    if (undoing->note)
        return session_remove_note(session, undoing->note, error);
    return undoing->was_there ? session_set_mark(session, mark, error)
                              : session_remove_mark(session, mark, error);
}

bool undo_last(UiContext *ui, GError **error)
{
    const Undoing *undoing = g_queue_peek_tail(&ui->undoings);
    Session *session = app_session(ui->app, SESSION_EXISTING, error);
    if (!session || !restore(session, undoing, error))
        return false;

    ui_say(ui, "Undid %s", undoing->summary);
    undoing_free(g_queue_pop_tail(&ui->undoings));
    ui_read_notes(ui);
    return true;
}

void undo_forget(UiContext *ui)
{
    g_queue_clear_full(&ui->undoings, undoing_free);
}

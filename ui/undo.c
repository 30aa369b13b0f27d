#include "ui/undo.h"

typedef struct {
    int64_t note;  /* to remove; or else 0, and: */
    Ruling ruling; /* to put back if it was there, and otherwise to clear */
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

static Undoing *push(Desk *desk)
{
    Undoing *undoing = g_new0(Undoing, 1);
    undoing->strings = g_string_chunk_new(256);
    g_queue_push_tail(&desk->undoings, undoing);
    return undoing;
}

void undo_add_note(Desk *desk, const Note *note)
{
    Undoing *undoing = push(desk);
    undoing->note = note->id;
    undoing->summary = g_strdup_printf("note %" G_GINT64_FORMAT ": %s", note->id, note->text);
}

static void own_strings(Ruling *ruling, GStringChunk *strings)
{
    Anchor *anchor = &ruling->anchor;
    const char **fields[] = { &ruling->subject,  &ruling->name,   &ruling->label,
                              &ruling->by,       &anchor->commit, &anchor->path,
                              &anchor->function, &anchor->digest, &anchor->quote };
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        if (*fields[i])
            *fields[i] = g_string_chunk_insert(strings, *fields[i]);
}

void undo_add_ruling(Desk *desk, const Ruling *made, bool is_cleared, const Ruling *before)
{
    Undoing *undoing = push(desk);
    undoing->ruling = before ? *before : *made;
    undoing->was_there = before != NULL;
    own_strings(&undoing->ruling, undoing->strings);

    const char *what = made->kind == MARK_PINNED ? "pin" : "mark";
    undoing->summary = g_strdup_printf("%s %s: %s is %s %s", is_cleared ? "clearing the" : "the",
                                       what, made->label, before ? "again" : "no longer",
                                       mark_kind_name(undoing->ruling.kind));
}

bool undo_is_possible(const Desk *desk)
{
    return desk->undoings.length > 0;
}

static bool restore(Session *session, const Undoing *undoing, GError **error)
{
    const Ruling *ruling = &undoing->ruling;
    if (undoing->note)
        return session_remove_note(session, undoing->note, error);
    return undoing->was_there ? session_set_mark(session, ruling, error)
                              : session_clear_ruling(session, ruling, error);
}

bool undo_last(Desk *desk, GError **error)
{
    const Undoing *undoing = g_queue_peek_tail(&desk->undoings);
    Session *session = app_session(desk->app, SESSION_EXISTING, error);
    if (!session || !restore(session, undoing, error))
        return false;

    desk_say(desk, "Undid %s", undoing->summary);
    undoing_free(g_queue_pop_tail(&desk->undoings));
    desk_read_notes(desk);
    return true;
}

void undo_forget(Desk *desk)
{
    g_queue_clear_full(&desk->undoings, undoing_free);
}

#include "session/notes.h"

#include "git/oid.h"
#include "session/recordings.h"

bool session_add_note(Session *session, Note *note, GError **error)
{
    const Anchor *anchor = &note->anchor;
    db_begin(session->db, DB_WRITE);
    note->id = db_run(session->db,
                      "INSERT INTO notes (id, created, text, " ANCHOR_COLUMNS ")"
                      "    VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
                      "iitttttiit", note->id, note->created, note->text, anchor->commit,
                      anchor->path, anchor->function, anchor->digest, (int64_t)anchor->first_line,
                      (int64_t)anchor->last_line, anchor->quote);
    recordings_cite(session);
    return db_end(session->db, error);
}

bool session_remove_note(Session *session, int64_t id, GError **error)
{
    db_begin(session->db, DB_WRITE);
    db_run(session->db, "DELETE FROM notes WHERE id = ?", "i", id);
    return db_end(session->db, error);
}

static const char *keep_text(GStringChunk *strings, DbQuery *row, int column)
{
    const char *text = db_text(row, column);
    return text ? g_string_chunk_insert(strings, text) : NULL;
}

Anchor anchor_read(DbQuery *row, int first, GStringChunk *strings)
{
    return (Anchor){
        .commit = keep_text(strings, row, first),
        .path = keep_text(strings, row, first + 1),
        .function = keep_text(strings, row, first + 2),
        .digest = keep_text(strings, row, first + 3),
        .first_line = (uint32_t)db_integer(row, first + 4),
        .last_line = (uint32_t)db_integer(row, first + 5),
        .quote = keep_text(strings, row, first + 6),
    };
}

static void read_notes(Db *db, Notes *notes)
{
    g_autoptr(DbQuery) row =
        db_query(db, "SELECT id, created, text, " ANCHOR_COLUMNS " FROM notes ORDER BY id", "");
    while (db_next(row)) {
        Note note = {
            .id = db_integer(row, 0),
            .created = db_integer(row, 1),
            .text = g_string_chunk_insert(notes->strings, db_required_text(row, 2)),
            .anchor = anchor_read(row, 3, notes->strings),
        };
        g_array_append_val(notes->all, note);
    }
}

Notes *session_load_notes(Session *session, GError **error)
{
    g_autoptr(Notes) notes = g_new(Notes, 1);
    *notes = (Notes){ g_array_new(false, false, sizeof(Note)), g_string_chunk_new(1024) };
    db_begin(session->db, DB_READ);
    read_notes(session->db, notes);
    return db_end(session->db, error) ? g_steal_pointer(&notes) : NULL;
}

void notes_free(Notes *notes)
{
    g_array_unref(notes->all);
    g_string_chunk_free(notes->strings);
    g_free(notes);
}

char *anchor_describe(const Anchor *anchor)
{
    GString *text = g_string_new(anchor->path);
    if (anchor->function)
        g_string_append_printf(text, ":%s", anchor->function);
    else if (anchor->first_line)
        g_string_append_printf(text, ":%u", anchor->first_line);
    if (anchor->last_line > anchor->first_line)
        g_string_append_printf(text, "-%u", anchor->last_line);
    if (anchor->commit)
        g_string_append_printf(text, "%s%.*s", text->len ? " at " : "", OID_SHORT_SIZE,
                               anchor->commit);
    if (anchor->stale)
        g_string_append_printf(text, " (stale: %s)", anchor->stale);
    return g_string_free(text, false);
}

#include "session/notes.h"

#include "git/oid.h"
#include "session/recordings.h"

bool session_add_note(Session *session, Note *note, GError **error)
{
    const Anchor *anchor = &note->anchor;
    db_begin(session->db, DB_WRITE);
    note->id = db_run(session->db,
                      "INSERT INTO notes (created, text, commit_hash, path, function, digest,"
                      "    first_line, last_line, quote) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)"
                      "    RETURNING id",
                      "itttttiit", note->created, note->text, anchor->commit, anchor->path,
                      anchor->function, anchor->digest, (int64_t)anchor->first_line,
                      (int64_t)anchor->last_line, anchor->quote);
    recordings_cite(session);
    return db_end(session->db, error);
}

static const char *keep_text(Notes *notes, DbQuery *row, int column)
{
    const char *text = db_text(row, column);
    return text ? g_string_chunk_insert(notes->strings, text) : NULL;
}

static void read_notes(Db *db, Notes *notes)
{
    g_autoptr(DbQuery) row = db_query(db,
                                      "SELECT id, created, text, commit_hash, path, function,"
                                      "    digest, first_line, last_line, quote"
                                      "    FROM notes ORDER BY id",
                                      "");
    while (db_next(row)) {
        Note note = {
            .id = db_integer(row, 0),
            .created = db_integer(row, 1),
            .text = keep_text(notes, row, 2),
            .anchor.commit = keep_text(notes, row, 3),
            .anchor.path = keep_text(notes, row, 4),
            .anchor.function = keep_text(notes, row, 5),
            .anchor.digest = keep_text(notes, row, 6),
            .anchor.first_line = (uint32_t)db_integer(row, 7),
            .anchor.last_line = (uint32_t)db_integer(row, 8),
            .anchor.quote = keep_text(notes, row, 9),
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
    return g_string_free(text, false);
}

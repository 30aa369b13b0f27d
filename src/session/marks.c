#include "session/marks.h"

#include "base/date.h"
#include "session/recordings.h"

static const struct {
    const char *name, *title;
} kinds[] = {
    [MARK_NONE] = { "", "" },
    [MARK_CONFIRMED] = { "confirmed", "Confirmed" },
    [MARK_RULED_OUT] = { "ruled out", "Ruled out" },
    [MARK_PINNED] = { "pinned", "Pinned" },
};

const char *mark_kind_name(MarkKind kind)
{
    return kinds[kind].name;
}

const char *mark_kind_title(MarkKind kind)
{
    return kinds[kind].title;
}

/* ?1 as the id for subject ?2 and name ?3, unless it is 0 or another has taken it meanwhile. */
#define FREE_ID(table)                                                                             \
    "(SELECT ?1 WHERE ?1 > 0 AND ?1 NOT IN"                                                        \
    "    (SELECT id FROM " table " WHERE (subject, name) != (?2, ?3)))"

static void insert_mark(Db *db, const Mark *mark, int64_t created)
{
    db_run(db,
           "INSERT OR REPLACE INTO marks (id, subject, name, confirmed, label, author, created, "
           "command)"
           "    VALUES (" FREE_ID("marks") ", ?2, ?3, ?, ?, ?, ?, ?)",
           "ittittit", mark->id, mark->subject, mark->name, (int64_t)(mark->kind == MARK_CONFIRMED),
           mark->label, mark->by, created, mark->command);
}

static void insert_pin(Db *db, const Mark *pin, int64_t created)
{
    const Anchor *anchor = &pin->anchor;
    db_run(db,
           "INSERT OR REPLACE INTO pins (id, subject, name, label, created, " ANCHOR_COLUMNS ")"
           "    VALUES (" FREE_ID("pins") ", ?2, ?3, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
           "itttittttiit", pin->id, pin->subject, pin->name, pin->label, created, anchor->commit,
           anchor->path, anchor->function, anchor->digest, (int64_t)anchor->first_line,
           (int64_t)anchor->last_line, anchor->quote);
}

bool session_set_mark(Session *session, const Mark *mark, GError **error)
{
    if (mark->kind == MARK_NONE)
        return session_clear_mark(session, mark->subject, mark->name, error);

    int64_t created = mark->created ? mark->created : date_now();
    db_begin(session->db, DB_WRITE);
    (mark->kind == MARK_PINNED ? insert_pin : insert_mark)(session->db, mark, created);
    recordings_cite(session);
    return db_end(session->db, error);
}

bool session_remove_mark(Session *session, const Mark *mark, GError **error)
{
    if (mark->kind != MARK_PINNED)
        return session_clear_mark(session, mark->subject, mark->name, error);

    db_begin(session->db, DB_WRITE);
    db_run(session->db, "DELETE FROM pins WHERE subject = ? AND name = ?", "tt", mark->subject,
           mark->name);
    return db_end(session->db, error);
}

bool session_clear_mark(Session *session, const char *subject, const char *name, GError **error)
{
    db_begin(session->db, DB_WRITE);
    db_run(session->db, "DELETE FROM marks WHERE subject = ? AND name = ?", "tt", subject, name);
    return db_end(session->db, error);
}

/* Marks and pins share their first five columns. */
static Mark read_mark(DbQuery *row, GStringChunk *strings)
{
    return (Mark){
        .id = db_integer(row, 0),
        .subject = g_string_chunk_insert(strings, db_required_text(row, 1)),
        .name = g_string_chunk_insert(strings, db_required_text(row, 2)),
        .label = g_string_chunk_insert(strings, db_required_text(row, 3)),
        .created = db_integer(row, 4),
    };
}

static void read_marks(Db *db, Marks *marks)
{
    g_autoptr(DbQuery) row = db_query(db,
                                      "SELECT id, subject, name, label, created, confirmed, "
                                      "author, command FROM marks ORDER BY id",
                                      "");
    while (db_next(row)) {
        Mark mark = read_mark(row, marks->strings);
        mark.kind = db_integer(row, 5) ? MARK_CONFIRMED : MARK_RULED_OUT;
        mark.by = g_string_chunk_insert(marks->strings, db_required_text(row, 6));
        if (db_text(row, 7))
            mark.command = g_string_chunk_insert(marks->strings, db_text(row, 7));
        g_array_append_val(marks->all, mark);
    }
}

static void read_pins(Db *db, Marks *marks)
{
    g_autoptr(DbQuery) row = db_query(
        db, "SELECT id, subject, name, label, created, " ANCHOR_COLUMNS " FROM pins ORDER BY id",
        "");
    while (db_next(row)) {
        Mark pin = read_mark(row, marks->strings);
        pin.kind = MARK_PINNED;
        pin.by = MARK_BY_USER;
        pin.anchor = anchor_read(row, 5, marks->strings);
        g_array_append_val(marks->pins, pin);
    }
}

Marks *session_load_marks(Session *session, GError **error)
{
    g_autoptr(Marks) marks = g_new(Marks, 1);
    *marks = (Marks){ g_array_new(false, false, sizeof(Mark)),
                      g_array_new(false, false, sizeof(Mark)), g_string_chunk_new(1024) };
    db_begin(session->db, DB_READ);
    read_marks(session->db, marks);
    read_pins(session->db, marks);
    return db_end(session->db, error) ? g_steal_pointer(&marks) : NULL;
}

void marks_free(Marks *marks)
{
    g_array_unref(marks->all);
    g_array_unref(marks->pins);
    g_string_chunk_free(marks->strings);
    g_free(marks);
}

const Mark *marks_get(const Marks *marks, const char *subject, const char *name, bool is_pin)
{
    const GArray *list = !marks ? NULL : is_pin ? marks->pins : marks->all;
    for (unsigned i = 0; list && i < list->len; i++) {
        const Mark *mark = &g_array_index(list, Mark, i);
        if (g_str_equal(mark->subject, subject) && g_str_equal(mark->name, name))
            return mark;
    }
    return NULL;
}

MarkKind marks_find(const Marks *marks, const char *subject, const char *name)
{
    const Mark *mark = marks_get(marks, subject, name, false);
    return mark ? mark->kind : MARK_NONE;
}

MarkKind marks_find_hunk(const Marks *marks, const char *commit, const char *path, uint32_t line)
{
    g_autofree char *file = g_strconcat(commit, ":", path, ":", NULL);
    for (size_t i = marks ? marks->all->len : 0; i-- > 0;) {
        const Mark *mark = marks_at(marks, i);
        if (!g_str_equal(mark->subject, MARK_ON_HUNKS) || !g_str_has_prefix(mark->name, file))
            continue;
        char *dash;
        guint64 first = g_ascii_strtoull(mark->name + strlen(file), &dash, 10);
        if (*dash == '-' && first <= line && line <= g_ascii_strtoull(dash + 1, NULL, 10))
            return mark->kind;
    }
    return MARK_NONE;
}

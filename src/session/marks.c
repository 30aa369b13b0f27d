#include "session/marks.h"

#include "base/date.h"
#include "session/recordings.h"

const char *mark_kind_name(MarkKind kind)
{
    static const char *const names[] = {
        [MARK_NONE] = "",
        [MARK_CONFIRMED] = "confirmed",
        [MARK_RULED_OUT] = "ruled out",
    };
    return names[kind];
}

bool session_set_mark(Session *session, const Ruling *ruling, GError **error)
{
    if (ruling->kind == MARK_NONE)
        return session_clear_mark(session, ruling->subject, ruling->name, error);

    db_begin(session->db, DB_WRITE);
    db_run(session->db,
           "INSERT OR REPLACE INTO marks (confirmed, subject, name, label, author, created)"
           "    VALUES (?, ?, ?, ?, ?, ?)",
           "itttti", (int64_t)(ruling->kind == MARK_CONFIRMED), ruling->subject, ruling->name,
           ruling->label, ruling->by, ruling->created ? ruling->created : date_now());
    recordings_cite(session);
    return db_end(session->db, error);
}

bool session_clear_mark(Session *session, const char *subject, const char *name, GError **error)
{
    db_begin(session->db, DB_WRITE);
    db_run(session->db, "DELETE FROM marks WHERE subject = ? AND name = ?", "tt", subject, name);
    return db_end(session->db, error);
}

static void read_marks(Db *db, Rulings *rulings)
{
    g_autoptr(DbQuery) row = db_query(
        db, "SELECT confirmed, subject, name, label, author, created FROM marks ORDER BY id", "");
    while (db_next(row)) {
        Ruling ruling = {
            .kind = db_integer(row, 0) ? MARK_CONFIRMED : MARK_RULED_OUT,
            .subject = g_string_chunk_insert(rulings->strings, db_text(row, 1)),
            .name = g_string_chunk_insert(rulings->strings, db_text(row, 2)),
            .label = g_string_chunk_insert(rulings->strings, db_text(row, 3)),
            .by = g_string_chunk_insert(rulings->strings, db_text(row, 4)),
            .created = db_integer(row, 5),
        };
        g_array_append_val(rulings->all, ruling);
    }
}

Rulings *session_load_marks(Session *session, GError **error)
{
    g_autoptr(Rulings) rulings = g_new(Rulings, 1);
    *rulings = (Rulings){ g_array_new(false, false, sizeof(Ruling)), g_string_chunk_new(1024) };
    db_begin(session->db, DB_READ);
    read_marks(session->db, rulings);
    return db_end(session->db, error) ? g_steal_pointer(&rulings) : NULL;
}

void rulings_free(Rulings *rulings)
{
    g_array_unref(rulings->all);
    g_string_chunk_free(rulings->strings);
    g_free(rulings);
}

MarkKind rulings_find(const Rulings *rulings, const char *subject, const char *name)
{
    for (unsigned i = 0; rulings && i < rulings->all->len; i++) {
        const Ruling *ruling = rulings_at(rulings, i);
        if (g_str_equal(ruling->subject, subject) && g_str_equal(ruling->name, name))
            return ruling->kind;
    }
    return MARK_NONE;
}

json_t *rulings_to_json(const Rulings *rulings)
{
    json_t *list = json_array();
    for (unsigned i = 0; rulings && i < rulings->all->len; i++) {
        const Ruling *ruling = rulings_at(rulings, i);
        json_array_append_new(
            list, json_pack("{s:s, s:o, s:o, s:o, s:o, s:o}", "mark", mark_kind_name(ruling->kind),
                            "subject", json_text(ruling->subject), "name", json_text(ruling->name),
                            "label", json_text(ruling->label), "by", json_text(ruling->by), "date",
                            json_text(date_moment(ruling->created).text)));
    }
    return list;
}

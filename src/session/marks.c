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

static void insert_mark(Db *db, const Ruling *mark, int64_t created)
{
    db_run(db,
           "INSERT OR REPLACE INTO marks (id, subject, name, confirmed, label, author, created)"
           "    VALUES (" FREE_ID("marks") ", ?2, ?3, ?, ?, ?, ?)",
           "ittitti", mark->id, mark->subject, mark->name, (int64_t)(mark->kind == MARK_CONFIRMED),
           mark->label, mark->by, created);
}

static void insert_pin(Db *db, const Ruling *pin, int64_t created)
{
    const Anchor *anchor = &pin->anchor;
    db_run(db,
           "INSERT OR REPLACE INTO pins (id, subject, name, label, created, " ANCHOR_COLUMNS ")"
           "    VALUES (" FREE_ID("pins") ", ?2, ?3, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
           "itttittttiit", pin->id, pin->subject, pin->name, pin->label, created, anchor->commit,
           anchor->path, anchor->function, anchor->digest, (int64_t)anchor->first_line,
           (int64_t)anchor->last_line, anchor->quote);
}

bool session_set_mark(Session *session, const Ruling *ruling, GError **error)
{
    if (ruling->kind == MARK_NONE)
        return session_clear_mark(session, ruling->subject, ruling->name, error);

    int64_t created = ruling->created ? ruling->created : date_now();
    db_begin(session->db, DB_WRITE);
    (ruling->kind == MARK_PINNED ? insert_pin : insert_mark)(session->db, ruling, created);
    recordings_cite(session);
    return db_end(session->db, error);
}

bool session_clear_ruling(Session *session, const Ruling *ruling, GError **error)
{
    if (ruling->kind != MARK_PINNED)
        return session_clear_mark(session, ruling->subject, ruling->name, error);

    db_begin(session->db, DB_WRITE);
    db_run(session->db, "DELETE FROM pins WHERE subject = ? AND name = ?", "tt", ruling->subject,
           ruling->name);
    return db_end(session->db, error);
}

bool session_clear_mark(Session *session, const char *subject, const char *name, GError **error)
{
    db_begin(session->db, DB_WRITE);
    db_run(session->db, "DELETE FROM marks WHERE subject = ? AND name = ?", "tt", subject, name);
    return db_end(session->db, error);
}

/* Marks and pins share their first five columns. */
static Ruling read_ruling(DbQuery *row, GStringChunk *strings)
{
    return (Ruling){
        .id = db_integer(row, 0),
        .subject = g_string_chunk_insert(strings, db_required_text(row, 1)),
        .name = g_string_chunk_insert(strings, db_required_text(row, 2)),
        .label = g_string_chunk_insert(strings, db_required_text(row, 3)),
        .created = db_integer(row, 4),
    };
}

static void read_marks(Db *db, Rulings *rulings)
{
    g_autoptr(DbQuery) row = db_query(
        db, "SELECT id, subject, name, label, created, confirmed, author FROM marks ORDER BY id",
        "");
    while (db_next(row)) {
        Ruling mark = read_ruling(row, rulings->strings);
        mark.kind = db_integer(row, 5) ? MARK_CONFIRMED : MARK_RULED_OUT;
        mark.by = g_string_chunk_insert(rulings->strings, db_required_text(row, 6));
        g_array_append_val(rulings->all, mark);
    }
}

static void read_pins(Db *db, Rulings *rulings)
{
    g_autoptr(DbQuery) row = db_query(
        db, "SELECT id, subject, name, label, created, " ANCHOR_COLUMNS " FROM pins ORDER BY id",
        "");
    while (db_next(row)) {
        Ruling pin = read_ruling(row, rulings->strings);
        pin.kind = MARK_PINNED;
        pin.by = MARK_BY_USER;
        pin.anchor = anchor_read(row, 5, rulings->strings);
        g_array_append_val(rulings->pins, pin);
    }
}

Rulings *session_load_marks(Session *session, GError **error)
{
    g_autoptr(Rulings) rulings = g_new(Rulings, 1);
    *rulings = (Rulings){ g_array_new(false, false, sizeof(Ruling)),
                          g_array_new(false, false, sizeof(Ruling)), g_string_chunk_new(1024) };
    db_begin(session->db, DB_READ);
    read_marks(session->db, rulings);
    read_pins(session->db, rulings);
    return db_end(session->db, error) ? g_steal_pointer(&rulings) : NULL;
}

void rulings_free(Rulings *rulings)
{
    g_array_unref(rulings->all);
    g_array_unref(rulings->pins);
    g_string_chunk_free(rulings->strings);
    g_free(rulings);
}

const Ruling *rulings_get(const Rulings *rulings, const char *subject, const char *name,
                          bool is_pin)
{
    const GArray *list = !rulings ? NULL : is_pin ? rulings->pins : rulings->all;
    for (unsigned i = 0; list && i < list->len; i++) {
        const Ruling *ruling = &g_array_index(list, Ruling, i);
        if (g_str_equal(ruling->subject, subject) && g_str_equal(ruling->name, name))
            return ruling;
    }
    return NULL;
}

MarkKind rulings_find(const Rulings *rulings, const char *subject, const char *name)
{
    const Ruling *mark = rulings_get(rulings, subject, name, false);
    return mark ? mark->kind : MARK_NONE;
}

static json_t *list_as_json(const GArray *rulings)
{
    json_t *list = json_array();
    for (unsigned i = 0; rulings && i < rulings->len; i++) {
        const Ruling *ruling = &g_array_index(rulings, Ruling, i);
        json_array_append_new(
            list, json_pack("{s:s, s:o, s:o, s:o, s:o, s:o}", "mark", mark_kind_name(ruling->kind),
                            "subject", json_text(ruling->subject), "name", json_text(ruling->name),
                            "label", json_text(ruling->label), "by", json_text(ruling->by), "date",
                            json_text(date_moment(ruling->created).text)));
    }
    return list;
}

json_t *rulings_to_json(const Rulings *rulings)
{
    return list_as_json(rulings ? rulings->all : NULL);
}

json_t *pins_to_json(const Rulings *rulings)
{
    return list_as_json(rulings ? rulings->pins : NULL);
}

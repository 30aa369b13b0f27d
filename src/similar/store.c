/*
 * The full-text index of a corpus. FTS5 is given our terms and keeps no text. The table "terms"
 * counts the bugs that have each, which FTS5 could tell only by reading all of a term's entries.
 */
#include "similar/store.h"

typedef struct {
    Corpus *corpus;
    int sign;
    GString *text;
    IdMap *seen;
    int64_t length;
} Entry;

static void add_term(Slice term, Slice word G_GNUC_UNUSED, void *data)
{
    Entry *entry = data;
    Corpus *corpus = entry->corpus;
    slice_append(entry->text, term);
    g_string_append_c(entry->text, ' ');
    entry->length++;

    uint32_t number = names_add(corpus->terms, term);
    if (number >= corpus->changes->len)
        g_array_set_size(corpus->changes, number + 1);
    if (idmap_get(entry->seen, number) == ID_NONE) {
        g_array_index(corpus->changes, int64_t, number) += entry->sign;
        idmap_set(entry->seen, number, 0);
    }
}

static void change(Corpus *corpus, int64_t id, const char *title, const char *body, int sign)
{
    if (!corpus->terms) {
        corpus->terms = names_new();
        corpus->changes = g_array_new(false, true, sizeof(int64_t));
    }
    g_autoptr(GString) of_title = g_string_new(NULL);
    g_autoptr(GString) of_body = g_string_new(NULL);
    g_autoptr(IdMap) seen = idmap_new();
    Entry entry = { corpus, sign, of_title, seen };
    terms_each(slice_of(title ? title : ""), add_term, &entry);
    entry.length *= TITLE_WORTH;
    entry.text = of_body;
    terms_each(slice_of(body ? body : ""), add_term, &entry);

    corpus->bugs += sign;
    corpus->length += sign * entry.length;
    db_run(corpus->db,
           sign > 0 ? "INSERT INTO words (rowid, title, body) VALUES (?, ?, ?)"
                    : "INSERT INTO words (words, rowid, title, body) VALUES ('delete', ?, ?, ?)",
           "itt", id, of_title->str, of_body->str);
}

void store_index(Corpus *corpus, int64_t id, const char *title, const char *body)
{
    change(corpus, id, title, body, 1);
}

void store_unindex(Corpus *corpus, int64_t id)
{
    g_autoptr(DbQuery) row =
        db_query(corpus->db, "SELECT title, body FROM bugs WHERE id = ?", "i", id);
    if (db_next(row))
        change(corpus, id, db_text(row, 0), db_text(row, 1), -1);
}

void store_flush(Corpus *corpus)
{
    if (!corpus->terms)
        return;

    for (uint32_t number = 0; number < corpus->changes->len; number++) {
        Slice term = names_get(corpus->terms, number);
        int64_t more = g_array_index(corpus->changes, int64_t, number);
        if (more)
            db_run(corpus->db,
                   "INSERT INTO terms VALUES (?, ?) ON CONFLICT DO UPDATE SET bugs = bugs + "
                   "excluded.bugs",
                   "bi", term, more);
        if (more < 0)
            db_run(corpus->db, "DELETE FROM terms WHERE term = ? AND bugs <= 0", "b", term);
    }
    db_run(corpus->db, "UPDATE totals SET bugs = bugs + ?, length = length + ?", "ii", corpus->bugs,
           corpus->length);
    corpus->bugs = corpus->length = 0;
    g_clear_pointer(&corpus->terms, names_free);
    g_clear_pointer(&corpus->changes, g_array_unref);
}

static void index_all(Corpus *corpus)
{
    Db *db = corpus->db;
    db_run(db, "INSERT INTO words (words) VALUES ('delete-all')", "");
    db_run(db, "DELETE FROM terms", "");
    db_run(db, "UPDATE totals SET bugs = 0, length = 0, terms_version = ?", "i",
           (int64_t)TERMS_VERSION);

    g_autoptr(DbQuery) row = db_query(db, "SELECT id, title, body FROM bugs", "");
    while (db_next(row))
        store_index(corpus, db_integer(row, 0), db_text(row, 1), db_text(row, 2));
    store_flush(corpus);
}

bool store_renew(Corpus *corpus, GError **error)
{
    db_begin(corpus->db, DB_READ);
    bool is_current = db_run(corpus->db, "SELECT terms_version FROM totals", "") == TERMS_VERSION;
    bool ok = db_end(corpus->db, error);
    if (!ok || is_current)
        return ok;

    db_begin(corpus->db, DB_WRITE);
    index_all(corpus);
    return db_end(corpus->db, error);
}

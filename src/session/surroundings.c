#include "session/surroundings.h"

static void insert(Db *db, int64_t run, const char *kind, const char *name, const char *value)
{
    db_run(db, "INSERT OR IGNORE INTO surroundings VALUES (?, ?, ?, ?)", "ittt", run, kind, name,
           value);
}

void surroundings_store(Db *db, int64_t run, const Surroundings *surroundings)
{
    g_autoptr(GPtrArray) facts = surroundings_list(surroundings);
    for (unsigned i = 0; i < facts->len; i++) {
        const Fact *fact = facts->pdata[i];
        insert(db, run, fact_kind_name(fact->kind), fact->name, fact->value);
    }
}

/* FACT_KIND_COUNT for one that is not known. */
static FactKind kind_called(const char *name)
{
    FactKind kind = 0;
    while (kind < FACT_KIND_COUNT && !g_str_equal(fact_kind_name(kind), name))
        kind++;
    return kind;
}

/* The digests stay, so that the export gives the same verdict; their key is not in the session. */
void surroundings_export(Db *from, Db *to, SecretMasker *masker)
{
    g_autoptr(DbQuery) row = db_query(
        from, "SELECT run, kind, name, value FROM surroundings WHERE run IN (SELECT id FROM runs)",
        "");
    while (db_next(row)) {
        FactKind kind = kind_called(db_required_text(row, 1));
        if (kind == FACT_KIND_COUNT)
            continue;
        const char *stored = db_required_text(row, 3);
        g_autofree char *name = secret_masker_text(masker, db_required_text(row, 2));
        g_autofree char *value =
            fact_kind_is_readable(kind) ? secret_masker_text(masker, stored) : g_strdup(stored);
        insert(to, db_integer(row, 0), fact_kind_name(kind), name, value);
    }
}

static Surroundings *read_surroundings(Db *db, int64_t run)
{
    Surroundings *surroundings = NULL;
    g_autoptr(DbQuery) row =
        db_query(db, "SELECT kind, name, value FROM surroundings WHERE run = ?", "i", run);
    while (db_next(row)) {
        FactKind kind = kind_called(db_required_text(row, 0));
        if (!surroundings)
            surroundings = surroundings_new();
        if (kind < FACT_KIND_COUNT)
            surroundings_add(surroundings, kind, db_required_text(row, 1),
                             db_required_text(row, 2));
    }
    return surroundings;
}

/* What the runs in between left behind is no more the user's doing than what these two did. */
static void add_outputs_between(Db *db, int64_t one, int64_t other, Surroundings *surroundings)
{
    g_autoptr(DbQuery) row =
        db_query(db, "SELECT name FROM surroundings WHERE run > ? AND run < ? AND kind = ?", "iit",
                 MIN(one, other), MAX(one, other), fact_kind_name(FACT_OUTPUT));
    while (db_next(row))
        surroundings_add(surroundings, FACT_OUTPUT, db_required_text(row, 0), "");
}

GArray *session_compare_surroundings(Session *session, int64_t before, int64_t after)
{
    db_begin(session->db, DB_READ);
    g_autoptr(Surroundings) was = read_surroundings(session->db, before);
    g_autoptr(Surroundings) is = read_surroundings(session->db, after);
    if (is)
        add_outputs_between(session->db, before, after, is);
    return db_end(session->db, NULL) && was && is ? surroundings_compare(was, is) : NULL;
}

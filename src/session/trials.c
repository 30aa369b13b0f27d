#include "session/trials.h"

void trial_free(Trial *trial)
{
    g_free(trial->outcomes);
    g_free(trial->output);
    g_free(trial);
}

static void read_trials(Db *db, const char *key, GHashTable *trials)
{
    g_autoptr(DbQuery) row = db_query(db,
                                      "SELECT commit_hash, status, outcomes, output FROM trials"
                                      "    WHERE command = ? AND outcomes NOTNULL",
                                      "t", key);
    while (db_next(row)) {
        const char *name = db_required_text(row, 0);
        Oid commit;
        if (!oid_parse(slice_head(slice_of(name), OID_HEX_SIZE), &commit))
            continue;
        Trial trial = { commit, (int)db_integer(row, 1), g_strdup(db_required_text(row, 2)),
                        g_strdup(db_required_text(row, 3)), .is_reused = true };
        g_hash_table_replace(trials, g_strdup(name), g_memdup2(&trial, sizeof trial));
    }
}

bool session_load_trials(Session *session, const char *key, GHashTable *trials, GError **error)
{
    db_begin(session->db, DB_READ);
    read_trials(session->db, key, trials);
    return db_end(session->db, error);
}

bool session_save_trial(Session *session, const char *key, const char *name, const Trial *trial,
                        GError **error)
{
    db_begin(session->db, DB_WRITE);
    db_run(session->db, "INSERT OR REPLACE INTO trials VALUES (?, ?, 1, ?, ?, ?)", "ttitt", key,
           name, (int64_t)trial->status, trial->output, trial->outcomes);
    return db_end(session->db, error);
}

bool session_forget_trials(Session *session, const char *key, GError **error)
{
    db_begin(session->db, DB_WRITE);
    db_run(session->db, "DELETE FROM trials WHERE command = ?", "t", key);
    return db_end(session->db, error);
}

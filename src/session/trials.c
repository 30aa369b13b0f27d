#include "session/trials.h"

static void trial_free(void *trial)
{
    g_free(((Trial *)trial)->output);
    g_free(trial);
}

GHashTable *trials_new(void)
{
    return oid_table_new(trial_free, NULL);
}

Trial *trials_get(GHashTable *trials, const Oid *commit)
{
    Trial *trial = g_hash_table_lookup(trials, commit);
    if (!trial) {
        trial = g_new0(Trial, 1);
        trial->commit = *commit;
        g_hash_table_add(trials, trial);
    }
    return trial;
}

static void read_trials(Db *db, const char *command, GHashTable *trials)
{
    g_autoptr(DbQuery) row = db_query(
        db, "SELECT commit_hash, runs, status, output FROM trials WHERE command = ?", "t", command);
    while (db_next(row)) {
        Oid commit;
        if (!oid_parse(slice_of(db_required_text(row, 0)), &commit))
            continue;
        Trial *trial = trials_get(trials, &commit);
        g_free(trial->output);
        *trial = (Trial){ commit, (unsigned)db_integer(row, 1), (int)db_integer(row, 2),
                          g_strdup(db_required_text(row, 3)) };
    }
}

bool session_load_trials(Session *session, const char *command, GHashTable *trials, GError **error)
{
    db_begin(session->db, DB_READ);
    read_trials(session->db, command, trials);
    return db_end(session->db, error);
}

bool session_save_trial(Session *session, const char *command, const Trial *trial, GError **error)
{
    db_begin(session->db, DB_WRITE);
    db_run(session->db, "INSERT OR REPLACE INTO trials VALUES (?, ?, ?, ?, ?)", "ttiit", command,
           oid_hex(&trial->commit).text, (int64_t)trial->runs, (int64_t)trial->status,
           trial->output);
    return db_end(session->db, error);
}

bool session_forget_trials(Session *session, const char *command, const Oid *commit, GError **error)
{
    OidText hash = commit ? oid_hex(commit) : (OidText){ "" };
    db_begin(session->db, DB_WRITE);
    db_run(session->db, "DELETE FROM trials WHERE command = ? AND ? IN ('', commit_hash)", "tt",
           command, hash.text);
    return db_end(session->db, error);
}

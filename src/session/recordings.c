#include "session/recordings.h"

#include "base/limits.h"

void recordings_add_baselines(Db *db, int64_t run)
{
    db_run(db,
           "INSERT INTO evidence (run, kind, continues, name, digest, baseline)"
           "    SELECT ?1, kind, 0, name || ' of run ' || run, digest, run FROM evidence"
           "    WHERE kind = 'passed log' AND run IN ("
           "        SELECT id FROM runs"
           "        WHERE green AND (user_command, folder) IS"
           "            (SELECT user_command, folder FROM runs WHERE id = ?1)"
           "        ORDER BY id DESC LIMIT ?2)"
           "    ORDER BY run",
           "ii", run, (int64_t)LIMIT_BASELINES);
}

/*
 * A workbench has opened the runs that it shows. A note typed at the shell is about what a command
 * last showed, or would show now, or else about the run that has just ended.
 */
void recordings_cite(Session *session)
{
    Db *db = session->db;
    for (unsigned i = 0; i < session->opened->len; i++)
        db_run(db, "UPDATE runs SET cited = 1 WHERE id = ?", "i",
               g_array_index(session->opened, int64_t, i));
    db_run(db,
           "UPDATE runs SET cited = 1 WHERE id IN ("
           "    SELECT run FROM results WHERE id IN (SELECT max(id) FROM results GROUP BY command)"
           "    UNION SELECT max(run) FROM evidence JOIN runs ON runs.id = run"
           "        WHERE NOT green AND baseline ISNULL GROUP BY kind"
           "    UNION SELECT max(id) FROM runs WHERE status NOTNULL)",
           "");
}

/* The oldest recording that is within both limits. The newest always is. */
static int64_t oldest_recent(Db *db)
{
    g_autoptr(DbQuery) row =
        db_query(db,
                 "SELECT id, (SELECT sum(length(data)) FROM evidence JOIN chunks USING (digest)"
                 "            WHERE run = runs.id AND baseline ISNULL)"
                 "    FROM runs WHERE status NOTNULL ORDER BY id DESC LIMIT ?",
                 "i", (int64_t)LIMIT_RECORDINGS);
    int64_t oldest = 0;
    for (size_t bytes = 0; db_next(row); oldest = db_integer(row, 0)) {
        bytes += (size_t)db_integer(row, 1);
        if (oldest && bytes > LIMIT_RECORDINGS_BYTES)
            break;
    }
    return oldest;
}

void recordings_prune(Db *db)
{
    db_run(
        db,
        "WITH kept AS ("
        "    SELECT id FROM runs WHERE id >= ? OR status ISNULL OR cited"
        "    UNION SELECT max(id) FROM runs WHERE status NOTNULL GROUP BY user_command, folder, "
        "green)"
        "DELETE FROM runs WHERE id NOT IN kept"
        "    AND id NOT IN (SELECT baseline FROM evidence WHERE baseline NOTNULL AND run IN kept)",
        "i", oldest_recent(db));
    db_run(db, "DELETE FROM chunks WHERE digest NOT IN (SELECT digest FROM evidence)", "");
}

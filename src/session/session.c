#include "session/session.h"

#include "base/date.h"
#include "base/db_salvage.h"
#include "session/origin.h"

/* "CLPS" */
#define APPLICATION_ID 0x434c5053

/* Released files are compared with this text, apart from white space, so it must not change. */
static const char version_4[] =
    "CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL);"

    /* Numbers are never reused, because users and notes cite them. */
    "CREATE TABLE runs ("
    "    id INTEGER PRIMARY KEY AUTOINCREMENT,"
    "    created INTEGER NOT NULL,"
    "    command TEXT NOT NULL,"
    "    commit_hash TEXT,"
    "    dirty INTEGER NOT NULL,"
    /* Both are NULL unless "culprit run" recorded it. */
    "    status INTEGER,"
    "    green INTEGER,"
    /* Set once a note may be about it. */
    "    cited INTEGER NOT NULL DEFAULT 0);"

    /* The digest is the SHA-256 of the decoded text. The path is NULL for what was piped. */
    "CREATE TABLE evidence ("
    "    id INTEGER PRIMARY KEY,"
    "    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,"
    "    kind TEXT NOT NULL,"
    "    continues INTEGER NOT NULL,"
    "    name TEXT NOT NULL,"
    "    path TEXT,"
    "    digest TEXT NOT NULL,"
    /* The green run whose log this is, in a red run that is compared with it. */
    "    baseline INTEGER);"
    "CREATE INDEX evidence_by_run ON evidence (run);"

    /* A digest's chunks, in order, are a gzip file of its text. */
    "CREATE TABLE chunks ("
    "    digest TEXT NOT NULL,"
    "    number INTEGER NOT NULL,"
    "    data BLOB NOT NULL,"
    "    PRIMARY KEY (digest, number));"

    "CREATE TABLE results ("
    "    id INTEGER PRIMARY KEY AUTOINCREMENT,"
    "    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,"
    "    command TEXT NOT NULL,"
    "    created INTEGER NOT NULL,"
    "    request TEXT NOT NULL,"
    "    answer TEXT NOT NULL,"
    "    UNIQUE (run, command));"

    "CREATE TABLE notes ("
    "    id INTEGER PRIMARY KEY AUTOINCREMENT,"
    "    created INTEGER NOT NULL,"
    "    text TEXT NOT NULL,"
    "    commit_hash TEXT,"
    "    path TEXT,"
    "    function TEXT,"
    "    digest TEXT,"
    "    first_line INTEGER NOT NULL,"
    "    last_line INTEGER NOT NULL,"
    "    quote TEXT);"

    /* A mark that is not confirmed is ruled out. */
    "CREATE TABLE marks ("
    "    id INTEGER PRIMARY KEY,"
    "    confirmed INTEGER NOT NULL,"
    "    subject TEXT NOT NULL,"
    "    name TEXT NOT NULL,"
    "    label TEXT NOT NULL,"
    "    author TEXT NOT NULL,"
    "    created INTEGER NOT NULL,"
    "    UNIQUE (subject, name));"

    /* What a bisection's runs of a command on a commit gave. Status and output are the last's. */
    "CREATE TABLE trials ("
    "    command TEXT NOT NULL,"
    "    commit_hash TEXT NOT NULL,"
    "    runs INTEGER NOT NULL,"
    "    status INTEGER NOT NULL,"
    "    output TEXT NOT NULL,"
    "    PRIMARY KEY (command, commit_hash));"

    /* Apart from the marks, since a subject may have both. */
    "CREATE TABLE pins ("
    "    id INTEGER PRIMARY KEY,"
    "    subject TEXT NOT NULL,"
    "    name TEXT NOT NULL,"
    "    label TEXT NOT NULL,"
    "    created INTEGER NOT NULL,"
    "    commit_hash TEXT,"
    "    path TEXT,"
    "    function TEXT,"
    "    digest TEXT,"
    "    first_line INTEGER NOT NULL,"
    "    last_line INTEGER NOT NULL,"
    "    quote TEXT,"
    "    UNIQUE (subject, name));";

/* Version 4 had these only within a recording's "[-C FOLDER ]run -- COMMAND" and a mark's label. */
static const char version_5[] =
    "ALTER TABLE runs ADD COLUMN user_command TEXT;"
    "ALTER TABLE runs ADD COLUMN folder TEXT;"
    "UPDATE runs SET user_command = substr(command, instr(command, 'run -- ') + 7),"
    "    folder = iif(command LIKE '-C %',"
    "        substr(command, 4, instr(command, ' run -- ') - 4), NULL)"
    "    WHERE status NOTNULL;"

    /* What a recording depended on outside the repository; see record/surroundings.h. */
    "CREATE TABLE surroundings ("
    "    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,"
    "    kind TEXT NOT NULL,"
    "    name TEXT NOT NULL,"
    "    value TEXT NOT NULL,"
    "    PRIMARY KEY (run, kind, name));"

    "ALTER TABLE marks ADD COLUMN command TEXT;"
    "UPDATE marks SET command = substr(label, instr(label, '; the first to fail: ') + 21)"
    "    WHERE author = 'bisect' AND instr(label, '; the first to fail: ');"

    /* A row with outcomes is one run, and its hash is followed by what else tells it apart. */
    "ALTER TABLE trials ADD COLUMN outcomes TEXT;"

    /* A run that has no row here has its failures read from its logs. */
    "CREATE TABLE test_counts ("
    "    run INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,"
    "    passed INTEGER NOT NULL,"
    "    skipped INTEGER NOT NULL,"
    "    only_failing TEXT);"

    /* The scope is 0 for a test, 1 for the build and 2 for the whole command. */
    "CREATE TABLE failures ("
    "    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,"
    "    place INTEGER NOT NULL,"
    "    scope INTEGER NOT NULL,"
    "    name TEXT NOT NULL,"
    "    runner TEXT,"
    "    selector TEXT,"
    "    message TEXT,"
    "    path TEXT,"
    "    line INTEGER NOT NULL,"
    "    kind TEXT,"
    "    site TEXT,"
    "    output TEXT,"
    "    hidden_log TEXT,"
    "    group_number INTEGER NOT NULL,"
    "    has_crashed INTEGER NOT NULL,"
    "    PRIMARY KEY (run, place));";

#define OLDEST_VERSION 4

static const char *const migrations[] = { version_4, version_5 };

static const DbFormat format = {
    .noun = "session",
    .application_id = APPLICATION_ID,
    .migrations = migrations,
    .version = OLDEST_VERSION + G_N_ELEMENTS(migrations) - 1,
    .retired = OLDEST_VERSION - 1,
    .is_kept = true,
    .if_damaged = "it is left as it is; start another with culprit session new or --session FILE, "
                  "and save what can still be read with culprit session export FILE",
};

static char *read_state(Db *db, const char *key)
{
    g_autoptr(DbQuery) row = db_query(db, "SELECT value FROM state WHERE key = ?", "t", key);
    return db_next(row) ? g_strdup(db_text(row, 0)) : NULL;
}

/* Takes @db, which may be NULL. */
static Session *session_of(Db *db, const char *path, const char *folder, GError **error)
{
    if (!db)
        return NULL;

    g_autoptr(Session) session = g_new(Session, 1);
    *session = (Session){ g_canonicalize_filename(path, NULL), db,
                          g_array_new(false, false, sizeof(int64_t)) };

    db_begin(db, DB_READ);
    g_autofree char *known = read_state(db, "folder");
    bool ok = db_end(db, error);
    if (ok && !known && folder) {
        db_begin(db, DB_WRITE);
        db_run(db, "INSERT OR IGNORE INTO state VALUES ('folder', ?), ('created', ?)", "ti", folder,
               date_now());
        ok = db_end(db, error);
    }
    return ok ? g_steal_pointer(&session) : NULL;
}

Session *session_open(const char *path, const char *folder, GError **error)
{
    return session_of(db_open(path, &format, error), path, folder, error);
}

Session *session_open_unchanged(const char *path, GError **error)
{
    return session_of(db_open_unchanged(path, &format, error), path, NULL, error);
}

Session *session_salvage(const char *damaged, const char *path, GPtrArray *losses, GError **error)
{
    g_autoptr(Session) session =
        db_salvage(damaged, path, &format, losses, error) ? session_open(path, NULL, error) : NULL;
    if (!session)
        return NULL;

    /* Logs and results are worth having without their run's own row. */
    db_begin(session->db, DB_WRITE);
    db_run(session->db,
           "INSERT OR IGNORE INTO runs (id, created, command, dirty)"
           "    SELECT run, 0, '(its command is lost)', 0"
           "    FROM (SELECT run FROM evidence UNION SELECT run FROM results"
           "        UNION SELECT run FROM test_counts UNION SELECT run FROM failures)"
           "    WHERE typeof(run) = 'integer'",
           "");
    return db_end(session->db, error) ? g_steal_pointer(&session) : NULL;
}

bool session_check(Session *session, GError **error)
{
    db_begin(session->db, DB_READ);
    db_check(session->db);
    return db_end(session->db, error);
}

void session_close(Session *session)
{
    db_close(session->db);
    g_array_unref(session->opened);
    g_free(session->path);
    g_free(session);
}

bool session_summarise(Session *session, SessionSummary *summary, GError **error)
{
    Db *db = session->db;
    db_begin(db, DB_READ);
    summary->folder = read_state(db, "folder");
    summary->runs = db_run(db, "SELECT count(*) FROM runs", "");
    summary->notes = db_run(db, "SELECT count(*) FROM notes", "");
    summary->marks = db_run(db, "SELECT count(*) FROM marks", "");
    summary->pins = db_run(db, "SELECT count(*) FROM pins", "");
    summary->updated = db_run(db,
                              "SELECT max(created) FROM (SELECT created FROM results UNION ALL"
                              "    SELECT created FROM runs UNION ALL"
                              "    SELECT created FROM notes UNION ALL"
                              "    SELECT created FROM marks UNION ALL"
                              "    SELECT created FROM pins UNION ALL"
                              "    SELECT CAST(value AS INTEGER) FROM state WHERE key = 'created')",
                              "");
    return db_end(db, error);
}

void session_summary_clear(SessionSummary *summary)
{
    g_free(summary->folder);
}

bool session_save_result(Session *session, const char *command, const SavedResult *result,
                         GError **error)
{
    g_autofree char *request = json_to_line(result->request);
    g_autofree char *answer = json_to_line(result->answer);
    db_begin(session->db, DB_WRITE);
    db_run(session->db,
           "INSERT OR REPLACE INTO results (run, command, created, request, answer)"
           "    VALUES (?, ?, ?, ?, ?)",
           "ititt", result->run, command, date_now(), request, answer);
    return db_end(session->db, error);
}

static void read_result(Db *db, const char *command, int64_t run, SavedResult *result)
{
    g_autoptr(DbQuery) row =
        db_query(db,
                 "SELECT run, request, answer FROM results WHERE command = ? AND ? IN (0, run)"
                 "    ORDER BY id DESC LIMIT 1",
                 "ti", command, run);
    /* An answer that cannot be read counts as none, or its command would be run unasked. */
    json_t *answer =
        db_next(row) ? json_loads(db_required_text(row, 2), JSON_ALLOW_NUL, NULL) : NULL;
    if (answer)
        *result = (SavedResult){ db_integer(row, 0), json_loads(db_required_text(row, 1), 0, NULL),
                                 answer };
}

bool session_load_result(Session *session, const char *command, int64_t run, SavedResult *result,
                         GError **error)
{
    db_begin(session->db, DB_READ);
    read_result(session->db, command, run, result);
    return db_end(session->db, error);
}

void saved_result_clear(SavedResult *result)
{
    json_decref(result->request);
    json_decref(result->answer);
}

bool session_save_view(Session *session, const json_t *view, GError **error)
{
    g_autofree char *text = json_to_line(view);
    db_begin(session->db, DB_WRITE);
    db_run(session->db, "INSERT OR REPLACE INTO state VALUES ('view', ?)", "t", text);
    origin_claim_view(session->db);
    return db_end(session->db, error);
}

json_t *session_load_view(Session *session)
{
    db_begin(session->db, DB_READ);
    g_autofree char *text = read_state(session->db, "view");
    bool is_own = origin_owns_view(session->db);
    db_end(session->db, NULL);

    g_autoptr(json_t) view = text ? json_loads(text, 0, NULL) : NULL;
    if (!is_own)
        json_object_del(view, "unanswered");
    return json_is_object(view) ? g_steal_pointer(&view) : NULL;
}

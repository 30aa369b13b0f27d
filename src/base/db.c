#include "base/db.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <unistd.h>

/* How long to wait for another process's write. */
#define BUSY_TIMEOUT_MS 30000
#define CACHE_BUSY_TIMEOUT_MS 400

#define WAL_TRIES 5
#define WAL_RETRY_US 10000

struct Db {
    sqlite3 *handle;
    char *path;
    const DbFormat *format;
    GHashTable *queries; /* by the address of their SQL */
    GMutex lock;
    GError *error;
};

struct DbQuery {
    Db *db;
    sqlite3_stmt *statement; /* NULL if it has not compiled */
};

/* Takes an SQLite status, and keeps the first failure. */
static bool succeeded(Db *db, int status)
{
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE)
        return true;
    if (db->error)
        return false;

    if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB)
        return error_set(&db->error, ERROR_DAMAGED, "%s is damaged, or is no %s (%s)", db->path,
                         db->format->noun, sqlite3_errstr(status));
    return error_set(&db->error, status == SQLITE_BUSY ? ERROR_BUSY : ERROR_FAILED,
                     "cannot use the %s %s: %s", db->format->noun, db->path,
                     sqlite3_errmsg(db->handle));
}

static void run_script(Db *db, const char *sql)
{
    if (!db->error)
        succeeded(db, sqlite3_exec(db->handle, sql, NULL, NULL, NULL));
}

void db_begin(Db *db, DbAccess access)
{
    g_mutex_lock(&db->lock);
    if (access == DB_WRITE)
        db_run(db, "BEGIN IMMEDIATE", "");
    else if (access == DB_READ)
        db_run(db, "BEGIN", "");
}

bool db_end(Db *db, GError **error)
{
    if (!sqlite3_get_autocommit(db->handle))
        db_run(db, "COMMIT", "");
    if (!sqlite3_get_autocommit(db->handle))
        sqlite3_exec(db->handle, "ROLLBACK", NULL, NULL, NULL);

    bool ok = !db->error || error_pass(error, &db->error);
    g_mutex_unlock(&db->lock);
    return ok;
}

bool db_has_failed(const Db *db)
{
    return db->error != NULL;
}

void db_fail(Db *db, GError *cause)
{
    if (db->error)
        g_error_free(cause);
    else
        db->error = cause;
}

static int bind(sqlite3_stmt *statement, int place, char type, va_list *args)
{
    if (type == 'i')
        return sqlite3_bind_int64(statement, place, va_arg(*args, int64_t));
    if (type == 't')
        return sqlite3_bind_text(statement, place, va_arg(*args, const char *), -1, SQLITE_STATIC);

    g_assert(type == 'b');
    Slice blob = va_arg(*args, Slice);
    return sqlite3_bind_blob64(statement, place, blob.len ? blob.data : "", blob.len,
                               SQLITE_STATIC);
}

static DbQuery *start(Db *db, const char *sql, const char *types, va_list *args)
{
    DbQuery *query = g_hash_table_lookup(db->queries, sql);
    if (!query) {
        query = g_new0(DbQuery, 1);
        query->db = db;
        g_hash_table_insert(db->queries, (char *)sql, query);
    }
    if (!query->statement && !db->error)
        succeeded(db, sqlite3_prepare_v2(db->handle, sql, -1, &query->statement, NULL));

    for (int i = 0; types[i] && !db->error; i++)
        succeeded(db, bind(query->statement, i + 1, types[i], args));
    return query;
}

DbQuery *db_query(Db *db, const char *sql, const char *types, ...)
{
    va_list args;
    va_start(args, types);
    DbQuery *query = start(db, sql, types, &args);
    va_end(args);
    return query;
}

void db_query_end(DbQuery *query)
{
    sqlite3_reset(query->statement);
}

bool db_next(DbQuery *query)
{
    if (query->db->error)
        return false;
    int status = sqlite3_step(query->statement);
    return succeeded(query->db, status) && status == SQLITE_ROW;
}

int64_t db_integer(DbQuery *query, int column)
{
    return sqlite3_column_int64(query->statement, column);
}

const char *db_text(DbQuery *query, int column)
{
    return (const char *)sqlite3_column_text(query->statement, column);
}

Slice db_blob(DbQuery *query, int column)
{
    const char *data = sqlite3_column_blob(query->statement, column);
    return (Slice){ data ? data : "", (size_t)sqlite3_column_bytes(query->statement, column) };
}

int64_t db_run(Db *db, const char *sql, const char *types, ...)
{
    va_list args;
    va_start(args, types);
    g_autoptr(DbQuery) query = start(db, sql, types, &args);
    va_end(args);

    if (!db_next(query))
        return 0;
    int64_t first = db_integer(query, 0);
    while (db_next(query))
        continue;
    return first;
}

/* The file's version: 0 when it is empty. */
static int64_t read_version(Db *db)
{
    const DbFormat *format = db->format;
    int64_t owner = db_run(db, "PRAGMA application_id", "");
    int64_t version = db_run(db, "PRAGMA user_version", "");
    bool is_empty = !owner && !version && !db_run(db, "SELECT count(*) FROM sqlite_master", "");
    if (db->error || is_empty)
        return 0;

    if (owner != format->application_id || version < 1)
        error_set(&db->error, ERROR_DAMAGED, "%s is a database, but no culprit %s", db->path,
                  format->noun);
    else if (version > format->version)
        error_set(&db->error, ERROR_FAILED,
                  "%s is a %s of version %" G_GINT64_FORMAT
                  ", and this culprit reads up to %d; use a newer culprit",
                  db->path, format->noun, version, format->version);
    return version;
}

static bool migrate(Db *db, GError **error)
{
    const DbFormat *format = db->format;
    db_begin(db, DB_READ);
    int64_t version = read_version(db);
    if (!db_end(db, error))
        return false;
    if (version == format->version)
        return true;

    /* Another process may have got there first, so look again under the write lock. */
    db_begin(db, DB_WRITE);
    for (version = read_version(db); !db->error && version < format->version; version++)
        run_script(db, format->migrations[version]);
    g_autofree char *stamp = g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                             format->application_id, format->version);
    run_script(db, stamp);
    return db_end(db, error);
}

static void query_free(void *data)
{
    DbQuery *query = data;
    sqlite3_finalize(query->statement);
    g_free(query);
}

static Db *db_new(const char *name, const DbFormat *format)
{
    Db *db = g_new0(Db, 1);
    db->path = g_strdup(name);
    db->format = format;
    db->queries = g_hash_table_new_full(NULL, NULL, NULL, query_free);
    g_mutex_init(&db->lock);
    return db;
}

Db *db_open_foreign(const char *name, Slice bytes, const DbFormat *format, GError **error)
{
    g_autoptr(Db) db = db_new(name, format);
    sqlite3_int64 size = (sqlite3_int64)bytes.len;
    if (!succeeded(db, sqlite3_open(":memory:", &db->handle)) ||
        !succeeded(db, sqlite3_deserialize(db->handle, "main", (unsigned char *)bytes.data, size,
                                           size, SQLITE_DESERIALIZE_READONLY))) {
        error_pass(error, &db->error);
        return NULL;
    }
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    return g_steal_pointer(&db);
}

Db *db_open(const char *path, const DbFormat *format, GError **error)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd >= 0) {
        close(fd);
    } else if (!g_file_test(path, G_FILE_TEST_EXISTS)) {
        error_from_errno(error, "cannot create the %s %s", format->noun, path);
        return NULL;
    }

    g_autofree char *whole = g_canonicalize_filename(path, NULL); /* never taken for a URI */
    g_autoptr(Db) db = db_new(whole, format);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    if (!succeeded(db, sqlite3_open_v2(db->path, &db->handle, flags, NULL))) {
        error_pass(error, &db->error);
        return NULL;
    }
    sqlite3_busy_timeout(db->handle, format->is_cache ? CACHE_BUSY_TIMEOUT_MS : BUSY_TIMEOUT_MS);
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_ENABLE_FKEY, 1, NULL);
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    /* SQLite does not wait when two processes both switch a new file to WAL, so try a few times. */
    for (int tries = 0;
         format->is_cache && tries < WAL_TRIES &&
         sqlite3_exec(db->handle, "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL", NULL,
                      NULL, NULL) == SQLITE_BUSY;
         tries++)
        g_usleep(WAL_RETRY_US);
    return migrate(db, error) ? g_steal_pointer(&db) : NULL;
}

void db_close(Db *db)
{
    g_hash_table_unref(db->queries);
    sqlite3_close(db->handle);
    g_mutex_clear(&db->lock);
    g_free(db->path);
    g_free(db);
}

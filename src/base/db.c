#include "base/db_internal.h"

#include "base/db_journal.h"

#include <glib/gstdio.h>

void db_fail_damaged(Db *db, const char *symptom)
{
    const char *way_out = db->format->if_damaged;
    if (db->error)
        return;
    db->is_damaged = true;
    error_set(&db->error, ERROR_DAMAGED, "%s is damaged, or is not a %s (%s)%s%s", db->path,
              db->format->noun, symptom, way_out ? "; " : "", way_out ? way_out : "");
}

/* SQLite's own words for these speak of databases, and leave out what the system said. */
static const char *explain(const Db *db, int status)
{
    int number = sqlite3_system_errno(db->handle);
    if (status == SQLITE_BUSY)
        return "another process is writing to it; try again when that has ended";
    if (status == SQLITE_FULL)
        return "the disk is full";
    if (sqlite3_extended_errcode(db->handle) == SQLITE_READONLY_DBMOVED)
        return "it has been deleted or moved";
    if (status == SQLITE_READONLY)
        return "it or its folder is read-only";
    if (!number && status == SQLITE_IOERR)
        sqlite3_file_control(db->handle, NULL, SQLITE_FCNTL_LAST_ERRNO, &number);
    return number && (status == SQLITE_IOERR || status == SQLITE_CANTOPEN)
               ? g_strerror(number)
               : sqlite3_errmsg(db->handle);
}

bool db_succeeded(Db *db, int status)
{
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE)
        return true;

    if (status == SQLITE_CORRUPT || status == SQLITE_NOTADB)
        db_fail_damaged(db, sqlite3_errstr(status));
    else if (!db->error)
        error_set(&db->error, status == SQLITE_BUSY ? ERROR_BUSY : ERROR_FAILED,
                  "cannot use the %s %s: %s", db->format->noun, db->path, explain(db, status));
    return false;
}

static bool has_sound_pages(Db *db)
{
    g_autoptr(DbQuery) row = db_query(db, "PRAGMA quick_check(1)", "");
    return !db_next(row) || g_strcmp0(db_text(row, 0), "ok") == 0;
}

void db_check(Db *db)
{
    /* SQLite reads what is missing of the last page as zeros. */
    GStatBuf status;
    int64_t page_size = db_run(db, "PRAGMA page_size", "");
    if (page_size && g_stat(db->path, &status) == 0 && status.st_size % page_size)
        db_fail_damaged(db, "it is cut short");
    if (!has_sound_pages(db))
        db_fail_damaged(db, "one of its pages is corrupt");
    db->is_checked = !db->error;
}

bool db_refuse_stray(const char *stray, const char *path, GError **error)
{
    return error_set(error, ERROR_FAILED,
                     "%s is in the way: SQLite needs that name for %s, but the file is not its "
                     "journal; rename one of the two",
                     stray, path);
}

/* The user chooses where a kept file lies, and so may have files of their own beside it. */
static void check_neighbours(Db *db)
{
    const char *path = sqlite3_db_filename(db->handle, "main");
    if (db->error || sqlite3_txn_state(db->handle, NULL) != SQLITE_TXN_NONE)
        return;
    if (db_wal_is_stray(db->handle))
        db_refuse_stray(sqlite3_filename_wal(path), db->path, &db->error);
    else if (db_journal_is_stray(db->handle))
        db_refuse_stray(sqlite3_filename_journal(path), db->path, &db->error);
}

void db_begin(Db *db, DbAccess access)
{
    g_mutex_lock(&db->lock);
    if (db->format->is_kept)
        check_neighbours(db);
    if (access == DB_WRITE)
        db_run(db, "BEGIN IMMEDIATE", "");
    else if (access == DB_READ)
        db_run(db, "BEGIN", "");
    if (access == DB_WRITE && db->format->is_kept && !db->is_checked)
        db_check(db);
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

bool db_is_damaged(const Db *db)
{
    return db->is_damaged;
}

const char *db_path(const Db *db)
{
    return db->path;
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
        db_succeeded(db, sqlite3_prepare_v2(db->handle, sql, -1, &query->statement, NULL));

    for (int i = 0; types[i] && !db->error; i++)
        db_succeeded(db, bind(query->statement, i + 1, types[i], args));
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
    return db_succeeded(query->db, status) && status == SQLITE_ROW;
}

int64_t db_integer(DbQuery *query, int column)
{
    return sqlite3_column_int64(query->statement, column);
}

const char *db_text(DbQuery *query, int column)
{
    return (const char *)sqlite3_column_text(query->statement, column);
}

const char *db_required_text(DbQuery *query, int column)
{
    const char *text = db_text(query, column);
    if (!text)
        db_fail_damaged(query->db, "a value is missing");
    return text ? text : "";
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

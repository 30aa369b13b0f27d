/*
 * Opens a file that may be old, newer, damaged or a stranger's. Its schema is code that SQLite
 * would run, so triggers and views are off, and the rest must be just what our steps build.
 */
#include "base/db_internal.h"

#include "base/db_journal.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

/* How long to wait for another process's write. */
#define BUSY_TIMEOUT_MS 30000
#define CACHE_BUSY_TIMEOUT_MS 400

#define WAL_TRIES 5
#define WAL_RETRY_US 10000

static void query_free(void *data)
{
    DbQuery *query = data;
    sqlite3_finalize(query->statement);
    g_free(query);
}

/* @file is what SQLite opens, and @path what messages name. A failure is left in the Db. */
static Db *connect_to(const char *file, const char *path, const DbFormat *format)
{
    Db *db = g_new0(Db, 1);
    db->path = g_strdup(path);
    db->format = format;
    db->queries = g_hash_table_new_full(NULL, NULL, NULL, query_free);
    g_mutex_init(&db->lock);

    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX;
    if (!db_succeeded(db, sqlite3_open_v2(file, &db->handle, flags, NULL)))
        return db;
    sqlite3_busy_timeout(db->handle, format->is_cache ? CACHE_BUSY_TIMEOUT_MS : BUSY_TIMEOUT_MS);
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_ENABLE_FKEY, 1, NULL);
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_ENABLE_TRIGGER, 0, NULL);
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_ENABLE_VIEW, 0, NULL);
    sqlite3_exec(db->handle, "PRAGMA cell_size_check = ON", NULL, NULL, NULL);
    return db;
}

void db_close(Db *db)
{
    g_hash_table_unref(db->queries);
    sqlite3_close(db->handle);
    g_mutex_clear(&db->lock);
    g_clear_error(&db->error);
    g_free(db->path);
    g_free(db);
}

static void run_script(Db *db, const char *sql)
{
    if (!db->error)
        db_succeeded(db, sqlite3_exec(db->handle, sql, NULL, NULL, NULL));
}

/* @from is 0 for an empty file. */
static void run_steps(Db *db, int64_t from, int64_t to)
{
    const DbFormat *format = db->format;
    g_assert(format->retired < to && to <= format->version);
    for (int64_t version = from ? from : format->retired; !db->error && version < to; version++)
        run_script(db, format->migrations[version - format->retired]);
}

/* It leaves out what SQLite writes by itself: statistics, and the columns of FTS5's tables. */
static char *describe_schema(Db *db)
{
    g_autoptr(DbQuery) row =
        db_query(db,
                 "SELECT printf('%s %s %s;', type, name, iif(sql GLOB 'CREATE TABLE ''*', '', sql))"
                 "    FROM sqlite_master WHERE name NOT GLOB 'sqlite_stat[1-4]' ORDER BY name",
                 "");
    GString *text = g_string_new(NULL);
    while (db_next(row))
        for (const char *at = db_required_text(row, 0); *at; at++)
            if (!g_ascii_isspace(*at))
                g_string_append_c(text, *at);
    return g_string_free(text, false);
}

static void check_schema(Db *db, int64_t version)
{
    g_autoptr(Db) model = connect_to(":memory:", db->path, db->format);
    run_steps(model, 0, version);
    g_autofree char *expected = describe_schema(model);
    g_autofree char *found = describe_schema(db);
    if (model->error)
        db_fail(db, g_steal_pointer(&model->error));
    else if (!g_str_equal(expected, found))
        db_fail_damaged(db, "its tables are not those that culprit makes");
}

/* An error in SQL that is this plain can only come from the file's header. */
static void load_schema(Db *db)
{
    int status = sqlite3_exec(db->handle, "SELECT 1 FROM sqlite_master LIMIT 1", NULL, NULL, NULL);
    db_succeeded(db, status == SQLITE_ERROR ? SQLITE_CORRUPT : status);
}

/* The file's version: 0 when it is empty. */
static int64_t read_version(Db *db)
{
    const DbFormat *format = db->format;
    int64_t owner = db_run(db, "PRAGMA application_id", "");
    int64_t version = db_run(db, "PRAGMA user_version", "");
    if (!db->error && version <= format->version)
        load_schema(db);
    bool is_empty = !owner && !version && !db_run(db, "SELECT count(*) FROM sqlite_master", "");
    if (db->error || is_empty)
        return 0;

    if (owner != format->application_id || version < 1)
        error_set(&db->error, ERROR_DAMAGED, "%s is a database, but not a culprit %s", db->path,
                  format->noun);
    else if (version > format->version)
        error_set(&db->error, format->is_cache ? ERROR_DAMAGED : ERROR_FAILED,
                  "%s is a %s of version %" G_GINT64_FORMAT
                  ", and this culprit reads up to %d; use a newer culprit",
                  db->path, format->noun, version, format->version);
    else if (version <= format->retired)
        error_set(&db->error, ERROR_FAILED,
                  "%s is a %s of version %" G_GINT64_FORMAT
                  ", and this culprit reads none before %d; it is left as it is, so start a new %s",
                  db->path, format->noun, version, format->retired + 1, format->noun);
    else
        check_schema(db, version);
    return version;
}

static bool migrate(Db *db, GError **error)
{
    /* Another process may have got there first, so look again under the write lock. */
    const DbFormat *format = db->format;
    db_begin(db, DB_WRITE);
    int64_t version = read_version(db);
    run_steps(db, version, format->version);
    if (!version && format->is_kept && !db->error)
        db_succeeded(db, db_journal_identify(db->handle));
    g_autofree char *stamp = g_strdup_printf("PRAGMA application_id = %d; PRAGMA user_version = %d",
                                             format->application_id, format->version);
    run_script(db, stamp);
    return db_end(db, error);
}

static bool is_writable(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    return access(path, W_OK) == 0 && access(folder, W_OK) == 0;
}

/* An old file that cannot be written is read through a temporary copy, which can be migrated. */
static Db *migrate_copy(Db *db, GError **error)
{
    g_autoptr(Db) copy = connect_to("", db->path, db->format);
    sqlite3_backup *backup =
        copy->error ? NULL : sqlite3_backup_init(copy->handle, "main", db->handle, "main");
    if (backup) {
        db_succeeded(copy, sqlite3_backup_step(backup, -1));
        sqlite3_backup_finish(backup);
    }
    if (!migrate(copy, error))
        return NULL;
    run_script(copy, "PRAGMA query_only = ON");
    return g_steal_pointer(&copy);
}

/* SQLite does not wait when two processes both switch a new file to WAL, so try a few times. */
static void use_wal(Db *db)
{
    for (int tries = 0; tries < WAL_TRIES; tries++) {
        if (sqlite3_exec(db->handle, "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL", NULL,
                         NULL, NULL) != SQLITE_BUSY)
            return;
        g_usleep(WAL_RETRY_US);
    }
}

static bool create(const char *path, const char *noun, GError **error)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd >= 0)
        close(fd);
    else if (errno != EEXIST)
        return error_from_errno(error, "cannot create the %s %s", noun, path);
    return g_file_test(path, G_FILE_TEST_IS_REGULAR) ||
           error_set(error, ERROR_FAILED, "cannot use the %s %s: it is not a plain file", noun,
                     path);
}

bool db_check_new_name(const char *path, GError **error)
{
    /* Another process that makes the file makes its journal later, hence the order. */
    static const char *const suffixes[] = { "-journal", "-wal" };
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        g_autofree char *neighbour = g_strconcat(path, suffixes[i], NULL);
        GStatBuf status;
        if (g_lstat(neighbour, &status) == 0 && g_lstat(path, &status) < 0)
            return db_refuse_stray(neighbour, path, error);
    }
    return true;
}

static Db *open_file(const char *path, const DbFormat *format, bool may_migrate, GError **error)
{
    if ((format->is_kept && !db_check_new_name(path, error)) || !create(path, format->noun, error))
        return NULL;

    g_autofree char *whole = g_canonicalize_filename(path, NULL); /* never taken for a URI */
    g_autoptr(Db) db = connect_to(whole, whole, format);
    if (db->error) {
        error_pass(error, &db->error);
        return NULL;
    }
    if (format->is_cache)
        use_wal(db);

    db_begin(db, DB_READ);
    int64_t version = read_version(db);
    if (!db_end(db, error))
        return NULL;
    if (version && version < format->version && !(may_migrate && is_writable(whole)))
        return migrate_copy(db, error);
    return version == format->version || migrate(db, error) ? g_steal_pointer(&db) : NULL;
}

Db *db_open(const char *path, const DbFormat *format, GError **error)
{
    return open_file(path, format, true, error);
}

Db *db_open_unchanged(const char *path, const DbFormat *format, GError **error)
{
    return open_file(path, format, false, error);
}

Db *db_open_foreign(const char *name, Slice bytes, const DbFormat *format, GError **error)
{
    g_autoptr(Db) db = connect_to(":memory:", name, format);
    sqlite3_int64 size = (sqlite3_int64)bytes.len;
    if (db->error ||
        !db_succeeded(db, sqlite3_deserialize(db->handle, "main", (unsigned char *)bytes.data, size,
                                              size, SQLITE_DESERIALIZE_READONLY))) {
        error_pass(error, &db->error);
        return NULL;
    }
    return g_steal_pointer(&db);
}

static void remove_companion(const char *path, const char *suffix)
{
    g_autofree char *companion = g_strconcat(path, suffix, NULL);
    g_unlink(companion);
}

bool db_remove(const char *path, GError **error)
{
    /* Of a link, only the link goes, and SQLite's files are beside what it leads to. */
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    g_autofree char *wal = g_strconcat(path, "-wal", NULL);
    sqlite3 *handle = NULL;
    bool is_open = !g_file_test(path, G_FILE_TEST_IS_SYMLINK) &&
                   sqlite3_open_v2(whole, &handle, SQLITE_OPEN_READONLY, NULL) == SQLITE_OK;
    bool owns_journal = is_open && !db_journal_is_stray(handle);
    bool owns_wal = is_open && g_file_test(wal, G_FILE_TEST_EXISTS) && !db_wal_is_stray(handle);
    sqlite3_close(handle);

    if (g_unlink(path) < 0)
        return error_from_errno(error, "cannot delete %s", path);
    if (owns_journal)
        remove_companion(path, "-journal");
    if (owns_wal) {
        remove_companion(path, "-wal");
        remove_companion(path, "-shm");
    }
    return true;
}

/*
 * A thin layer over SQLite, in which values only ever reach SQL as bound parameters.
 *
 * Errors are sticky: after the first, statements do nothing and yield no rows, until db_end()
 * reports it. Code can so run several statements and look once. Threads may share a
 * Db if each keeps its statements between db_begin() and db_end().
 */
#pragma once

#include "base/error.h"
#include "base/slice.h"

#include <stdint.h>

typedef struct Db Db;
typedef struct DbQuery DbQuery;

/* What marks a file as one of our formats, and the steps that build it. */
typedef struct {
    const char *noun; /* for messages: "session" */
    int application_id;
    /*
     * The first step makes the oldest version that is read, and each other one the next version.
     * Released steps never change.
     */
    const char *const *migrations;
    int version;
    int retired;   /* versions up to this one are no longer read */
    bool is_cache; /* readers never wait for a writer, writers wait briefly, and a crash may lose
                      the last writes */
    bool is_kept;  /* the user's work: it is checked whole before it is first written to */
    const char *if_damaged; /* the way out, for messages; may be NULL */
} DbFormat;

/*
 * Opens @path, creating it with mode 0600 if absent, and brings it up to the format's version in
 * one transaction. A file of another kind, or of a newer or a retired version, is refused
 * untouched, and so is one whose tables are not what the steps build. An old file that is read-only
 * can still be read.
 */
Db *db_open(const char *path, const DbFormat *format, GError **error);

/* The same, but an old file is read as if it were read-only. */
Db *db_open_unchanged(const char *path, const DbFormat *format, GError **error);

/*
 * Opens another program's database for reading, from @bytes, which it borrows. Its views are
 * refused, since one can be endless. Of @format only the noun counts.
 */
Db *db_open_foreign(const char *name, Slice bytes, const DbFormat *format, GError **error);

void db_close(Db *db);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Db, db_close)

/* The absolute path of the file. */
const char *db_path(const Db *db);

/* Whether any transaction so far has met damage. */
bool db_is_damaged(const Db *db);

/* Fails if there is no file at @path, but one has a name that SQLite would need beside it. */
bool db_check_new_name(const char *path, GError **error);

/* Deletes the file at @path, and those beside it that SQLite made for it. */
bool db_remove(const char *path, GError **error);

typedef enum {
    DB_READ,
    DB_WRITE,
    DB_NO_TRANSACTION, /* for what SQLite refuses within one, such as VACUUM */
} DbAccess;

void db_begin(Db *db, DbAccess access);

/* Commits; or, after an error, rolls back and reports it. */
bool db_end(Db *db, GError **error);

bool db_has_failed(const Db *db);

/* Reads every page, and fails the transaction with ERROR_DAMAGED if one is broken. */
void db_check(Db *db);

/* Makes the transaction fail with @cause, which it takes. */
void db_fail(Db *db, GError *cause);

/*
 * Starts a statement. @types has a letter for each argument: i for int64_t, t for a string that
 * may be NULL, b for a Slice kept as a blob. @sql must be a literal, as it is compiled only once.
 */
DbQuery *db_query(Db *db, const char *sql, const char *types, ...);
void db_query_end(DbQuery *query);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DbQuery, db_query_end)

/* Steps to the next row. Its strings and blobs are lent until the next step. */
bool db_next(DbQuery *query);
int64_t db_integer(DbQuery *query, int column);
const char *db_text(DbQuery *query, int column);
Slice db_blob(DbQuery *query, int column);

/* For a column that is NOT NULL. If it is, the file is damaged, and this gives "". */
const char *db_required_text(DbQuery *query, int column);

/* Runs a statement to its end. Returns the first column of its first row, or 0. */
int64_t db_run(Db *db, const char *sql, const char *types, ...);

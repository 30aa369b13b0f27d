/* What db.c, which runs statements, shares with db_file.c, which opens and checks files. */
#pragma once

#include "base/db.h"

#include <sqlite3.h>

struct Db {
    sqlite3 *handle;
    char *path;
    const DbFormat *format;
    GHashTable *queries; /* by the address of their SQL */
    GMutex lock;
    GError *error;
    bool is_checked, is_damaged;
};

struct DbQuery {
    Db *db;
    sqlite3_stmt *statement; /* NULL if it has not compiled */
};

/* Takes an SQLite status, and keeps the first failure. */
bool db_succeeded(Db *db, int status);

/* Fails the transaction with ERROR_DAMAGED, unless it has failed already. */
void db_fail_damaged(Db *db, const char *symptom);

/* Sets the error for a file @stray that has the name of a journal of @path. */
bool db_refuse_stray(const char *stray, const char *path, GError **error);

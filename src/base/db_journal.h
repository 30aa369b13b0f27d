/*
 * Tells a database's own journal from any other file of that name. SQLite does not ask: it deletes
 * whatever is called NAME-journal or NAME-wal, or plays it into the database.
 */
#pragma once

#include "base/db_internal.h"

/*
 * Whether a file has the name of the journal, or of the write-ahead log, of @handle's database and
 * is not that. @handle must be between transactions.
 */
bool db_journal_is_stray(sqlite3 *handle);
bool db_wal_is_stray(sqlite3 *handle);

/* Gives a new database, in the transaction that makes it, a number that its journals will carry. */
int db_journal_identify(sqlite3 *handle);

/*
 * A journal does not name its database, but it holds pages as they were before the transaction,
 * nearly always the first among them. That has a count of commits, and a count of changes to the
 * schema, which we start at a random number. The layouts are in SQLite's "Database File Format".
 *
 * The database is read through SQLite's own descriptor, since closing another would drop every lock
 * that this process has on it.
 */
#include "base/db_journal.h"

#include <errno.h>
#include <fcntl.h>
#include <glib.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define JOURNAL_MAGIC "\xd9\xd5\x05\xf9\x20\xa1\x63\xd7"
#define MAGIC_BYTES 8
#define MOST_PAGE_BYTES 65536

/* More than a file's schema ever changes. */
#define LEAST_IDENTITY 65536
#define MOST_SCHEMA_CHANGES 256

enum {
    JOURNAL_RECORDS = 8,
    JOURNAL_PAGES = 16,
    JOURNAL_SECTOR_SIZE = 20,
    JOURNAL_PAGE_SIZE = 24,
    JOURNAL_HEADER_BYTES = 28,
};

enum {
    HEADER_WRITE_VERSION = 18,
    HEADER_COMMITS = 24,
    HEADER_PAGES = 28,
    HEADER_SCHEMA_CHANGES = 40,
    HEADER_BYTES = 100,
    WRITE_VERSION_WAL = 2,
};

typedef struct {
    uint32_t pages, page_size, sector_size;
    bool has_first_page;
    bool differs; /* some page of it is not as the database has it */
    unsigned char first_page[HEADER_BYTES];
} Journal;

static uint32_t number_at(const unsigned char *bytes, size_t offset)
{
    uint32_t number;
    memcpy(&number, bytes + offset, sizeof number);
    return GUINT32_FROM_BE(number);
}

static bool is_block_size(uint32_t size)
{
    return size >= 32 && size <= MOST_PAGE_BYTES && !(size & (size - 1));
}

static sqlite3_file *file_of(sqlite3 *handle)
{
    sqlite3_file *file = NULL;
    sqlite3_file_control(handle, "main", SQLITE_FCNTL_FILE_POINTER, &file);
    return file;
}

/* It is in segments, each a header and then records: a page's number, its bytes and a checksum. */
static void read_records(int fd, sqlite3_file *database, Journal *journal)
{
    size_t size = journal->page_size, record_size = size + 2 * sizeof(uint32_t);
    g_autofree unsigned char *record = g_malloc(record_size), *page = g_malloc(size);
    const unsigned char *saved = record + sizeof(uint32_t);
    unsigned char header[JOURNAL_HEADER_BYTES];
    off_t at = 0;
    while (pread(fd, header, sizeof header, at) == sizeof header &&
           memcmp(header, JOURNAL_MAGIC, MAGIC_BYTES) == 0) {
        at += journal->sector_size;
        for (uint32_t left = number_at(header, JOURNAL_RECORDS); left; left--) {
            if (pread(fd, record, record_size, at) != (ssize_t)record_size)
                return;
            at += (off_t)record_size;
            int64_t number = number_at(record, 0);
            if (!number)
                return;
            database->pMethods->xRead(database, page, (int)size, (number - 1) * (int64_t)size);
            journal->differs |= memcmp(page, saved, size) != 0;
            if (number == 1) {
                journal->has_first_page = true;
                memcpy(journal->first_page, saved, HEADER_BYTES);
            }
        }
        at = (at + journal->sector_size - 1) / journal->sector_size * journal->sector_size;
    }
}

static bool is_sound_without_journal(const char *path)
{
    g_autofree char *address = g_filename_to_uri(path, NULL, NULL);
    g_autofree char *uri = g_strconcat(address, "?immutable=1", NULL);
    sqlite3 *handle = NULL;
    sqlite3_stmt *check = NULL;
    sqlite3_open_v2(uri, &handle, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, NULL);
    sqlite3_db_config(handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_prepare_v2(handle, "PRAGMA integrity_check(1)", -1, &check, NULL);
    bool is_sound = sqlite3_step(check) == SQLITE_ROW &&
                    g_strcmp0((const char *)sqlite3_column_text(check, 0), "ok") == 0;
    sqlite3_finalize(check);
    sqlite3_close(handle);
    return is_sound;
}

static bool belongs(int fd, sqlite3_file *database, const char *path)
{
    /* A journal starts empty, and gets its magic and its count only when it has to be played. */
    static const unsigned char unfinished[MAGIC_BYTES + sizeof(uint32_t)];
    unsigned char start[JOURNAL_HEADER_BYTES], header[HEADER_BYTES];
    ssize_t got = pread(fd, start, sizeof start, 0);
    if (got != sizeof start)
        return got == 0;
    Journal journal = { number_at(start, JOURNAL_PAGES), number_at(start, JOURNAL_PAGE_SIZE),
                        number_at(start, JOURNAL_SECTOR_SIZE) };
    if ((memcmp(start, JOURNAL_MAGIC, MAGIC_BYTES) != 0 &&
         memcmp(start, unfinished, sizeof unfinished) != 0) ||
        journal.page_size < HEADER_BYTES || !is_block_size(journal.page_size) ||
        !is_block_size(journal.sector_size))
        return false;

    sqlite3_int64 size = 0;
    database->pMethods->xFileSize(database, &size);
    database->pMethods->xRead(database, header, sizeof header, 0);
    uint32_t commits = number_at(header, HEADER_COMMITS);
    if (!journal.pages)
        return commits <= 1;

    read_records(fd, database, &journal);
    if (journal.has_first_page) {
        uint32_t identity = number_at(journal.first_page, HEADER_SCHEMA_CHANGES);
        if (number_at(header, HEADER_SCHEMA_CHANGES) - identity > MOST_SCHEMA_CHANGES)
            return false;
        if (commits == number_at(journal.first_page, HEADER_COMMITS) + 1)
            return true; /* the commit had begun */
        if (memcmp(header, journal.first_page, HEADER_BYTES) != 0)
            return false;
        if (identity >= LEAST_IDENTITY)
            return true;
    }

    /* With no identity to go by, it must change nothing, or the database must be half written. */
    return number_at(header, HEADER_PAGES) == journal.pages &&
           (!journal.differs || size > (int64_t)journal.pages * journal.page_size ||
            !is_sound_without_journal(path));
}

static bool is_being_written(sqlite3_file *database)
{
    int is_reserved = 0;
    database->pMethods->xCheckReservedLock(database, &is_reserved);
    return is_reserved;
}

bool db_journal_is_stray(sqlite3 *handle)
{
    const char *path = sqlite3_db_filename(handle, "main");
    struct stat status;
    if (!path || !*path || lstat(sqlite3_filename_journal(path), &status) < 0)
        return false;
    if (!S_ISREG(status.st_mode))
        return true;

    /* The lock keeps the database as it is. A live writer's journal is its own affair. */
    sqlite3_file *database = file_of(handle);
    if (database->pMethods->xLock(database, SQLITE_LOCK_SHARED) != SQLITE_OK)
        return false;
    int fd = open(sqlite3_filename_journal(path), O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    bool is_stray =
        !is_being_written(database) && (fd >= 0 ? !belongs(fd, database, path) : errno != ENOENT);
    if (fd >= 0)
        close(fd);
    database->pMethods->xUnlock(database, SQLITE_LOCK_NONE);
    return is_stray;
}

bool db_wal_is_stray(sqlite3 *handle)
{
    const char *path = sqlite3_db_filename(handle, "main");
    struct stat status;
    if (!path || !*path || lstat(sqlite3_filename_wal(path), &status) < 0)
        return false;

    unsigned char header[HEADER_BYTES];
    sqlite3_file *database = file_of(handle);
    database->pMethods->xRead(database, header, sizeof header, 0);
    return header[HEADER_WRITE_VERSION] != WRITE_VERSION_WAL;
}

int db_journal_identify(sqlite3 *handle)
{
    g_autofree char *sql = g_strdup_printf("PRAGMA schema_version = %d",
                                           g_random_int_range(LEAST_IDENTITY, G_MAXINT32 / 2));
    sqlite3_db_config(handle, SQLITE_DBCONFIG_DEFENSIVE, 0, NULL);
    int status = sqlite3_exec(handle, sql, NULL, NULL, NULL);
    sqlite3_db_config(handle, SQLITE_DBCONFIG_DEFENSIVE, 1, NULL);
    return status;
}

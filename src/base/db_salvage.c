/*
 * SQLite reads nothing of a file whose header or schema is broken, or which is cut short. So a copy
 * gets a new first page, whose schema has only our tables, with no indexes. Each row is then sought
 * by itself, so that a broken page costs only the rows that are on it. The pages below a broken one
 * are found by looking at every page that nothing leads to.
 */
#include "base/db_salvage.h"

#include "base/db_internal.h"
#include "base/save.h"

#include <fcntl.h>
#include <unistd.h>

#define USUAL_PAGE_SIZE 4096
#define SQLITE_MAGIC "SQLite format 3"

/* After so many numbers in a row lead to a broken page, the steps between them grow. */
#define SINGLE_STEPS 100000

enum {
    HEADER_PAGE_SIZE = 16,
    HEADER_PAGES = 28,
    HEADER_FREE_LIST = 32,
    HEADER_VERSION = 60,
    HEADER_APPLICATION = 68,
    HEADER_BYTES = 100,
};

enum {
    PAGE_CELLS = 3,
    LEAF_POINTERS = 8,
    BRANCH_LAST_CHILD = 8,
    BRANCH_POINTERS = 12,
    KIND_BRANCH = 0x05,
    KIND_LEAF = 0x0d,
};

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3, sqlite3_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

typedef struct {
    char *name;
    char *columns; /* as in CREATE TABLE */
    char *places;  /* a "?" for each */
    int64_t root;
    size_t width; /* the number of columns */
    bool is_whole;
} Table;

static void table_clear(void *data)
{
    Table *table = data;
    g_free(table->name);
    g_free(table->columns);
    g_free(table->places);
}

static int number_at(const unsigned char *header, size_t offset)
{
    int32_t number;
    memcpy(&number, header + offset, sizeof number);
    return GINT32_FROM_BE(number);
}

/* NULL if it does not compile, which SQLite takes for a statement whose every step fails. */
G_GNUC_PRINTF(2, 3) static sqlite3_stmt *prepare(sqlite3 *handle, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *sql = g_strdup_vprintf(format, args);
    va_end(args);
    sqlite3_stmt *statement = NULL;
    sqlite3_prepare_v2(handle, sql, -1, &statement, NULL);
    return statement;
}

/* With a writable schema, SQLite passes over what it cannot make sense of. */
static sqlite3 *open_leniently(const char *path)
{
    sqlite3 *handle = NULL;
    sqlite3_open_v2(path, &handle, SQLITE_OPEN_READWRITE, NULL);
    sqlite3_db_config(handle, SQLITE_DBCONFIG_TRUSTED_SCHEMA, 0, NULL);
    sqlite3_exec(handle, "PRAGMA writable_schema = ON; PRAGMA cell_size_check = ON", NULL, NULL,
                 NULL);
    return handle;
}

/* Where the damaged schema does not tell a table's first page, it is where our steps put it. */
static GArray *list_tables(Db *model, const char *damaged_path)
{
    GArray *tables = g_array_new(false, false, sizeof(Table));
    g_array_set_clear_func(tables, table_clear);
    g_autoptr(sqlite3) damaged = open_leniently(damaged_path);
    g_autoptr(DbQuery) row =
        db_query(model,
                 "SELECT t.name, group_concat(c.name || iif(c.pk AND t.sql LIKE"
                 "        '% ' || c.name || ' INTEGER PRIMARY KEY%', ' INTEGER PRIMARY KEY', '')),"
                 "    group_concat('?'), t.rootpage, count(*)"
                 "    FROM sqlite_master t, pragma_table_info(t.name) c"
                 "    WHERE t.type = 'table' AND t.name NOT GLOB 'sqlite_*' GROUP BY t.rootpage",
                 "");
    while (db_next(row)) {
        Table table = { g_strdup(db_text(row, 0)), g_strdup(db_text(row, 1)),
                        g_strdup(db_text(row, 2)), db_integer(row, 3), (size_t)db_integer(row, 4) };
        g_autoptr(sqlite3_stmt) root =
            prepare(damaged, "SELECT rootpage FROM sqlite_master WHERE name = ?");
        if (root && sqlite3_bind_text(root, 1, table.name, -1, SQLITE_STATIC) == SQLITE_OK &&
            sqlite3_step(root) == SQLITE_ROW)
            table.root = sqlite3_column_int64(root, 0);
        g_array_append_val(tables, table);
    }
    return tables;
}

static bool replace_first_page(const char *path, uint64_t size, int page_size, const GArray *tables,
                               GError **error)
{
    g_autoptr(sqlite3) blank = open_leniently(":memory:");
    g_autoptr(GString) sql = g_string_new(NULL);
    g_string_printf(sql, "PRAGMA page_size = %d; PRAGMA user_version = 1;", page_size);
    for (unsigned i = 0; i < tables->len; i++) {
        const Table *table = &g_array_index(tables, Table, i);
        g_string_append_printf(sql,
                               "INSERT INTO sqlite_master VALUES ('table', '%s', '%s', "
                               "%" G_GINT64_FORMAT ", 'CREATE TABLE %s (%s)');",
                               table->name, table->name, table->root, table->name, table->columns);
    }
    sqlite3_exec(blank, sql->str, NULL, NULL, NULL);
    unsigned char *page = sqlite3_serialize(blank, "main", NULL, 0);
    if (!page)
        return error_set(error, ERROR_FAILED, "%s", sqlite3_errmsg(blank));

    /* With no count of pages, the file's size counts. Part of a page would be read as whole. */
    memset(page + HEADER_PAGES, 0, sizeof(uint32_t));
    int fd = open(path, O_WRONLY | O_CLOEXEC);
    bool ok = (fd >= 0 && ftruncate(fd, (off_t)(size - size % (uint64_t)page_size)) == 0 &&
               write(fd, page, (size_t)page_size) == page_size) ||
              error_from_errno(error, "cannot write %s", path);
    if (fd >= 0)
        close(fd);
    sqlite3_free(page);
    return ok;
}

/* Moves @id on to the first row from there: SQLITE_ROW, SQLITE_DONE or a failure. */
static int seek_row(sqlite3_stmt *seek, int64_t *id)
{
    sqlite3_bind_int64(seek, 1, *id);
    int status = sqlite3_step(seek);
    int64_t found = status == SQLITE_ROW ? sqlite3_column_int64(seek, 0) : *id;
    sqlite3_reset(seek);
    if (found < *id || found > G_MAXINT32)
        return SQLITE_CORRUPT;
    *id = found;
    return status;
}

/* A row that breaks a constraint is damaged; any other failure to write it is @to's. */
static bool copy_row(sqlite3_stmt *read, int64_t id, sqlite3_stmt *insert, Db *to)
{
    sqlite3_bind_int64(read, 1, id);
    bool is_copied = sqlite3_step(read) == SQLITE_ROW;
    if (is_copied) {
        for (int i = 0; i < sqlite3_column_count(read); i++)
            sqlite3_bind_value(insert, i + 1, sqlite3_column_value(read, i));
        int status = sqlite3_step(insert);
        is_copied = status != SQLITE_CONSTRAINT && db_succeeded(to, status);
        sqlite3_reset(insert);
    }
    sqlite3_reset(read);
    return is_copied;
}

/* Returns whether nothing is lost. */
static bool copy_table(sqlite3 *from, const Table *table, Db *to, size_t *copied)
{
    const char *name = table->name;
    g_autoptr(sqlite3_stmt) seek =
        prepare(from, "SELECT rowid FROM %s WHERE rowid >= ? ORDER BY rowid LIMIT 1", name);
    g_autoptr(sqlite3_stmt) read = prepare(from, "SELECT * FROM %s WHERE rowid = ?", name);
    g_autoptr(sqlite3_stmt) insert =
        prepare(to->handle, "INSERT INTO %s VALUES (%s)", name, table->places);
    if (!seek || !read || !insert)
        return false;

    bool is_whole = true;
    int64_t misses = 0;
    for (int64_t id = 1; id <= G_MAXINT32 && !to->error; id += misses > SINGLE_STEPS ? id : 1) {
        int status = seek_row(seek, &id);
        if (status == SQLITE_DONE)
            break;
        misses = status == SQLITE_ROW ? 0 : misses + 1;
        if (status == SQLITE_ROW && copy_row(read, id, insert, to))
            ++*copied;
        else
            is_whole = false;
    }
    return is_whole;
}

/* Pages that a broken one has cut off from their table. */

typedef struct {
    const unsigned char *bytes;
    size_t size, count; /* of one page, and of the pages */
    bool *is_reached;   /* by number, from 1 */
} Pages;

static size_t short_at(const unsigned char *page, size_t offset)
{
    return (size_t)page[offset] << 8 | page[offset + 1];
}

/* NULL if there is no such page, or it has been reached before. */
static const unsigned char *reach(Pages *pages, int64_t number)
{
    if (number < 2 || (size_t)number > pages->count || pages->is_reached[number])
        return NULL;
    pages->is_reached[number] = true;
    return pages->bytes + (size_t)(number - 1) * pages->size;
}

static void reach_tree(Pages *pages, int64_t number, unsigned depth)
{
    const unsigned deepest = 20;
    const unsigned char *page = reach(pages, number);
    if (!page || page[0] != KIND_BRANCH || depth > deepest)
        return;
    reach_tree(pages, number_at(page, BRANCH_LAST_CHILD), depth + 1);
    size_t cells = MIN(short_at(page, PAGE_CELLS), (pages->size - BRANCH_POINTERS) / 2);
    for (size_t i = 0; i < cells; i++) {
        size_t cell = short_at(page, BRANCH_POINTERS + 2 * i);
        if (cell + 4 <= pages->size)
            reach_tree(pages, number_at(page, cell), depth + 1);
    }
}

/* A free page may still hold rows that were deleted. */
static void reach_free_list(Pages *pages, int first)
{
    for (const unsigned char *trunk = reach(pages, first); trunk;
         trunk = reach(pages, number_at(trunk, 0)))
        for (size_t i = 0; i < MIN((size_t)number_at(trunk, 4), pages->size / 4 - 2); i++)
            reach(pages, number_at(trunk, 8 + 4 * i));
}

static size_t read_varint(const unsigned char *page, size_t size, size_t *at)
{
    size_t value = 0;
    while (*at < size) {
        unsigned char byte = page[(*at)++];
        value = value << 7 | (byte & 0x7fu);
        if (!(byte & 0x80))
            break;
    }
    return value;
}

/* A cell has its length, its row's number, and then a header with a type for each column. */
static size_t width_of_leaf(const unsigned char *page, size_t size)
{
    size_t at = short_at(page, LEAF_POINTERS), width = 0;
    if (page[0] != KIND_LEAF || !short_at(page, PAGE_CELLS))
        return 0;
    read_varint(page, size, &at);
    read_varint(page, size, &at);
    size_t start = at, length = read_varint(page, size, &at);
    for (; at < size && at - start < length; width++)
        read_varint(page, size, &at);
    return width;
}

/* The one broken table that has @width columns, or NULL. */
static Table *owner_of(GArray *tables, size_t width)
{
    Table *owner = NULL;
    for (unsigned i = 0; i < tables->len; i++) {
        Table *table = &g_array_index(tables, Table, i);
        if (table->is_whole || table->width != width)
            continue;
        if (owner)
            return NULL;
        owner = table;
    }
    return owner;
}

/* Each such leaf is read as if it were all of its table. */
static bool copy_cut_off_leaves(const char *path, int page_size, int free_list, GArray *tables,
                                Db *to, size_t *copied, GError **error)
{
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
    if (!file)
        return false;
    size_t length = g_mapped_file_get_length(file), size = (size_t)page_size;
    g_autofree bool *is_reached = g_new0(bool, length / size + 1);
    Pages pages = { (const unsigned char *)g_mapped_file_get_contents(file), size, length / size,
                    is_reached };
    for (unsigned i = 0; i < tables->len; i++)
        reach_tree(&pages, g_array_index(tables, Table, i).root, 0);
    reach_free_list(&pages, free_list);

    for (int64_t number = 2; (size_t)number <= pages.count; number++) {
        const unsigned char *page = reach(&pages, number);
        Table *table = page ? owner_of(tables, width_of_leaf(page, size)) : NULL;
        if (!table)
            continue;
        table->root = number;
        if (!replace_first_page(path, length, page_size, tables, error))
            return false;
        g_autoptr(sqlite3) damaged = open_leniently(path);
        copy_table(damaged, table, to, copied);
    }
    return true;
}

bool db_salvage(const char *from, const char *to, const DbFormat *format, GPtrArray *losses,
                GError **error)
{
    unsigned char header[HEADER_BYTES] = { 0 };
    g_autoptr(Input) input = input_open(from, NULL, error);
    if (!input || input_read(input, 0, header, sizeof header, error) < 0)
        return false;

    DbFormat as_written = *format;
    int page_size = USUAL_PAGE_SIZE;
    if (memcmp(header, SQLITE_MAGIC, sizeof SQLITE_MAGIC) == 0) {
        if (number_at(header, HEADER_APPLICATION) != format->application_id)
            return error_set(error, ERROR_DAMAGED, "%s is a database, but not a culprit %s", from,
                             format->noun);
        int stated = header[HEADER_PAGE_SIZE] << 8, version = number_at(header, HEADER_VERSION);
        if (stated >= USUAL_PAGE_SIZE && !(stated & (stated - 1)))
            page_size = stated;
        if (version > format->retired && version < format->version)
            as_written.version = version;
    }

    g_autofree char *copy = g_strconcat(to, ".damaged", NULL);
    g_autoptr(Db) db = save_input(input, copy, error) ? db_open(to, &as_written, error) : NULL;
    if (!db)
        return false;
    sqlite3_db_config(db->handle, SQLITE_DBCONFIG_ENABLE_FKEY, 0, NULL);
    g_autoptr(GArray) tables = list_tables(db, copy);
    if (!replace_first_page(copy, input_size(input), page_size, tables, error))
        return false;

    g_autoptr(sqlite3) damaged = open_leniently(copy);
    size_t copied = 0;
    sqlite3_exec(damaged, "BEGIN", NULL, NULL, NULL);
    db_begin(db, DB_WRITE);
    for (unsigned i = 0; i < tables->len; i++) {
        Table *table = &g_array_index(tables, Table, i);
        table->is_whole = copy_table(damaged, table, db, &copied);
        if (!table->is_whole)
            g_ptr_array_add(losses, g_strdup(table->name));
    }

    GError *cause = NULL;
    if (!copy_cut_off_leaves(copy, page_size, number_at(header, HEADER_FREE_LIST), tables, db,
                             &copied, &cause))
        db_fail(db, cause);
    return db_end(db, error) &&
           (copied || error_set(error, ERROR_DAMAGED,
                                "%s is damaged, or is not a %s, and nothing in it can be read",
                                from, format->noun));
}

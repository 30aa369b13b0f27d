#include "git/cache.h"

#include "base/folder.h"
#include "base/names.h"

#include <glib/gstdio.h>

/* "CLPH" */
#define APPLICATION_ID 0x434c5048

/* A cache is never migrated: a new layout takes a new name. */
#define LAYOUT "history-1"

#define MEMOS_PER_WRITE 2048

static const char layout[] =
    /* index.c explains these four. */
    "CREATE TABLE commits ("
    "    number INTEGER PRIMARY KEY,"
    "    oid BLOB NOT NULL UNIQUE,"
    "    chain_start INTEGER NOT NULL,"
    "    base INTEGER NOT NULL,"
    "    sum INTEGER NOT NULL);"
    "CREATE TABLE paths (id INTEGER PRIMARY KEY, name BLOB NOT NULL UNIQUE);"
    "CREATE TABLE changes ("
    "    path INTEGER, number INTEGER, blob BLOB NOT NULL, sum INTEGER NOT NULL,"
    "    PRIMARY KEY (path, number)) WITHOUT ROWID;"
    "CREATE TABLE pending (oid BLOB PRIMARY KEY) WITHOUT ROWID;"

    "CREATE TABLE memos (key BLOB PRIMARY KEY, value BLOB NOT NULL, sum INTEGER NOT NULL)"
    "    WITHOUT ROWID;";

static const char *const migrations[] = { layout };

static const DbFormat format = { "history index", APPLICATION_ID, migrations, 1, .is_cache = true };

typedef struct {
    void *data;
    size_t size;
    bool is_saved;
} Memo;

struct Cache {
    char *folder, *prefix, *path;

    GRecMutex lock; /* guards the rest */
    Db *db;
    bool has_tried;
    unsigned generation;
    Names *keys;
    GArray *memos;     /* of Memo, by key */
    unsigned examined; /* memos before this one have had their chance to be saved */
};

static void memo_clear(void *memo)
{
    g_free(((Memo *)memo)->data);
}

Cache *cache_new(const char *folder, const char *identity, const char *state)
{
    Cache *cache = g_new0(Cache, 1);
    if (folder) {
        g_autofree char *name = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
        g_autofree char *version = g_compute_checksum_for_string(G_CHECKSUM_SHA256, state, -1);
        cache->folder = g_strdup(folder);
        cache->prefix = g_strdup_printf("%s/%.16s-", folder, name);
        cache->path = g_strdup_printf("%s%.8s." LAYOUT ".db", cache->prefix, version);
    }
    cache->keys = names_new();
    cache->memos = g_array_new(false, false, sizeof(Memo));
    g_array_set_clear_func(cache->memos, memo_clear);
    g_rec_mutex_init(&cache->lock);
    return cache;
}

/* Removes this repository's files, with SQLite's companions; with @keeps_own, only stale ones. */
static void remove_files(const Cache *cache, bool keeps_own)
{
    g_autoptr(GPtrArray) paths = folder_list(cache->folder, "", NULL);
    for (unsigned i = 0; paths && i < paths->len; i++)
        if (g_str_has_prefix(paths->pdata[i], cache->prefix) &&
            !(keeps_own && g_str_has_prefix(paths->pdata[i], cache->path)))
            g_unlink(paths->pdata[i]);
}

static void replace_file(Cache *cache)
{
    g_clear_pointer(&cache->db, db_close);
    remove_files(cache, false);
    cache->db = db_open(cache->path, &format, NULL);
    cache->generation++;
}

static void open_file(Cache *cache)
{
    cache->has_tried = true;
    if (!cache->folder || g_mkdir_with_parents(cache->folder, 0700) < 0)
        return;
    if (!g_file_test(cache->path, G_FILE_TEST_EXISTS))
        remove_files(cache, true);

    g_autoptr(GError) error = NULL;
    cache->db = db_open(cache->path, &format, &error);
    if (error_is(error, ERROR_DAMAGED))
        replace_file(cache);
}

Db *cache_begin(Cache *cache, DbAccess access)
{
    g_rec_mutex_lock(&cache->lock);
    if (!cache->has_tried)
        open_file(cache);

    Db *db = cache->db;
    if (db)
        db_begin(db, access);
    else
        g_rec_mutex_unlock(&cache->lock);
    return db;
}

CacheStatus cache_end(Cache *cache)
{
    g_autoptr(GError) error = NULL;
    db_end(cache->db, &error);
    if (error_is(error, ERROR_DAMAGED))
        replace_file(cache);
    g_rec_mutex_unlock(&cache->lock);

    if (!error)
        return CACHE_DONE;
    return error_is(error, ERROR_BUSY) ? CACHE_BUSY : CACHE_FAILED;
}

bool cache_is_kept(const Cache *cache)
{
    return cache->folder != NULL;
}

unsigned cache_generation(const Cache *cache)
{
    return cache->generation;
}

int64_t cache_sum(int64_t sum, Slice bytes)
{
    return (int64_t)(hash_mix((uint64_t)sum, hash_slice(bytes)) & INT32_MAX);
}

bool cache_verify(Cache *cache, int64_t stored, int64_t computed)
{
    if (stored != computed)
        db_fail(cache->db, g_error_new(CULPRIT_ERROR, ERROR_DAMAGED, "a checksum differs"));
    return stored == computed;
}

static const void *keep(Cache *cache, Slice key, Slice value, bool is_saved)
{
    uint32_t id = names_add(cache->keys, key);
    if (id == cache->memos->len) {
        Memo memo = { g_memdup2(value.data, value.len), value.len, is_saved };
        g_array_append_val(cache->memos, memo);
    }
    return g_array_index(cache->memos, Memo, id).data;
}

static const void *read_memo(Cache *cache, Db *db, Slice key)
{
    g_autoptr(DbQuery) row = db_query(db, "SELECT value, sum FROM memos WHERE key = ?", "b", key);
    if (!db_next(row) ||
        !cache_verify(cache, db_integer(row, 1), cache_sum(cache_sum(0, key), db_blob(row, 0))))
        return NULL;
    return keep(cache, key, db_blob(row, 0), true);
}

const void *cache_recall(Cache *cache, Slice key)
{
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&cache->lock);
    uint32_t id = names_find(cache->keys, key);
    if (id != ID_NONE)
        return g_array_index(cache->memos, Memo, id).data;

    Db *db = cache_begin(cache, DB_NO_TRANSACTION);
    const void *value = db ? read_memo(cache, db, key) : NULL;
    if (db)
        cache_end(cache);
    return value;
}

/* If this fails, the memos are only worked out again some day. */
static void save_memos(Cache *cache)
{
    unsigned id = cache->examined;
    cache->examined = cache->memos->len;
    while (id < cache->memos->len && g_array_index(cache->memos, Memo, id).is_saved)
        id++;

    Db *db = id < cache->memos->len ? cache_begin(cache, DB_WRITE) : NULL;
    for (; db && id < cache->memos->len; id++) {
        const Memo *memo = &g_array_index(cache->memos, Memo, id);
        Slice key = names_get(cache->keys, id), value = { memo->data, memo->size };
        if (!memo->is_saved)
            db_run(db, "INSERT OR IGNORE INTO memos VALUES (?, ?, ?)", "bbi", key, value,
                   cache_sum(cache_sum(0, key), value));
    }
    if (db)
        cache_end(cache);
}

const void *cache_remember(Cache *cache, Slice key, Slice value)
{
    g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&cache->lock);
    const void *kept = keep(cache, key, value, false);
    if (cache->memos->len - cache->examined >= MEMOS_PER_WRITE)
        save_memos(cache);
    return kept;
}

void cache_free(Cache *cache)
{
    save_memos(cache);
    g_clear_pointer(&cache->db, db_close);
    g_array_unref(cache->memos);
    names_free(cache->keys);
    g_rec_mutex_clear(&cache->lock);
    g_free(cache->folder);
    g_free(cache->prefix);
    g_free(cache->path);
    g_free(cache);
}

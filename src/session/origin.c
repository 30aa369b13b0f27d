#include "session/origin.h"

#include <fcntl.h>
#include <sys/stat.h>

#define RUNS_KEY "runs added in"
#define VIEW_KEY "view saved in"

/* NULL, which equals nothing in SQL, if the file has gone. */
static char *identify(const Db *db)
{
    struct statx status = { 0 };
    if (statx(AT_FDCWD, db_path(db), 0, STATX_INO | STATX_BTIME, &status) < 0)
        return NULL;
    if (!(status.stx_mask & STATX_BTIME))
        status.stx_btime = (struct statx_timestamp){ 0 };
    return g_strdup_printf("%" G_GUINT64_FORMAT " %" G_GINT64_FORMAT ".%u", (guint64)status.stx_ino,
                           (gint64)status.stx_btime.tv_sec, status.stx_btime.tv_nsec);
}

static bool is_claimed(Db *db, const char *key)
{
    g_autofree char *identity = identify(db);
    return db_run(db, "SELECT 1 FROM state WHERE key = ? AND value = ?", "tt", key, identity);
}

static void claim(Db *db, const char *key)
{
    g_autofree char *identity = identify(db);
    if (identity)
        db_run(db, "INSERT OR REPLACE INTO state VALUES (?, ?)", "tt", key, identity);
}

bool origin_owns_run(Db *db, int64_t run)
{
    return is_claimed(db, RUNS_KEY) &&
           run > db_run(db, "SELECT value FROM state WHERE key = 'last copied run'", "");
}

void origin_claim_runs(Db *db)
{
    if (is_claimed(db, RUNS_KEY))
        return;
    claim(db, RUNS_KEY);
    db_run(db,
           "INSERT OR REPLACE INTO state SELECT 'last copied run', ifnull(max(id), 0) FROM runs",
           "");
}

bool origin_owns_view(Db *db)
{
    return is_claimed(db, VIEW_KEY);
}

void origin_claim_view(Db *db)
{
    claim(db, VIEW_KEY);
}

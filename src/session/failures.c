#include "session/failures.h"

#include "base/limits.h"

void failures_store(Db *db, int64_t run, const Failures *failures)
{
    db_run(db, "INSERT INTO test_counts VALUES (?, ?, ?, ?)", "iiit", run,
           (int64_t)failures->passed, (int64_t)failures->skipped, failures->only_failing);
    for (unsigned i = 0; i < failures->all->len; i++) {
        const Failure *failure = failures_at(failures, i);
        db_run(db, "INSERT INTO failures VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
               "iiitttttittttii", run, (int64_t)i, (int64_t)failure->scope, failure->name,
               failure->runner, failure->id, failure->message, failure->path,
               (int64_t)failure->line, failure->kind, failure->site,
               i < LIMIT_KEPT_OUTPUTS ? failure->output : NULL, failure->hidden_log,
               (int64_t)failure->group, (int64_t)failure->has_crashed);
    }
}

static void restore_failure(Failures *failures, DbQuery *row)
{
    Failure *failure = failures_add(failures, slice_of(db_required_text(row, 1)), (Slice){ 0 });
    failure->scope = (FailureScope)CLAMP(db_integer(row, 0), FAILURE_TEST, FAILURE_COMMAND);
    failure->runner = g_strdup(db_text(row, 2));
    failure->id = g_strdup(db_text(row, 3));
    failure->message = g_strdup(db_text(row, 4));
    failure->path = g_strdup(db_text(row, 5));
    failure->line = (uint32_t)db_integer(row, 6);
    failure->kind = g_strdup(db_text(row, 7));
    failure->site = g_strdup(db_text(row, 8));
    failure->output = g_strdup(db_text(row, 9));
    failure->hidden_log = g_strdup(db_text(row, 10));
    failure->group = (unsigned)db_integer(row, 11);
    failure->has_crashed = db_integer(row, 12) != 0;
}

Failures *failures_restore(Db *db, int64_t run)
{
    g_autoptr(DbQuery) counts = db_query(
        db, "SELECT passed, skipped, only_failing FROM test_counts WHERE run = ?", "i", run);
    if (!db_next(counts))
        return NULL;

    Failures *failures = failures_new();
    failures->passed = (unsigned)db_integer(counts, 0);
    failures->skipped = (unsigned)db_integer(counts, 1);
    failures->only_failing = g_strdup(db_text(counts, 2));
    g_autoptr(DbQuery) row =
        db_query(db,
                 "SELECT scope, name, runner, selector, message, path, line, kind, site, output,"
                 "    hidden_log, group_number, has_crashed FROM failures WHERE run = ?"
                 " ORDER BY place",
                 "i", run);
    while (db_next(row))
        restore_failure(failures, row);
    return failures;
}

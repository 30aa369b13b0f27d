#include "base/db.h"

#include "tests/unit/unit.h"

#include <glib/gstdio.h>
#include <unistd.h>

static const char *const steps[] = {
    "CREATE TABLE pet (name TEXT UNIQUE)",
    "ALTER TABLE pet ADD legs INTEGER DEFAULT 4",
    "ALTER TABLE pet ADD photo BLOB",
    "ALTER TABLE no_such_table ADD age INTEGER",
};
static const DbFormat first = { "register", 7, steps, 1 };
static const DbFormat third = { "register", 7, steps, 3 };

/* The path of a file in a folder of its own; both go when it is freed. */
typedef char Scratch;

static Scratch *scratch_new(void)
{
    g_autofree char *folder = g_dir_make_tmp("culprit-db-XXXXXX", NULL);
    ck_assert_ptr_nonnull(folder);
    return g_build_filename(folder, "pets", NULL);
}

static void scratch_free(Scratch *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_remove(path);
    g_rmdir(folder);
    g_free(path);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)

static Scratch *register_with_a_cat(const DbFormat *format)
{
    Scratch *path = scratch_new();
    g_autoptr(Db) db = db_open(path, format, NULL);
    db_begin(db, DB_WRITE);
    db_run(db, "INSERT INTO pet (name) VALUES ('cat')", "");
    ck_assert(db_end(db, NULL));
    return path;
}

static int64_t ask(Db *db, const char *sql)
{
    db_begin(db, DB_READ);
    int64_t answer = db_run(db, sql, "");
    ck_assert(db_end(db, NULL));
    return answer;
}

static void assert_refused_untouched(const char *path, const DbFormat *format, const char *words)
{
    g_autofree char *before = NULL;
    g_autofree char *after = NULL;
    size_t size_before, size_after;
    g_autoptr(GError) error = NULL;

    ck_assert(g_file_get_contents(path, &before, &size_before, NULL));
    ck_assert_ptr_null(db_open(path, format, &error));
    assert_error_has(error, words);
    ck_assert(g_file_get_contents(path, &after, &size_after, NULL));
    ck_assert(slice_equal((Slice){ before, size_before }, (Slice){ after, size_after }));
}

TEST(a_new_file_is_private)
{
    g_autoptr(Scratch) path = register_with_a_cat(&first);
    GStatBuf status;
    ck_assert_int_eq(g_stat(path, &status), 0);
    ck_assert_uint_eq(status.st_mode & 0777, 0600);
}

TEST(an_old_file_keeps_its_rows_through_two_migrations)
{
    g_autoptr(Scratch) path = register_with_a_cat(&first);
    g_autoptr(Db) db = db_open(path, &third, NULL);
    ck_assert_int_eq(ask(db, "SELECT legs FROM pet WHERE name = 'cat' AND photo IS NULL"), 4);
    ck_assert_int_eq(ask(db, "PRAGMA user_version"), 3);
}

TEST(a_migration_that_fails_changes_nothing)
{
    g_autoptr(Scratch) path = register_with_a_cat(&first);
    assert_refused_untouched(path, &(DbFormat){ "register", 7, steps, 4 }, "no_such_table");
}

TEST(a_newer_file_is_refused_untouched)
{
    g_autoptr(Scratch) path = register_with_a_cat(&third);
    assert_refused_untouched(path, &first, "use a newer culprit");
}

/* As after the first version was retired: one step makes the second. */
static const char *const later_steps[] = {
    "CREATE TABLE pet (name TEXT UNIQUE, legs INTEGER DEFAULT 4)",
    "ALTER TABLE pet ADD photo BLOB",
};
static const DbFormat later = { "register", 7, later_steps, 3, .retired = 1 };

TEST(a_file_of_a_retired_version_is_refused_untouched)
{
    g_autoptr(Scratch) path = register_with_a_cat(&first);
    assert_refused_untouched(path, &later, "version 1, and this culprit reads none before 2");
}

TEST(the_versions_after_a_retired_one_are_made_and_migrated)
{
    const DbFormat *makers[] = { &(DbFormat){ "register", 7, steps, 2 }, &third, &later };
    for (size_t i = 0; i < G_N_ELEMENTS(makers); i++) {
        g_autoptr(Scratch) path = register_with_a_cat(makers[i]);
        g_autoptr(Db) db = db_open(path, &later, NULL);
        ck_assert_int_eq(ask(db, "SELECT legs FROM pet WHERE photo IS NULL"), 4);
        ck_assert_int_eq(ask(db, "PRAGMA user_version"), 3);
    }
}

TEST(an_old_file_that_is_read_only_is_read_through_a_copy)
{
    g_autoptr(Scratch) path = register_with_a_cat(&first);
    ck_assert_int_eq(g_chmod(path, 0400), 0);
    bool is_writable = g_access(path, W_OK) == 0; /* root writes anything */
    g_autoptr(Db) db = db_open(path, &third, NULL);
    ck_assert_int_eq(ask(db, "SELECT legs FROM pet"), 4);

    g_autoptr(Db) as_it_was = db_open(path, &first, NULL);
    ck_assert_int_eq(as_it_was == NULL, is_writable);
}

TEST(a_foreign_file_is_refused_untouched)
{
    g_autoptr(Scratch) path = register_with_a_cat(&(DbFormat){ "other", 8, steps, 1 });
    assert_refused_untouched(path, &third, "not a culprit register");

    ck_assert(g_file_set_contents(path, "A list of pets, in plain words.\n", -1, NULL));
    assert_refused_untouched(path, &third, "is not a register");
}

TEST(the_first_error_sticks_and_rolls_the_transaction_back)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Scratch) path = register_with_a_cat(&first);
    g_autoptr(Db) db = db_open(path, &first, NULL);

    db_begin(db, DB_WRITE);
    db_run(db, "INSERT INTO pet VALUES (?)", "t", "dog");
    db_run(db, "INSERT INTO pet VALUES (?)", "t", "cat");
    ck_assert_int_eq(db_run(db, "SELECT 1", ""), 0);
    db_fail(db, g_error_new_literal(CULPRIT_ERROR, ERROR_FAILED, "a later error"));
    ck_assert(!db_end(db, &error));
    assert_error_has(error, "UNIQUE");
    ck_assert_int_eq(ask(db, "SELECT count(*) FROM pet"), 1);
}

TEST(bound_values_come_back_as_they_went)
{
    g_autoptr(Scratch) path = scratch_new();
    g_autoptr(Db) db = db_open(path, &first, NULL);
    db_begin(db, DB_READ);
    DbQuery *query =
        db_query(db, "SELECT ?, ?, ?, ?", "ittb", INT64_MIN, "it's; --", NULL, BYTES("a\0b"));
    ck_assert(db_next(query));
    ck_assert_int_eq(db_integer(query, 0), INT64_MIN);
    ck_assert_str_eq(db_text(query, 1), "it's; --");
    ck_assert_ptr_null(db_text(query, 2));
    ck_assert(slice_equal(db_blob(query, 3), BYTES("a\0b")));
    db_query_end(query);
    ck_assert(db_end(db, NULL));
}

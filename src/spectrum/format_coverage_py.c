/* coverage.py's contexts, one for each test: in its JSON report, and in its own SQLite file. */
#include "base/db.h"
#include "base/decode.h"
#include "base/json.h"
#include "base/unpack.h"
#include "spectrum/formats.h"

#include <unistd.h>

/* In an SQLite header, the low byte of user_version. */
#define USER_VERSION_OFFSET 63

typedef struct {
    Import *import;
    const Input *input;
    GHashTable *tests; /* by context */
} Contexts;

bool coverage_py_is_report(Slice head)
{
    return slice_starts(head, "{") &&
           g_strstr_len(head.data, (gssize)head.len, "\"show_contexts\"");
}

bool coverage_py_is_database(Slice head)
{
    return slice_starts(head, "SQLite format 3") &&
           memmem(head.data, head.len, "coverage_schema", strlen("coverage_schema"));
}

/* pytest-cov puts "|run" after the test, and coverage.py may put a "label|" before it. */
static Slice test_name(const char *context)
{
    static const char *const phases[] = { "|setup", "|run", "|teardown", NULL };
    Slice name = slice_of(context);
    const char *phase = strrchr(context, '|');
    if (phase && g_strv_contains(phases, phase))
        name.len = (size_t)(phase - context);
    size_t label = strcspn(context, "|[");
    return label < name.len && context[label] == '|' ? slice_skip(name, label + 1) : name;
}

/* NULL for what ran outside any test. */
static ImportedTest *test_of(Contexts *contexts, const char *context)
{
    if (!context || !test_name(context).len)
        return NULL;
    ImportedTest *test = g_hash_table_lookup(contexts->tests, context);
    if (!test) {
        test = import_test(contexts->import, contexts->input, test_name(context));
        g_hash_table_insert(contexts->tests, g_strdup(context), test);
    }
    return test;
}

static bool check_contexts(const Contexts *contexts, const char *also, GError **error)
{
    return g_hash_table_size(contexts->tests) ||
           error_set(error, ERROR_FAILED,
                     "%s does not say which test ran a line; "
                     "set dynamic_context = test_function, or use pytest --cov-context=test%s",
                     contexts->input->name, also);
}

/* Since version 7.6 the report lists each function's lines. */
static GHashTable *functions_by_line(json_t *regions)
{
    GHashTable *functions = g_hash_table_new(NULL, NULL);
    const char *name;
    json_t *region;
    json_object_foreach(regions, name, region) {
        const json_t *lines = json_object_get(region, "executed_lines");
        for (size_t i = 0; *name && i < json_array_size(lines); i++)
            g_hash_table_insert(functions,
                                GUINT_TO_POINTER(json_integer_value(json_array_get(lines, i))),
                                (char *)name);
    }
    return functions;
}

static void read_reported_file(Contexts *contexts, const char *path, const json_t *report)
{
    Import *import = contexts->import;
    ProjectFile *file = project_files_get(import->files, slice_of(path));
    json_t *regions = json_object_get(report, "functions");
    g_autoptr(GHashTable) functions = functions_by_line(regions);

    const char *key;
    json_t *names;
    json_object_foreach(json_object_get(report, "contexts"), key, names) {
        uint32_t number;
        if (!import_number(slice_of(key), &number))
            continue;
        const char *function = g_hash_table_lookup(functions, GUINT_TO_POINTER(number));
        uint32_t line = regions ? import_line(import, file, function, number)
                                : import_source_line(import, file, number);
        for (size_t i = 0; i < json_array_size(names); i++) {
            ImportedTest *test = test_of(contexts, json_string_value(json_array_get(names, i)));
            if (test)
                import_cover(test, line);
        }
    }
}

bool coverage_py_read_report(Import *import, Input *input, GError **error)
{
    g_autoptr(GString) text = decode_all(input, error);
    if (!text)
        return false;
    json_error_t cause;
    g_autoptr(json_t) report = json_loadb(text->str, text->len, 0, &cause);
    if (!report)
        return error_set(error, ERROR_FAILED, "%s:%d: %s; write it again with coverage json",
                         input->name, cause.line, cause.text);

    g_autoptr(GHashTable) tests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Contexts contexts = { import, input, tests };
    const char *path;
    json_t *file;
    json_object_foreach(json_object_get(report, "files"), path, file) {
        if (!job_check(import->job, error))
            return false;
        read_reported_file(&contexts, path, file);
    }
    return check_contexts(&contexts, ", and then coverage json --show-contexts", error);
}

/* Bit n of a set of lines stands for line n. */
static void read_line_bits(Contexts *contexts, Db *db)
{
    g_autoptr(DbQuery) rows =
        db_query(db,
                 "SELECT path, context, numbits FROM line_bits"
                 "    JOIN file ON file.id = file_id JOIN context ON context.id = context_id"
                 "    WHERE path NOT NULL ORDER BY context_id",
                 "");
    while (!job_is_cancelled(contexts->import->job) && db_next(rows)) {
        ProjectFile *file = project_files_get(contexts->import->files, slice_of(db_text(rows, 0)));
        ImportedTest *test = test_of(contexts, db_text(rows, 1));
        Slice bits = db_blob(rows, 2);
        for (uint32_t line = 0; test && line / CHAR_BIT < bits.len; line++)
            if ((guchar)bits.data[line / CHAR_BIT] >> line % CHAR_BIT & 1)
                import_cover(test, import_source_line(contexts->import, file, line));
    }
}

/* With --branch there are jumps in place of lines. One to a negative line is a return. */
static void read_arcs(Contexts *contexts, Db *db)
{
    g_autoptr(DbQuery) rows =
        db_query(db,
                 "SELECT DISTINCT path, context, tono FROM arc"
                 "    JOIN file ON file.id = file_id JOIN context ON context.id = context_id"
                 "    WHERE path NOT NULL AND tono > 0 ORDER BY context_id",
                 "");
    while (!job_is_cancelled(contexts->import->job) && db_next(rows)) {
        ProjectFile *file = project_files_get(contexts->import->files, slice_of(db_text(rows, 0)));
        ImportedTest *test = test_of(contexts, db_text(rows, 1));
        if (test)
            import_cover(test,
                         import_source_line(contexts->import, file, (uint32_t)db_integer(rows, 2)));
    }
}

static bool unpack_into(Input *input, Input *copy, GError **error)
{
    g_autoptr(Unpacker) unpacker = unpacker_new(input, error);
    for (Slice block; unpacker && unpacker_next(unpacker, &block, error);) {
        if (!block.len)
            return true;
        if (input_size(copy) + block.len > unpack_allowance(input))
            return unpack_refuse_expansion(input->name, error);
        if (!input_append(copy, block, error))
            break;
    }
    return false;
}

/*
 * SQLite needs a plain file with a name, and an input may be compressed or come from a pipe. So a
 * copy is opened, which is given a version because db_open() takes no file without one.
 */
static Db *open_copy(Input *input, GError **error)
{
    static const DbFormat format = { .noun = "coverage.py file", .version = 1 };
    g_autofree char *path = NULL;
    Input copy = { .name = input->name, .fd = g_file_open_tmp("culprit-XXXXXX", &path, error) };
    if (copy.fd < 0)
        return NULL;

    bool is_copied = unpack_into(input, &copy, error) &&
                     (pwrite(copy.fd, "\1", 1, USER_VERSION_OFFSET) == 1 ||
                      error_from_errno(error, "cannot copy %s", input->name));
    close(copy.fd);
    Db *db = is_copied ? db_open(path, &format, error) : NULL;
    unlink(path);
    return db;
}

static bool read_tables(Contexts *contexts, Db *db, GError **error)
{
    db_begin(db, DB_READ);
    read_line_bits(contexts, db);
    read_arcs(contexts, db);
    return db_end(db, error) && job_check(contexts->import->job, error);
}

bool coverage_py_read_database(Import *import, Input *input, GError **error)
{
    g_autoptr(GHashTable) tests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Contexts contexts = { import, input, tests };
    g_autoptr(GError) cause = NULL;
    g_autoptr(Db) db = open_copy(input, &cause);
    if (db && read_tables(&contexts, db, &cause))
        return check_contexts(&contexts, "", error);

    /* SQLite's own message would name the copy. */
    if (error_is(cause, ERROR_DAMAGED))
        return error_set(error, ERROR_DAMAGED,
                         "%s is damaged or truncated; measure the coverage again", input->name);
    g_propagate_prefixed_error(error, g_steal_pointer(&cause), "%s: ", input->name);
    return false;
}

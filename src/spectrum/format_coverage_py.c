/* coverage.py's contexts, one for each test: in its JSON report, and in its own SQLite file. */
#include "base/db.h"
#include "base/decode.h"
#include "base/json.h"
#include "base/limits.h"
#include "base/unpack.h"
#include "spectrum/formats.h"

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
    contexts->import->has_contexts = true;
    return g_hash_table_size(contexts->tests) ||
           error_set(error, ERROR_FAILED,
                     "%s does not say which test ran a line; "
                     "set dynamic_context = test_function, or use pytest --cov-context=test, "
                     "with COVERAGE_CORE=ctrace%s",
                     contexts->input->name, also);
}

/* Since version 7.6 the report lists each function's lines. NULL if one is no number. */
static GHashTable *functions_by_line(json_t *regions)
{
    g_autoptr(GHashTable) functions = g_hash_table_new(NULL, NULL);
    const char *name;
    json_t *region;
    json_object_foreach(regions, name, region) {
        const json_t *lines = json_object_get(region, "executed_lines");
        for (size_t i = 0; *name && i < json_array_size(lines); i++) {
            const json_t *line = json_array_get(lines, i);
            if (!json_is_integer(line))
                return NULL;
            g_hash_table_insert(functions, GUINT_TO_POINTER(json_integer_value(line)),
                                (char *)name);
        }
    }
    return g_steal_pointer(&functions);
}

static bool refuse_line(const char *path, GError **error)
{
    return error_set(error, ERROR_FAILED,
                     "a line of %s is not a whole number; write it again with coverage json", path);
}

static bool read_reported_file(Contexts *contexts, const char *path, const json_t *report,
                               GError **error)
{
    Import *import = contexts->import;
    ProjectFile *file = project_files_get(import->files, slice_of(path));
    json_t *regions = json_object_get(report, "functions");
    g_autoptr(GHashTable) functions = functions_by_line(regions);
    if (!functions)
        return refuse_line(path, error);

    const char *key;
    json_t *names;
    json_object_foreach(json_object_get(report, "contexts"), key, names) {
        uint32_t number;
        if (!import_number(slice_of(key), &number))
            return refuse_line(path, error);
        const char *function = g_hash_table_lookup(functions, GUINT_TO_POINTER(number));
        uint32_t line = regions ? import_line(import, file, function, number)
                                : import_source_line(import, file, number);
        for (size_t i = 0; i < json_array_size(names); i++) {
            ImportedTest *test = test_of(contexts, json_string_value(json_array_get(names, i)));
            if (test)
                import_cover(test, line);
        }
    }
    return import_check(import, error);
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
        if (!read_reported_file(&contexts, path, file, error)) {
            g_prefix_error(error, "%s: ", input->name);
            return false;
        }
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
    while (import_check(contexts->import, NULL) && db_next(rows)) {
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
    while (import_check(contexts->import, NULL) && db_next(rows)) {
        ProjectFile *file = project_files_get(contexts->import->files, slice_of(db_text(rows, 0)));
        ImportedTest *test = test_of(contexts, db_text(rows, 1));
        if (test)
            import_cover(test,
                         import_source_line(contexts->import, file, (uint32_t)db_integer(rows, 2)));
    }
}

static GString *unpack_all(Input *input, GError **error)
{
    g_autoptr(Unpacker) unpacker = unpacker_new(input);
    g_autoptr(GString) bytes = g_string_new(NULL);
    for (Slice block; unpacker_next(unpacker, &block, error);) {
        if (!block.len)
            return g_steal_pointer(&bytes);
        if (bytes->len + block.len > LIMIT_WHOLE_FILE_BYTES) {
            error_set(error, ERROR_FAILED, "%s is larger than %zu MB; measure a part of the suite",
                      input->name, LIMIT_WHOLE_FILE_BYTES >> 20);
            break;
        }
        slice_append(bytes, block);
    }
    return NULL;
}

static const DbFormat format = { .noun = "coverage.py file" };

bool coverage_py_read_database(Import *import, Input *input, GError **error)
{
    g_autoptr(GString) bytes = unpack_all(input, error);
    g_autoptr(Db) db =
        bytes ? db_open_foreign(input->name, slice_of_string(bytes), &format, error) : NULL;
    if (!db)
        return false;

    g_autoptr(GHashTable) tests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Contexts contexts = { import, input, tests };
    db_begin(db, DB_READ);
    read_line_bits(&contexts, db);
    read_arcs(&contexts, db);
    return db_end(db, error) && import_check(import, error) && check_contexts(&contexts, "", error);
}

static bool has_secret_context(Db *db, SecretMasker *masker)
{
    g_autoptr(DbQuery) rows =
        db_query(db, "SELECT context FROM context WHERE context NOT NULL", "");
    while (db_next(rows)) {
        g_autofree char *masked = secret_masker_text(masker, db_text(rows, 0));
        if (!g_str_equal(masked, db_text(rows, 0)))
            return true;
    }
    return false;
}

/* A record for each test and file. Its lines are a set of bits, or else a list apart by commas. */
static void write_tracefile(Db *db, SecretMasker *masker, Input *file)
{
    g_autoptr(DbQuery) rows =
        db_query(db,
                 "SELECT path, context, numbits, numbers FROM ("
                 "    SELECT file_id, context_id, numbits, '' AS numbers FROM line_bits UNION ALL"
                 "    SELECT file_id, context_id, x'', group_concat(DISTINCT tono) FROM arc"
                 "        WHERE tono > 0 GROUP BY file_id, context_id)"
                 "    JOIN file ON file.id = file_id JOIN context ON context.id = context_id"
                 "    WHERE path NOT NULL AND context NOT NULL ORDER BY context_id",
                 "");
    g_autoptr(GString) record = g_string_new(NULL);
    while (db_next(rows)) {
        g_autofree char *name = slice_dup(test_name(db_text(rows, 1)));
        if (!*name)
            continue;
        g_autofree char *masked = g_strdelimit(secret_masker_text(masker, name), "\r\n", ' ');
        g_string_printf(record, "TN:%s\nSF:%s\n", masked, db_text(rows, 0));
        Slice bits = db_blob(rows, 2);
        for (uint32_t line = 0; line / CHAR_BIT < bits.len; line++)
            if ((guchar)bits.data[line / CHAR_BIT] >> line % CHAR_BIT & 1)
                g_string_append_printf(record, "DA:%u,1\n", line);
        for (Slice numbers = slice_of(db_required_text(rows, 3)); numbers.len;) {
            Slice line = slice_cut(&numbers, ',');
            g_string_append_printf(record, "DA:%.*s,1\n", (int)line.len, line.data);
        }
        g_string_append(record, "end_of_record\n");

        GError *cause = NULL;
        if (!input_append(file, slice_of_string(record), &cause)) {
            db_fail(db, cause);
            return;
        }
    }
}

Input *coverage_py_mask_database(Input *input, SecretMasker *masker, GError **error)
{
    g_autoptr(GString) bytes = unpack_all(input, error);
    g_autoptr(Db) db =
        bytes ? db_open_foreign(input->name, slice_of_string(bytes), &format, error) : NULL;
    g_autoptr(Input) file = db ? input_new_scratch(input->name, error) : NULL;
    if (!file)
        return NULL;

    db_begin(db, DB_READ);
    bool has_secret = has_secret_context(db, masker);
    if (has_secret)
        write_tracefile(db, masker, file);
    return db_end(db, error) ? input_ref(has_secret ? file : input) : NULL;
}

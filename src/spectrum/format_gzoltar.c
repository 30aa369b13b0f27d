/*
 * GZoltar's text report. matrix.txt has a row for each test: a 0 or 1 for each line of spectra.csv,
 * then + or -. tests.csv names the rows.
 */
#include "base/table.h"
#include "spectrum/formats.h"
#include "spectrum/rows.h"

#define SEPARATORS ",;\t"
#define HEADER_BYTES 64

/* No name in a class file is longer. */
#define LONGEST_NAME 65536

typedef struct {
    Import *import;
    const Input *spectra;
    GArray *columns;        /* of uint32_t: covered lines, or ID_NONE */
    GPtrArray *names;       /* of the tests */
    GHashTable *test_files; /* the sources of their classes, as a set of paths */
    GHashTable *uses;       /* how many rows so far had each name */
    char separator;         /* in tests.csv */
    unsigned rows;
} Matrix;

static Slice first_line(Slice head)
{
    return rows_cut(&head);
}

/* What a spreadsheet has cut at its commas and quoted, as it was before. */
static char *rejoin(Slice text)
{
    g_autofree char *commas =
        g_strdelimit(slice_dup(slice_head(text, LONGEST_NAME)), SEPARATORS, ',');
    g_autoptr(GPtrArray) cells = table_split(slice_of(commas), ',');
    g_ptr_array_add(cells, NULL);
    return g_strjoinv(",", (GStrv)cells->pdata);
}

/* "org.x$Outer$Inner#method(int):12" or, from early versions, "org.x.Outer$Inner#12" */
static bool is_element(Slice text)
{
    Slice type = slice_cut(&text, '#');
    for (size_t i = 0; i < type.len; i++)
        if (!g_ascii_isalnum(type.data[i]) && (guchar)type.data[i] <= SCHAR_MAX &&
            !strchr("._$-", type.data[i]))
            return false;

    Slice method = slice_cut(&text, ':'), number = slice_cut(&text, ':');
    uint32_t line;
    if (import_number(method, &line))
        return type.len && !number.len;
    return type.len && memchr(method.data, '(', method.len) &&
           (!number.len || import_number(number, &line));
}

bool gzoltar_is_spectra(Slice head)
{
    g_autofree char *joined = rejoin(first_line(head));
    Slice line = slice_of(joined);
    return slice_is_nocase(line, "name") || (is_element(line) && !memchr(line.data, ' ', line.len));
}

/* What parts the cells of @line if it is the header of tests.csv; else 0. */
static char separator_of(Slice line)
{
    Slice head = slice_head(line, HEADER_BYTES);
    char separator = table_find_separator(head, table_is_heading, "outcome");
    g_autoptr(GPtrArray) cells = table_split(head, separator);
    bool is_header = cells->len > 1 && table_is_heading(cells->pdata[0], "name") &&
                     table_is_heading(cells->pdata[1], "outcome");
    return (char)(is_header ? separator : 0);
}

bool gzoltar_is_tests(Slice head)
{
    return separator_of(first_line(head)) != 0;
}

bool gzoltar_is_matrix(Slice head)
{
    Slice row = first_line(head);
    for (size_t i = 0; i < row.len; i++)
        if (!strchr(i % 2 ? " " : "01+-", row.data[i]))
            return false;
    return row.len > 2 && g_ascii_isdigit(row.data[0]);
}

/* "Build#12" is a log's first line as well as an early version's element. */
bool gzoltar_is_surely_spectra(Slice head)
{
    Slice first = rows_cut(&head);
    g_autofree char *second = rejoin(first_line(head));
    return *second ? is_element(slice_of(second)) : memchr(first.data, '(', first.len) != NULL;
}

/* A row ends in its test's outcome, unless @head ends first. */
bool gzoltar_is_surely_matrix(Slice head)
{
    Slice row = first_line(head);
    return byte_is_one_of(row.data[row.len - 1], "+-") || !memchr(head.data, '\n', head.len);
}

bool gzoltar_keep_spectra(Import *import, Input *input, GError **error G_GNUC_UNUSED)
{
    g_queue_push_tail(&import->gzoltar_spectra, input);
    return true;
}

bool gzoltar_keep_tests(Import *import, Input *input, GError **error G_GNUC_UNUSED)
{
    g_queue_push_tail(&import->gzoltar_tests, input);
    return true;
}

static char *path_of(Slice package, Slice classes)
{
    GString *path = g_string_new(NULL);
    slice_append(path, package);
    g_string_append(path, package.len ? "." : "");
    slice_append(path, slice_cut(&classes, '$'));
    g_strdelimit(path->str, ".", '/');
    return g_string_free(g_string_append(path, ".java"), false);
}

static bool take_element(Slice text, void *data, GError **error)
{
    Matrix *matrix = data;
    g_autofree char *joined = rejoin(text);
    text = slice_of(joined);
    if (!text.len || (!matrix->columns->len && slice_is_nocase(text, "name")))
        return true;
    if (!is_element(text))
        return error_set(error, ERROR_FAILED,
                         "expected package$Class#method():line; "
                         "have GZoltar report lines or methods");

    Import *import = matrix->import;
    Slice classes = slice_cut(&text, '#');
    uint32_t number = 0, line;
    bool is_early = import_number(text, &number);
    bool has_package = !is_early && memchr(classes.data, '$', classes.len);
    Slice package = has_package ? slice_cut(&classes, '$') : slice_of("");
    g_autofree char *path = path_of(package, classes);
    ProjectFile *file = project_files_get(import->files, slice_of(path));
    if (g_hash_table_contains(matrix->test_files, path))
        project_files_leave_out(import->files, file);
    if (is_early) {
        line = import_source_line(import, file, number);
    } else {
        Slice method = slice_cut(&text, ':');
        import_number(slice_cut(&text, ':'), &number);
        g_autofree char *type = g_strdelimit(slice_dup(classes), "$", '.');
        g_autofree char *name = g_strdup_printf("%s.%.*s", type, (int)method.len, method.data);
        line = import_line(import, file, name, number);
    }
    g_array_append_val(matrix->columns, line);
    return true;
}

static bool is_outcome(Slice word)
{
    return slice_is(word, "PASS") || slice_is(word, "FAIL") || slice_is(word, "\"PASS\"") ||
           slice_is(word, "\"FAIL\"");
}

/* GZoltar quotes nothing: a name may hold commas, and a stack trace may go on for lines. */
static bool take_test(Slice text, void *data, GError **error G_GNUC_UNUSED)
{
    Matrix *matrix = data;
    if (!matrix->separator) {
        matrix->separator = separator_of(text);
        return true;
    }

    Slice rest = text;
    for (slice_cut(&rest, matrix->separator); rest.len;) {
        Slice field = slice_cut(&rest, matrix->separator), word = slice_trim(field);
        if (is_outcome(word)) {
            Slice name = slice_head(text, (size_t)(field.data - text.data) - 1);
            g_autoptr(GPtrArray) cells = table_split(slice_head(name, LONGEST_NAME), '\n');
            g_ptr_array_add(matrix->names, g_strdup(cells->len ? cells->pdata[0] : ""));
            Slice method = slice_of(matrix->names->pdata[matrix->names->len - 1]),
                  class = slice_cut(&method, '#');
            if (method.len)
                g_hash_table_add(matrix->test_files, path_of(slice_of(""), class));
            break;
        }
    }
    return true;
}

/* Namesakes within one report are different tests, and so are the nameless of different reports. */
static ImportedTest *next_test(Matrix *matrix, TestOutcome outcome)
{
    unsigned row = matrix->rows++;
    char *name = row < matrix->names->len ? matrix->names->pdata[row] : NULL;
    if (!name || !*name) {
        g_autofree char *number = g_strdup_printf("#%u", row + 1);
        g_autofree char *key = g_strdup_printf("%p%s", (const void *)matrix->spectra, number);
        return import_judged_test(matrix->import, key, number, outcome);
    }

    unsigned uses = GPOINTER_TO_UINT(g_hash_table_lookup(matrix->uses, name)) + 1;
    g_hash_table_insert(matrix->uses, name, GUINT_TO_POINTER(uses));
    g_autofree char *key = g_strdup_printf("%u %s", uses, name);
    return import_judged_test(matrix->import, key, name, outcome);
}

static bool take_row(Slice text, void *data, GError **error)
{
    Matrix *matrix = data;
    const GArray *columns = matrix->columns;
    char outcome = text.data[text.len - 1];
    if (outcome != '+' && outcome != '-')
        return error_set(error, ERROR_FAILED, "the row has no test result; end it with + or -");
    if (text.len / 2 != columns->len)
        return error_set(error, ERROR_FAILED,
                         "the row has %zu columns, and %s names %u; give the files of one report",
                         text.len / 2, matrix->spectra->name, columns->len);

    ImportedTest *test = next_test(matrix, outcome == '-' ? TEST_FAILED : TEST_PASSED);
    for (size_t i = 0; i < columns->len; i++) {
        char cell = text.data[2 * i];
        if ((cell != '0' && cell != '1') || !g_ascii_isspace(text.data[2 * i + 1]))
            return error_set(error, ERROR_FAILED, "column %zu is neither 0 nor 1", i + 1);
        if (cell == '1')
            import_cover(test, g_array_index(columns, uint32_t, i));
    }
    return true;
}

bool gzoltar_read_matrix(Import *import, Input *input, GError **error)
{
    Input *spectra = g_queue_pop_head(&import->gzoltar_spectra);
    Input *tests = g_queue_pop_head(&import->gzoltar_tests);
    if (!spectra)
        return error_set(error, ERROR_FAILED,
                         "%s is GZoltar's matrix, and nothing names its columns; "
                         "add spectra.csv, or give their folder",
                         input->name);

    g_autoptr(GArray) columns = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) test_files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GHashTable) uses = g_hash_table_new(g_str_hash, g_str_equal);
    Matrix matrix = { import, spectra, columns, names, test_files, .uses = uses };
    if ((tests && !import_lines(import, tests, take_test, &matrix, error)) ||
        !import_lines(import, spectra, take_element, &matrix, error) ||
        !import_lines(import, input, take_row, &matrix, error))
        return false;
    return !tests || names->len == matrix.rows ||
           error_set(
               error, ERROR_FAILED,
               "%s has %u rows, and %s names %u with PASS or FAIL; give the files of one report",
               input->name, matrix.rows, tests->name, names->len);
}

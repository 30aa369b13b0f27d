#include "eval/ranks_file.h"

#include "base/count.h"
#include "base/limits.h"
#include "base/names.h"
#include "base/table.h"
#include "spectrum/formula.h"
#include "spectrum/rows.h"

#include <math.h>

#define NO_COLUMN G_MAXUINT

static const char *const bug_titles[] = { "bug", "bugid", "bug-id", "id", "name", "fault", NULL };
static const char *const project_titles[] = { "project", "projekt", "repo", "subject", NULL };
static const char *const size_titles[] = { "functions", "methods", "n", NULL };
static const char *const summary_names[] = { "total", "sum", "mean", "average", "median", NULL };

typedef struct {
    const char *name;
    Job *job;
    Line line; /* the one being read */

    char separator;
    GPtrArray *titles;
    GArray *columns; /* for each of the table's formulas, the index of its title */
    unsigned size_column;
    bool names_bugs; /* a column tells the bugs of a project apart */

    Names *bugs;
    RankTable *table;
} Sheet;

static void sheet_clear(Sheet *sheet)
{
    g_clear_pointer(&sheet->titles, g_ptr_array_unref);
    g_array_unref(sheet->columns);
    names_free(sheet->bugs);
    g_clear_pointer(&sheet->table, rank_table_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sheet, sheet_clear)

static const char *cell_at(const GPtrArray *cells, unsigned column)
{
    return column < cells->len ? cells->pdata[column] : "";
}

/* "Sørensen Dice^C" becomes "sorensen-dice-c". */
static char *plain_title(const char *cell)
{
    g_autofree char *lower = g_utf8_strdown(cell, -1);
    GString *title = g_string_new(NULL);
    for (const char *at = g_strdelimit(lower, " _^", '-'); *at; at++)
        if (at[0] != '-' || at[1] != '-')
            g_string_append_c(title, *at);
    g_string_replace(title, "ø", "o", 0);
    return g_string_free(title, false);
}

/* Takes a decimal comma too, but not three digits after the mark: "1,500" has two readings. */
static bool parse_number(const char *cell, double *number)
{
    g_autofree char *text = g_strdelimit(g_strdup(cell), ",", '.');
    const char *mark = strchr(text, '.');
    char *end;
    *number = g_ascii_strtod(text, &end);
    return *text && !*end && !text[strspn(text, G_CSET_DIGITS ".")] && *number <= G_MAXINT &&
           (!mark || strlen(mark + 1) != 3);
}

static bool is_known_title(const char *cell, const void *data G_GNUC_UNUSED)
{
    g_autofree char *title = plain_title(cell);
    return formula_find(title) || g_strv_contains(bug_titles, title);
}

/* Takes the line as the header, if it can be one. */
static bool try_header(Sheet *sheet, Slice line)
{
    char separator = table_find_separator(line, is_known_title, NULL);
    if (!separator)
        return false;

    g_autoptr(GPtrArray) cells = table_split(line, separator);
    g_clear_pointer(&sheet->titles, g_ptr_array_unref);
    sheet->titles = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < cells->len; i++)
        g_ptr_array_add(sheet->titles, plain_title(cells->pdata[i]));
    sheet->separator = separator;
    return true;
}

/* Stops at the first bug. A title may name formulas too, so the last line that does is taken. */
static bool find_header(Sheet *sheet, Rows *rows, GError **error)
{
    while (rows_next(rows, &sheet->line)) {
        g_autofree char *line = slice_dup(sheet->line.text);
        if (!try_header(sheet, sheet->line.text) && sheet->titles &&
            strchr(line, sheet->separator) && line[strspn(line, " \t;,|")])
            return true;
    }
    if (!rows_finish(rows, error))
        return false;
    return error_set(error, ERROR_FAILED,
                     sheet->titles ? "%s has no bug under its header; add a row of ranks"
                                   : "%s is not a table of ranks: it needs a header such as "
                                     "bug,ochiai,ochiai-c. For recordings, name their folder",
                     sheet->name);
}

static bool is_label(const Sheet *sheet, unsigned column)
{
    const char *title = sheet->titles->pdata[column];
    return g_strv_contains(bug_titles, title) || g_strv_contains(project_titles, title) ||
           (column == 0 && !formula_find(title));
}

/* A column of another name is another tool's ranks, if it starts with a number. */
static bool holds_ranks(const Sheet *sheet, unsigned column, const GPtrArray *first_row)
{
    const char *title = sheet->titles->pdata[column];
    double number;
    if (!*title || is_label(sheet, column) || column == sheet->size_column)
        return false;
    if (formula_find(title) || parse_number(cell_at(first_row, column), &number))
        return true;
    job_notice(sheet->job, "%s:%zu: the column '%s' holds no rank, and is left out", sheet->name,
               sheet->line.number, title);
    return false;
}

static void take_column(Sheet *sheet, unsigned column)
{
    g_array_append_val(sheet->columns, column);
    g_ptr_array_add(sheet->table->formulas, g_strdup(sheet->titles->pdata[column]));
}

static bool choose_columns(Sheet *sheet, const GPtrArray *wanted, GError **error)
{
    if (sheet->titles->len > LIMIT_RANKS_COLUMNS)
        return error_set(error, ERROR_FAILED, "%s has more than %u columns; leave some out",
                         sheet->name, LIMIT_RANKS_COLUMNS);

    g_autoptr(GPtrArray) row = table_split(sheet->line.text, sheet->separator);
    for (unsigned i = 0, first; i < sheet->titles->len; i++) {
        const char *title = sheet->titles->pdata[i];
        g_ptr_array_find_with_equal_func(sheet->titles, title, g_str_equal, &first);
        if (*title && first < i)
            return error_set(error, ERROR_FAILED,
                             "%s: columns %u and %u are both called '%s'; rename one", sheet->name,
                             first + 1, i + 1, title);

        sheet->names_bugs |= g_strv_contains(bug_titles, title);
        if (g_strv_contains(size_titles, title))
            sheet->size_column = i;
        if (!wanted->len && holds_ranks(sheet, i, row))
            take_column(sheet, i);
    }

    for (unsigned i = 0, column; i < wanted->len; i++) {
        if (!g_ptr_array_find_with_equal_func(sheet->titles, wanted->pdata[i], g_str_equal,
                                              &column))
            return error_set(error, ERROR_FAILED, "%s has no column for %s; leave out --formula",
                             sheet->name, (const char *)wanted->pdata[i]);
        take_column(sheet, column);
    }
    return sheet->columns->len ||
           error_set(error, ERROR_FAILED, "%s:%zu: no cell is a rank; add a column for a formula",
                     sheet->name, sheet->line.number);
}

static char *bug_name(const Sheet *sheet, const GPtrArray *cells)
{
    GString *name = g_string_new(NULL);
    for (unsigned i = 0; i < sheet->titles->len; i++)
        if (is_label(sheet, i) && *cell_at(cells, i))
            g_string_append_printf(name, "%s%s", name->len ? " " : "", cell_at(cells, i));
    return g_string_free(name, false);
}

static bool read_size(const Sheet *sheet, const GPtrArray *cells, double *size, GError **error)
{
    const char *cell = cell_at(cells, sheet->size_column);
    return !*cell || (parse_number(cell, size) && *size >= 1 && *size == floor(*size)) ||
           error_set(error, ERROR_FAILED, "'%s' is not a number of functions; write a whole number",
                     cell);
}

static bool read_ranks(const Sheet *sheet, const GPtrArray *cells, double size, double *ranks,
                       GError **error)
{
    for (unsigned i = 0; i < sheet->columns->len; i++) {
        const char *cell = cell_at(cells, g_array_index(sheet->columns, unsigned, i));
        const char *formula = sheet->table->formulas->pdata[i];
        if (!parse_number(cell, &ranks[i]) || ranks[i] < 1 || fmod(ranks[i], 0.5) != 0)
            return error_set(error, ERROR_FAILED,
                             "%s has '%s', which is not a rank; write 1, 1.5, 2 and so on", formula,
                             cell);
        if (size > 0 && ranks[i] > size)
            return error_set(error, ERROR_FAILED, "%s has rank %s of only %.0f functions", formula,
                             cell, size);
    }
    return true;
}

static bool read_row(Sheet *sheet, const GPtrArray *cells, GError **error)
{
    g_autofree char *name = bug_name(sheet, cells);
    g_autofree char *plain = plain_title(name);
    if (g_strv_contains(summary_names, plain)) {
        job_notice(sheet->job, "%s:%zu: '%s' is not a bug, and is left out", sheet->name,
                   sheet->line.number, name);
        return true;
    }
    if (cells->len > sheet->titles->len)
        return error_set(error, ERROR_FAILED,
                         "the row has %u cells and the header %u; quote a cell that holds a '%c'",
                         cells->len, sheet->titles->len, sheet->separator);

    double size = 0;
    g_autofree double *ranks = g_new(double, sheet->columns->len);
    if (!read_size(sheet, cells, &size, error) || !read_ranks(sheet, cells, size, ranks, error))
        return false;
    if (sheet->names_bugs && *name && names_find(sheet->bugs, slice_of(plain)) != ID_NONE)
        return error_set(error, ERROR_FAILED, "the bug '%s' has a row already; keep one", name);

    if (sheet->table->bugs->len == LIMIT_RANKS_BUGS)
        return error_set(error, ERROR_FAILED, "there are more than %s bugs; split the table",
                         count_text(LIMIT_RANKS_BUGS).text);

    names_add(sheet->bugs, slice_of(plain));
    rank_table_add(sheet->table, name, (unsigned)size, ranks);
    return true;
}

RankTable *ranks_file_read(Input *input, const GPtrArray *wanted, Job *job, GError **error)
{
    g_autoptr(Rows) rows = rows_new(input, LIMIT_RANKS_LINE_BYTES, job, error);
    if (!rows)
        return NULL;

    g_auto(Sheet) sheet = { .name = input->name,
                            .job = job,
                            .columns = g_array_new(false, false, sizeof(unsigned)),
                            .size_column = NO_COLUMN,
                            .bugs = names_new(),
                            .table = rank_table_new() };
    if (!find_header(&sheet, rows, error) || !choose_columns(&sheet, wanted, error))
        return NULL;

    do {
        g_autoptr(GPtrArray) cells = table_split(sheet.line.text, sheet.separator);
        if (cells->len && !read_row(&sheet, cells, error)) {
            g_prefix_error(error, "%s:%zu: ", sheet.name, sheet.line.number);
            return NULL;
        }
    } while (rows_next(rows, &sheet.line));
    if (!rows_finish(rows, error))
        return NULL;
    if (!sheet.table->bugs->len) {
        error_set(error, ERROR_FAILED, "%s has no bug; add a row of ranks", sheet.name);
        return NULL;
    }
    return g_steal_pointer(&sheet.table);
}

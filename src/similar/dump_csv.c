#include "base/cells.h"
#include "base/reader.h"
#include "similar/dump_records.h"

#define SEPARATORS ",;\t|"

typedef struct {
    Reader *reader;
    char separator;
    GPtrArray *headings;
    size_t columns; /* with any at the end that have no heading */

    GString *row; /* no longer added to once it is past the limit */
    size_t first_line, last_line, cells;
    bool is_quoted;
} Table;

static void table_clear(Table *table)
{
    g_clear_pointer(&table->reader, reader_free);
    g_clear_pointer(&table->headings, g_ptr_array_unref);
    g_string_free(table->row, true);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Table, table_clear)

/* Counts cells and follows quotes through one line of a row, by the rules of cells_split(). */
static void scan_line(Table *table, Slice line)
{
    bool may_open = !table->is_quoted;
    for (size_t i = 0; i < line.len; i++) {
        char byte = line.data[i];
        if (table->is_quoted) {
            if (byte == '"' && slice_starts(slice_skip(line, i), "\"\""))
                i++;
            else
                table->is_quoted = byte != '"';
        } else if (byte == table->separator) {
            table->cells++;
            may_open = true;
        } else if (!g_ascii_isspace(byte)) {
            table->is_quoted = may_open && byte == '"';
            may_open = false;
        }
    }
}

static bool take_headings(Table *table, Slice line, char separator)
{
    g_autofree char *lower = g_ascii_strdown(line.len ? line.data : "", (gssize)line.len);
    g_autoptr(GPtrArray) headings = cells_split(slice_of(lower), separator);
    if (headings->len < 2 ||
        !g_ptr_array_find_with_equal_func(headings, "summary", g_str_equal, NULL))
        return false;

    table->headings = g_steal_pointer(&headings);
    table->separator = separator;
    table->cells = 1;
    scan_line(table, line);
    table->columns = table->cells;
    return true;
}

static bool open_table(Table *table, Input *input, GError **error)
{
    table->row = g_string_new(NULL);
    table->reader = reader_new(input, LIMIT_RECORD_BYTES + 1, error);
    if (!table->reader)
        return false;

    /* Excel may name the separator on a line of its own. */
    Line line;
    bool has_line = reader_next(table->reader, &line);
    while (has_line && (slice_starts(line.text, "sep=") || !slice_trim(line.text).len))
        has_line = reader_next(table->reader, &line);

    bool is_json = has_line && strchr("[{", slice_trim(line.text).data[0]);
    for (const char *separator = SEPARATORS; has_line && !is_json && *separator; separator++)
        if (take_headings(table, line.text, *separator))
            return true;
    error_set(error, ERROR_FAILED, "%s has no Summary column", input->name);
    return false;
}

bool dump_is_csv(Input *input)
{
    g_auto(Table) table = { 0 };
    return open_table(&table, input, NULL);
}

static bool next_row(Table *table)
{
    g_string_truncate(table->row, 0);
    table->cells = 1;
    table->is_quoted = false;
    table->first_line = 0;
    for (Line line; reader_next(table->reader, &line);) {
        table->first_line = table->first_line ? table->first_line : line.number;
        table->last_line = line.number;
        scan_line(table, line.text);
        if (table->row->len <= LIMIT_RECORD_BYTES) {
            slice_append(table->row, line.text);
            g_string_append_c(table->row, '\n');
        }
        if (!table->is_quoted)
            break;
    }
    return table->first_line != 0;
}

/* Excel saves in the Windows code page unless it is told otherwise. */
static char *to_utf8(const GString *row)
{
    char *converted = NULL;
    if (!g_utf8_validate(row->str, -1, NULL))
        converted =
            g_convert(row->str, (gssize)row->len, "UTF-8", "WINDOWS-1252", NULL, NULL, NULL);
    return converted ? converted : g_utf8_make_valid(row->str, (gssize)row->len);
}

static json_t *record_of(const Table *table, const GPtrArray *cells)
{
    json_t *record = json_object();
    for (unsigned i = 0; i < table->headings->len; i++) {
        const char *heading = table->headings->pdata[i];
        if (!json_object_get(record, heading))
            json_object_set_new(record, heading, json_array());
        if (i < cells->len && *(const char *)cells->pdata[i])
            json_array_append_new(json_object_get(record, heading), json_text(cells->pdata[i]));
    }
    return record;
}

static char *find_problem(const Table *table)
{
    if (table->is_quoted)
        return g_strdup("a quote in it is never closed");
    if (table->row->len > LIMIT_RECORD_BYTES)
        return g_strdup(RECORD_TOO_LARGE);
    if (table->cells != table->columns)
        return g_strdup_printf("it has %zu of %zu cells, and ends on line %zu", table->cells,
                               table->columns, table->last_line);
    return NULL;
}

static bool take_row(const Table *table, DumpRecordFunc take, void *data, GError **error)
{
    g_autofree char *text = to_utf8(table->row);
    g_autoptr(GPtrArray) cells = cells_split(slice_of(text), table->separator);
    if (!cells->len)
        return true;

    g_autofree char *problem = find_problem(table);
    g_autoptr(json_t) json = problem ? NULL : record_of(table, cells);
    return take(&(DumpRecord){ table->first_line, json, problem }, data, error);
}

bool dump_cut_csv(Input *input, DumpRecordFunc take, void *data, GError **error)
{
    g_auto(Table) table = { 0 };
    if (!open_table(&table, input, error))
        return false;
    while (next_row(&table))
        if (!take_row(&table, take, data, error))
            return false;

    g_autoptr(GError) cause = NULL;
    if (reader_finish(table.reader, &cause))
        return true;
    return error_is(cause, ERROR_DAMAGED)
               ? take(&(DumpRecord){ table.last_line + 1, NULL, cause->message }, data, error)
               : error_pass(error, &cause);
}

#include "base/table.h"

#include "base/cells.h"
#include "base/limits.h"
#include "base/reader.h"

#define SEPARATORS ",;\t|"

struct Table {
    Reader *reader;
    char separator;
    GPtrArray *headings;
    size_t columns; /* with any at the end that have no heading */

    GString *row; /* no longer added to once it is past the limit */
    size_t first_line, last_line, cells;
    bool is_quoted;
    json_t *record;
    char *problem;
};

void table_free(Table *table)
{
    g_clear_pointer(&table->reader, reader_free);
    g_clear_pointer(&table->headings, g_ptr_array_unref);
    g_string_free(table->row, true);
    json_decref(table->record);
    g_free(table->problem);
    g_free(table);
}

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

/* Excel saves in the Windows code page unless it is told otherwise. */
static char *to_utf8(Slice row)
{
    char *converted = NULL;
    if (!g_utf8_validate_len(row.data, row.len, NULL))
        converted = g_convert(row.data, (gssize)row.len, "UTF-8", "WINDOWS-1252", NULL, NULL, NULL);
    return converted ? converted : g_utf8_make_valid(row.data, (gssize)row.len);
}

static GPtrArray *split(const Table *table, Slice row)
{
    g_autofree char *text = to_utf8(row);
    return cells_split(slice_of(text), table->separator);
}

static bool take_header(Table *table, Slice line, char separator, const char *heading)
{
    table->separator = separator;
    table->cells = 1;
    table->is_quoted = false;
    scan_line(table, line);
    table->columns = table->cells;
    if (table->columns > LIMIT_TABLE_COLUMNS)
        return false;

    g_autofree char *lower = g_ascii_strdown(line.data, (gssize)line.len);
    g_clear_pointer(&table->headings, g_ptr_array_unref);
    table->headings = split(table, slice_of(lower));
    for (unsigned i = 0; i < table->headings->len; i++)
        g_strdelimit(table->headings->pdata[i], " -", '_');
    return table->headings->len > 1 &&
           g_ptr_array_find_with_equal_func(table->headings, heading, g_str_equal, NULL);
}

static bool find_header(Table *table, const char *heading)
{
    unsigned titles = 0;
    for (Line line; titles <= LIMIT_TABLE_TITLE_LINES && reader_next(table->reader, &line);) {
        Slice text = slice_trim(line.text);
        if (!text.len)
            continue;
        if (slice_starts(text, "[") || slice_starts(text, "{"))
            return false; /* JSON, whose strings may look like anything */
        for (const char *separator = SEPARATORS; *separator; separator++)
            if (take_header(table, line.text, *separator, heading))
                return true;
        titles++;
    }
    return false;
}

Table *table_open(Input *input, const char *heading, GError **error)
{
    g_autoptr(Table) table = g_new0(Table, 1);
    table->row = g_string_new(NULL);
    table->reader = reader_new(input, LIMIT_RECORD_BYTES + 1, error);
    if (!table->reader)
        return NULL;
    if (find_header(table, heading))
        return g_steal_pointer(&table);
    error_set(error, ERROR_NOT_FOUND, "%s has no column %s", input->name, heading);
    return NULL;
}

/* Exports of fixed width pad with NULs. */
static void append_line(GString *row, Slice line)
{
    for (size_t i = 0; i < line.len; i++)
        g_string_append_c(row, line.data[i] ? line.data[i] : ' ');
    g_string_append_c(row, '\n');
}

static bool read_row(Table *table)
{
    g_string_truncate(table->row, 0);
    table->cells = 1;
    table->is_quoted = false;
    table->first_line = 0;
    for (Line line; reader_next(table->reader, &line);) {
        table->first_line = table->first_line ? table->first_line : line.number;
        table->last_line = line.number;
        scan_line(table, line.text);
        if (table->row->len <= LIMIT_RECORD_BYTES)
            append_line(table->row, line.text);
        if (!table->is_quoted)
            break;
    }
    return table->first_line != 0;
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
        return g_strdup_printf("it is larger than %zu MB", LIMIT_RECORD_BYTES >> 20);
    if (table->cells != table->columns)
        return g_strdup_printf("it has %zu of %zu cells, and ends on line %zu", table->cells,
                               table->columns, table->last_line);
    return NULL;
}

static bool is_empty(const Table *table)
{
    const char *text = table->row->str;
    return !table->is_quoted && strspn(text, SEPARATORS "\" \r\n") == table->row->len;
}

bool table_next(Table *table, TableRow *row)
{
    do {
        if (!read_row(table))
            return false;
    } while (is_empty(table));

    g_free(table->problem);
    table->problem = find_problem(table);
    g_autoptr(GPtrArray) cells = table->problem ? NULL : split(table, slice_of_string(table->row));
    json_decref(table->record);
    table->record = cells ? record_of(table, cells) : NULL;
    *row = (TableRow){ table->first_line, table->record, table->problem };
    return true;
}

bool table_finish(Table *table, GError **error)
{
    return reader_finish(table->reader, error);
}

const char *table_cell(const json_t *cells, const char *heading)
{
    return json_string_value(json_array_get(json_object_get(cells, heading), 0));
}

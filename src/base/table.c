#include "base/table.h"

#include "base/decode.h"
#include "base/limits.h"
#include "base/reader.h"

#include <csv.h>

/* The likelier a character is to stand within a heading, the later it is tried. */
#define SEPARATORS "\t;,|"

/* One row, as libcsv finds it. */
typedef struct {
    struct csv_parser parser;
    GPtrArray *cells; /* no more than a table may have columns */
    size_t count;
    bool is_ended;
} Row;

struct Table {
    Reader *reader;
    char separator;
    GPtrArray *headings;
    json_t *record;
    char *problem;
};

static int is_space(unsigned char byte)
{
    return byte != '\n' && g_ascii_isspace(byte);
}

static int is_line_end(unsigned char byte)
{
    return byte == '\n';
}

static void on_cell(void *text, size_t length, void *data)
{
    Row *row = data;
    if (row->count++ <= LIMIT_TABLE_COLUMNS)
        g_ptr_array_add(row->cells, g_strstrip(slice_dup((Slice){ text, length })));
}

static void on_row_end(int terminator G_GNUC_UNUSED, void *data)
{
    ((Row *)data)->is_ended = true;
}

static Row row_new(char separator)
{
    Row row = { .cells = g_ptr_array_new_with_free_func(g_free) };
    csv_init(&row.parser, CSV_REPALL_NL);
    csv_set_delim(&row.parser, (unsigned char)separator);
    csv_set_space_func(&row.parser, is_space);
    csv_set_term_func(&row.parser, is_line_end);
    return row;
}

static void row_clear(Row *row)
{
    csv_free(&row->parser);
    g_ptr_array_unref(row->cells);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Row, row_clear)

/* Exports of fixed width pad with NULs, and what is copied from a web page has no-break spaces. */
static bool row_add_line(Row *row, Slice line)
{
    g_autoptr(GString) text = g_string_sized_new(line.len + 1);
    decode_append(text, line, NULL);
    g_string_append_c(text, '\n');
    size_t length = 0;
    for (const char *at = text->str; at < text->str + text->len; at++) {
        bool is_no_break = at[0] == '\xc2' && at[1] == '\xa0';
        at += is_no_break;
        text->str[length++] = (char)(is_no_break || !*at ? ' ' : *at);
    }

    /* By default the buffer grows in small steps, which is quadratic for a long cell. */
    csv_set_blk_size(&row->parser, csv_get_buffer_size(&row->parser) + length + 1);
    return csv_parse(&row->parser, text->str, length, on_cell, on_row_end, row) == length;
}

static GPtrArray *split_all(Slice line, char separator)
{
    g_auto(Row) row = row_new(separator);
    row_add_line(&row, line);
    csv_fini(&row.parser, on_cell, NULL, &row);
    return g_ptr_array_ref(row.cells);
}

static size_t count_filled(const GPtrArray *cells)
{
    size_t count = cells->len;
    while (count && !*(const char *)cells->pdata[count - 1])
        count--;
    return count;
}

GPtrArray *table_split(Slice line, char separator)
{
    GPtrArray *cells = split_all(line, separator);
    g_ptr_array_set_size(cells, (int)count_filled(cells));
    return cells;
}

char table_find_separator(Slice line, HeadingTest is_known, const void *data)
{
    for (const char *separator = SEPARATORS; *separator; separator++) {
        g_autoptr(GPtrArray) cells = table_split(line, *separator);
        for (unsigned i = 0; cells->len > 1 && i < cells->len; i++)
            if (is_known(cells->pdata[i], data))
                return *separator;
    }
    return '\0';
}

static char *spell_heading(const char *cell)
{
    return g_strdelimit(g_ascii_strdown(cell, -1), " -", '_');
}

bool table_is_heading(const char *cell, const void *heading)
{
    g_autofree char *spelt = spell_heading(cell);
    return g_str_equal(spelt, heading);
}

static bool find_header(Table *table, const char *heading)
{
    unsigned titles = 0;
    for (Line line; titles <= LIMIT_TABLE_TITLE_LINES && reader_next(table->reader, &line);) {
        Slice text = slice_trim(line.text);
        if (slice_starts(text, "[") || slice_starts(text, "{"))
            return false; /* JSON, whose strings may look like anything */
        titles += text.len > 0;
        table->separator = table_find_separator(line.text, table_is_heading, heading);
        if (table->separator) {
            g_autoptr(GPtrArray) cells = split_all(line.text, table->separator);
            for (unsigned i = 0; i < cells->len; i++)
                g_ptr_array_add(table->headings, spell_heading(cells->pdata[i]));
            return cells->len <= LIMIT_TABLE_COLUMNS;
        }
    }
    return false;
}

Table *table_open(Input *input, const char *heading, GError **error)
{
    g_autoptr(Table) table = g_new0(Table, 1);
    table->headings = g_ptr_array_new_with_free_func(g_free);
    table->reader = reader_new(input, LIMIT_RECORD_BYTES + 1, error);
    if (!table->reader)
        return NULL;
    if (find_header(table, heading))
        return g_steal_pointer(&table);
    error_set(error, ERROR_NOT_FOUND, "%s has no column %s", input->name, heading);
    return NULL;
}

void table_free(Table *table)
{
    g_clear_pointer(&table->reader, reader_free);
    g_ptr_array_unref(table->headings);
    json_decref(table->record);
    g_free(table->problem);
    g_free(table);
}

/* Reads the row that @line starts. Returns what is wrong with it, or NULL. */
static char *read_row(Table *table, Row *row, Line line)
{
    size_t size = 0;
    do {
        size += line.text.len + 1;
        if (!row_add_line(row, line.text))
            return g_strdup_printf("a quote in it, or on line %zu, is out of place", line.number);

        /* Past its first line a row must be well formed, or a lost quote would join two rows. */
        csv_set_opts(&row->parser, CSV_REPALL_NL | CSV_STRICT);
        if (!row->is_ended && size > LIMIT_RECORD_BYTES) {
            /* Forgets the text, and opens the quote again to find where the row ends. */
            csv_fini(&row->parser, NULL, NULL, NULL);
            row_add_line(row, slice_of("\""));
            g_ptr_array_set_size(row->cells, 0);
        }
    } while (!row->is_ended && reader_next(table->reader, &line));

    if (!row->is_ended)
        return g_strdup("a quote in it is never closed");
    if (size > LIMIT_RECORD_BYTES)
        return g_strdup_printf("it is larger than %zu MB", LIMIT_RECORD_BYTES >> 20);
    if (row->count != table->headings->len && count_filled(row->cells))
        return g_strdup_printf("it has %zu of %u cells, and ends on line %zu", row->count,
                               table->headings->len, line.number);
    return NULL;
}

static json_t *record_of(const GPtrArray *headings, const GPtrArray *cells)
{
    g_assert(cells->len == headings->len);
    json_t *record = json_object();
    for (size_t i = 0, count = count_filled(headings); i < count; i++) {
        const char *heading = headings->pdata[i];
        if (!json_object_get(record, heading))
            json_object_set_new(record, heading, json_array());
        if (*(const char *)cells->pdata[i])
            json_array_append_new(json_object_get(record, heading), json_text(cells->pdata[i]));
    }
    return record;
}

bool table_next(Table *table, TableRow *next)
{
    g_clear_pointer(&table->problem, g_free);
    g_clear_pointer(&table->record, json_decref);
    for (Line line; reader_next(table->reader, &line);) {
        g_auto(Row) row = row_new(table->separator);
        table->problem = read_row(table, &row, line);
        if (table->problem || count_filled(row.cells)) {
            table->record = table->problem ? NULL : record_of(table->headings, row.cells);
            *next = (TableRow){ line.number, table->record, table->problem };
            return true;
        }
    }
    return false;
}

bool table_finish(Table *table, GError **error)
{
    return reader_finish(table->reader, error);
}

const char *table_cell(const json_t *cells, const char *heading)
{
    return json_string_value(json_array_get(json_object_get(cells, heading), 0));
}

/* CSV as RFC 4180 quotes it. Tables with the same columns share one header. */
#include "report/format.h"

static void append_cell(GString *out, const Column *column, const json_t *row)
{
    g_autofree char *text = cell_text(column, row, true);
    g_autoptr(GString) cell = g_string_new(NULL);
    text_append_safe(cell, slice_of(text), CHARSET_UTF8);

    /* A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
    char first = cell->str[strspn(cell->str, " ")];
    if (first && strchr("=+-@", first) && !json_is_number(json_object_get(row, column->key)))
        g_string_prepend_c(cell, '\'');

    bool is_quoted = strpbrk(cell->str, ",;\"") != NULL;
    g_string_replace(cell, "\"", "\"\"", 0);
    g_string_append_printf(out, is_quoted ? "\"%s\"" : "%s", cell->str);
}

static void append_row(GString *out, const Column *columns, const json_t *row)
{
    for (const Column *column = columns; column->key; column++) {
        if (row)
            append_cell(out, column, row);
        else
            g_string_append(out, column->key);
        g_string_append_c(out, column[1].key ? ',' : '\n');
    }
}

void render_csv(const Document *document, Charset charset G_GNUC_UNUSED, GString *out)
{
    const Column *header = NULL;
    for (unsigned i = 0; i < document->len; i++) {
        const Block *block = &g_array_index(document, Block, i);
        if (block->kind != BLOCK_TABLE)
            continue;

        if (!header || block->columns != header) {
            g_string_append(out, header ? "\n" : "");
            header = block->columns;
            append_row(out, header, NULL);
        }
        for (size_t row = 0; row < json_array_size(block->rows); row++)
            append_row(out, header, json_array_get(block->rows, row));
    }
}

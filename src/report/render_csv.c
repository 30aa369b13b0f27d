/*
 * CSV as RFC 4180 quotes it. It is always one table: where a document has tables of several kinds,
 * it has the columns of them all, after one that says which table a row is from.
 */
#include "report/format.h"

#define TABLE_KEY "table"

static void append_cell(GString *out, const Column *column, const json_t *row)
{
    g_autofree char *text = cell_text(column, row, true), *safe = text_safe(text, CHARSET_UTF8);
    const char *quote = strpbrk(safe, ",;\"") ? "\"" : "";
    g_string_append(out, quote);

    /* A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. */
    char first = safe[strspn(safe, " ")];
    if (first && strchr("=+-@", first) && !json_is_number(json_object_get(row, column->key)))
        g_string_append_c(out, '\'');

    for (const char *at = safe; *at; at++)
        g_string_append_c(*at == '"' ? g_string_append_c(out, '"') : out, *at);
    g_string_append(out, quote);
}

static void append_row(GString *out, const GPtrArray *keys, const Element *table, const json_t *row)
{
    for (unsigned i = 0; i < keys->len; i++) {
        const Column *column = table->columns;
        while (column->key && !g_str_equal(column->key, keys->pdata[i]))
            column++;
        if (column->key)
            append_cell(out, column, row);
        g_string_append_c(out, i + 1 < keys->len ? ',' : '\n');
    }
}

/* Fills @keys in their order, and returns whether the tables differ in their columns. */
static bool gather_keys(const Document *document, GPtrArray *keys)
{
    const Column *first = NULL;
    bool is_mixed = false;
    for (unsigned i = 0; i < document->len; i++) {
        const Element *element = &g_array_index(document, Element, i);
        if (element->kind != ELEMENT_TABLE)
            continue;

        first = first ? first : element->columns;
        is_mixed |= element->columns != first;
        for (const Column *column = element->columns; column->key; column++)
            if (!column->skips_csv &&
                !g_ptr_array_find_with_equal_func(keys, column->key, g_str_equal, NULL))
                g_ptr_array_add(keys, (char *)column->key);
    }
    return is_mixed;
}

void render_csv(const Document *document, Charset charset G_GNUC_UNUSED, GString *out)
{
    g_autoptr(GPtrArray) keys = g_ptr_array_new();
    bool is_mixed = gather_keys(document, keys);
    g_string_append(out, is_mixed ? TABLE_KEY "," : "");
    for (unsigned i = 0; i < keys->len; i++)
        g_string_append_printf(out, "%s%c", (char *)keys->pdata[i], i + 1 < keys->len ? ',' : '\n');

    for (unsigned i = 0; i < document->len; i++) {
        const Element *element = &g_array_index(document, Element, i);
        for (size_t row = 0; element->kind == ELEMENT_TABLE && row < json_array_size(element->rows);
             row++) {
            if (is_mixed)
                g_string_append_printf(out, "%s,", element->name ? element->name : "");
            append_row(out, keys, element, json_array_get(element->rows, row));
        }
    }
}

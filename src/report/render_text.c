/* Plain text, with a table's columns aligned. */
#include "report/format.h"

/* A wider cell juts out, rather than push the rest of its column off the screen. */
#define MAX_ALIGNED_WIDTH 60

#define COLUMN_GAP 2

typedef struct {
    const Column *column;
    GPtrArray *cells; /* the title, then a safe string for each row */
    size_t width;
} Strip;

static void strip_clear(void *data)
{
    g_ptr_array_unref(((Strip *)data)->cells);
}

static GArray *lay_out(const Block *table, Charset charset)
{
    GArray *strips = g_array_new(false, false, sizeof(Strip));
    g_array_set_clear_func(strips, strip_clear);
    for (const Column *column = table->columns; column->key; column++) {
        if (!column_is_shown(table, column))
            continue;

        Strip strip = { column, g_ptr_array_new_with_free_func(g_free), 0 };
        g_ptr_array_add(strip.cells, g_strdup(column->title));
        for (size_t row = 0; row < json_array_size(table->rows); row++) {
            char *safe = cell_text(column, json_array_get(table->rows, row), false);
            if (!text_is_plain(safe)) {
                g_autofree char *text = safe;
                safe = text_safe(text, charset);
            }
            strip.width = MAX(strip.width, text_width(slice_of(safe)));
            g_ptr_array_add(strip.cells, safe);
        }

        strip.width = column[1].key || cell_is_number(column)
                          ? CLAMP(strip.width, strlen(column->title), MAX_ALIGNED_WIDTH)
                          : 0;
        g_array_append_val(strips, strip);
    }
    return strips;
}

static void render_table(const Block *table, Charset charset, GString *out)
{
    g_autoptr(GArray) strips = lay_out(table, charset);
    for (size_t row = 0; strips->len && row <= json_array_size(table->rows); row++) {
        for (unsigned i = 0; i < strips->len; i++) {
            const Strip *strip = &g_array_index(strips, Strip, i);
            const char *cell = strip->cells->pdata[row];
            size_t padding = strip->width - MIN(strip->width, text_width(slice_of(cell)));
            size_t before = cell_is_number(strip->column) ? padding : 0;
            text_append_spaces(out, before);
            text_append_spaces(g_string_append(out, cell), padding - before + COLUMN_GAP);
        }
        size_t end = out->len;
        while (end && out->str[end - 1] == ' ')
            end--;
        g_string_truncate(out, end);
        g_string_append_c(out, '\n');
    }
}

void render_text(const Document *document, Charset charset, GString *out)
{
    for (unsigned i = 0; i < document->len; i++) {
        const Block *block = &g_array_index(document, Block, i);
        if (block->kind == BLOCK_HEADING && out->len)
            g_string_append_c(out, '\n');

        if (block->text) {
            text_append_safe(out, slice_of(block->text), charset);
            g_string_append_c(out, '\n');
        } else {
            render_table(block, charset, out);
        }
    }
}

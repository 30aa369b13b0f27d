/* Plain text, with a table's columns aligned. */
#include "report/format.h"

/* A wider cell juts out, rather than push the rest of its column off the screen. */
#define MAX_ALIGNED_WIDTH 60

#define COLUMN_GAP 2

/* Entries fit the screen. */
#define SCREEN_WIDTH 80
#define LABEL_WIDTH 10
#define TITLE_ROWS 2
#define ELLIPSIS "..."

typedef struct {
    const Column *column;
    GPtrArray *cells; /* the title, then a safe string for each row */
    size_t width;
} Strip;

static void strip_clear(void *data)
{
    g_ptr_array_unref(((Strip *)data)->cells);
}

static GArray *lay_out(const Element *table, Charset charset)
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

static void render_table(const Element *table, Charset charset, GString *out)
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

/* As much of @text as fits @cells, up to a space if there is one in the second half. */
static Slice first_row(Slice text, size_t cells)
{
    Slice row = text_fit(text, cells);
    for (size_t end = row.len; row.len < text.len && end > row.len / 2; end--)
        if (text.data[end] == ' ')
            return slice_head(row, end);
    return row;
}

static Slice last_cells(Slice text, size_t cells)
{
    while (text_width(text) > cells)
        text = slice_skip(text, MAX(text_fit(text, text_width(text) - cells).len,
                                    (size_t)(g_utf8_next_char(text.data) - text.data)));
    return text;
}

/*
 * The first row goes on from the label. What does not fit @most_rows is cut before the last, since
 * a long log line has its cause at the end.
 */
static void append_wrapped(GString *out, const char *text, size_t most_rows, Charset charset)
{
    g_autofree char *safe = text_safe(text, charset);
    Slice rest = slice_trim(slice_of(safe));
    for (size_t rows = 1; rest.len && rows <= most_rows; rows++) {
        size_t cells = SCREEN_WIDTH - LABEL_WIDTH;
        bool is_cut = rows == most_rows && text_width(rest) > cells;
        Slice row = is_cut ? last_cells(rest, cells - strlen(ELLIPSIS)) : first_row(rest, cells);
        text_append_spaces(out, out->len && out->str[out->len - 1] == '\n' ? LABEL_WIDTH : 0);
        slice_append(g_string_append(out, is_cut ? ELLIPSIS : ""), slice_trim(row));
        g_string_append_c(out, '\n');
        rest = slice_trim(slice_skip(rest, row.len));
    }
}

/* The length of the first word of @command, with all that it quotes. */
static size_t shell_word_length(const char *command)
{
    size_t length = 0;
    for (bool is_quoted = false; command[length] && (is_quoted || command[length] != ' ');
         length++) {
        if (command[length] == '\'')
            is_quoted = !is_quoted;
        else if (command[length] == '\\' && !is_quoted && command[length + 1])
            length++;
    }
    return length;
}

/* Rows are joined as a shell joins them. A word that is too long for one juts out. */
static void append_command(GString *out, const char *command, size_t indent, Charset charset)
{
    bool is_comment = *command == '#'; /* a backslash would not continue it */
    size_t column = indent;
    for (const char *at = command; *at; at += strspn(at, " ")) {
        Slice word = { at, shell_word_length(at) };
        g_autoptr(GString) safe = g_string_new(NULL);
        format_append_lines(safe, word, charset);
        size_t width = text_width(slice_of_string(safe));
        if (at > command && column + width + strlen("  \\") > SCREEN_WIDTH) {
            text_append_spaces(g_string_append(out, is_comment ? "\n" : " \\\n"), indent);
            g_string_append(out, is_comment ? "# " : "");
            column = indent + (is_comment ? strlen("# ") : 0);
        } else if (at > command) {
            g_string_append_c(out, ' ');
            column++;
        }
        g_string_append(out, safe->str);
        column += width;
        at += word.len;
    }
    g_string_append_c(out, '\n');
}

static void render_entry(const Element *entry, Charset charset, GString *out)
{
    size_t indent = *entry->label ? LABEL_WIDTH : COLUMN_GAP;
    g_string_append_printf(out, "%-*s", (int)indent, entry->label);
    if (entry->kind == ELEMENT_COMMAND)
        append_command(out, entry->title, indent, charset);
    else
        append_wrapped(out, entry->title, TITLE_ROWS, charset);
    append_wrapped(out, entry->text, G_MAXSIZE, charset);
    if (out->str[out->len - 1] != '\n')
        g_string_append_c(out, '\n');
}

static void render_diff(Slice lines, Charset charset, GString *out)
{
    while (lines.len) {
        g_autoptr(GString) safe = g_string_new(NULL);
        text_append_safe(safe, slice_cut(&lines, '\n'), charset);
        text_append_spaces(out, LABEL_WIDTH - strlen("- "));
        Slice row = first_row(slice_of_string(safe), SCREEN_WIDTH - LABEL_WIDTH + strlen("- "));
        slice_append(out, row);
        g_string_append_c(out, '\n');
        append_wrapped(out, safe->str + row.len, TITLE_ROWS, charset);
    }
}

void render_text(const Document *document, Charset charset, GString *out)
{
    for (unsigned i = 0; i < document->len; i++) {
        const Element *element = &g_array_index(document, Element, i);
        if (element->kind == ELEMENT_HEADING && out->len)
            g_string_append_c(out, '\n');

        if (element->kind == ELEMENT_DIFF) {
            render_diff(slice_of(element->text), charset, out);
        } else if (element->label) {
            render_entry(element, charset, out);
        } else if (element->text) {
            text_append_safe(out, slice_of(element->text), charset);
            g_string_append_c(out, '\n');
        } else {
            render_table(element, charset, out);
        }
    }
}

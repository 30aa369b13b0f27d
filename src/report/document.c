#include "report/document.h"

#include "base/text.h"
#include "git/oid.h"

#include <float.h>

static void element_clear(void *data)
{
    Element *element = data;
    g_free(element->text);
    g_free(element->label);
    g_free(element->title);
    g_free(element->link);
    json_decref(element->rows);
}

Document *document_new(void)
{
    Document *document = g_array_new(false, false, sizeof(Element));
    g_array_set_clear_func(document, element_clear);
    return document;
}

G_GNUC_PRINTF(3, 0)
static void add_words(Document *document, ElementKind kind, const char *format, va_list args)
{
    Element element = { .kind = kind, .text = g_strdup_vprintf(format, args) };
    g_array_append_val(document, element);
}

void document_heading(Document *document, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    add_words(document, ELEMENT_HEADING, format, args);
    va_end(args);
}

void document_sentence(Document *document, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    add_words(document, ELEMENT_SENTENCE, format, args);
    va_end(args);
}

void document_entry(Document *document, ElementKind kind, const char *label, const char *title,
                    const char *sentence)
{
    Element element = {
        .kind = kind, .text = g_strdup(sentence), .label = g_strdup(label), .title = g_strdup(title)
    };
    g_array_append_val(document, element);
}

void document_table(Document *document, const Column *columns, json_t *rows)
{
    Element element = { .kind = ELEMENT_TABLE, .columns = columns, .rows = json_incref(rows) };
    g_array_append_val(document, element);
}

void document_aside(Document *document, const Column *columns, json_t *rows)
{
    document_table(document, columns, rows);
    document_last(document)->kind = ELEMENT_ASIDE;
}

void document_part(Document *document, const char *name, DescribeFunc describe,
                   const json_t *answer)
{
    unsigned first = document->len;
    describe(answer, document);
    for (unsigned i = first; i < document->len; i++)
        g_array_index(document, Element, i).name = name;
}

static void append_real(GString *out, double value, bool is_rounded)
{
    char digits[G_ASCII_DTOSTR_BUF_SIZE];
    if (value == DBL_MAX)
        g_string_append(out, is_rounded ? "inf" : g_ascii_dtostr(digits, sizeof digits, value));
    else
        g_string_append(
            out, g_ascii_formatd(digits, sizeof digits, is_rounded ? "%.3f" : "%.12g", value));
}

/* Unless @in_full, a hash, a time and a score are as short as people want them. */
static void append_value(GString *out, CellKind kind, const json_t *value, bool in_full)
{
    if (json_is_string(value)) {
        Slice text = slice_of(json_string_value(value));
        if (kind == CELL_COMMIT && !in_full && text.len == OID_HEX_SIZE)
            text.len = OID_SHORT_SIZE;
        slice_append(out, kind == CELL_DAY && !in_full ? slice_cut(&text, 'T') : text);
    } else if (json_is_integer(value)) {
        text_append_number(out, json_integer_value(value));
    } else if (json_is_real(value)) {
        append_real(out, json_real_value(value), kind == CELL_SCORE && !in_full);
    } else if (json_is_boolean(value)) {
        g_string_append(out, json_is_true(value) ? "yes" : in_full ? "no" : "");
    }

    for (size_t i = 0; i < json_array_size(value); i++) {
        g_string_append(out, i ? "; " : "");
        append_value(out, kind, json_array_get(value, i), in_full);
    }
}

char *cell_text(const Column *column, const json_t *row, bool in_full)
{
    GString *text = g_string_new(NULL);
    append_value(text, column->kind, json_object_get(row, column->key), in_full);
    return g_string_free(text, false);
}

bool column_is_shown(const Element *table, const Column *column)
{
    if (!column->title)
        return false;

    g_autofree char *dull = column->kind == CELL_FILE
                                ? cell_text(column, json_array_get(table->rows, 0), false)
                                : g_strdup("");
    for (size_t row = 0; row < json_array_size(table->rows); row++) {
        g_autofree char *text = cell_text(column, json_array_get(table->rows, row), false);
        if (!g_str_equal(text, dull))
            return true;
    }
    return false;
}

void answer_cut_list(json_t *answer, const char *key, size_t top)
{
    for (size_t i = 0; i < json_array_size(answer); i++)
        answer_cut_list(json_array_get(answer, i), key, top);

    json_t *list = json_object_get(answer, key);
    while (json_array_size(list) > top)
        json_array_remove(list, json_array_size(list) - 1);
}

#define DIFF_SIDE_LINES 5

/* The indentation that all of the lines share says nothing. */
static size_t shared_indent(Slice lines)
{
    size_t least = G_MAXSIZE;
    while (lines.len) {
        Slice code = slice_skip(slice_cut(&lines, '\n'), 1);
        if (slice_trim(code).len)
            least = MIN(least, code.len - slice_trim_start(code).len);
    }
    return least;
}

void document_diff(Document *document, const char *lines)
{
    g_autoptr(GString) text = g_string_new(NULL);
    size_t indent = shared_indent(slice_of(lines)), on_side = 0;
    for (Slice rest = slice_of(lines); rest.len;) {
        Slice line = slice_cut(&rest, '\n'), mark = slice_head(line, 1);
        bool ends_side = !slice_equal(slice_head(rest, 1), mark);
        if (++on_side < DIFF_SIDE_LINES || (ends_side && on_side == DIFF_SIDE_LINES))
            g_string_append_printf(text, "%.*s %.*s\n", (int)mark.len, mark.data,
                                   (int)slice_skip(slice_skip(line, 1), indent).len,
                                   slice_skip(slice_skip(line, 1), indent).data);
        else if (ends_side)
            g_string_append_printf(text, "%.*s (and more lines)\n", (int)mark.len, mark.data);
        on_side = ends_side ? 0 : on_side;
    }
    if (text->len)
        g_array_append_val(document, ((Element){ ELEMENT_DIFF, g_strdup(text->str) }));
}

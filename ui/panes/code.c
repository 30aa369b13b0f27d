#include "ui/panes/code.h"

#define LARGEST_COLOURED_FILE ((size_t)8 << 20)

/* Every frame draws a row anew, and a minified file is one row. */
#define MOST_COLOURED_BYTES 4000

#define TAB_CELLS 8

static const Role token_roles[] = {
    [TOKEN_NAME] = ROLE_TEXT,     [TOKEN_KEYWORD] = ROLE_KEYWORD, [TOKEN_NUMBER] = ROLE_LITERAL,
    [TOKEN_STRING] = ROLE_STRING, [TOKEN_COMMENT] = ROLE_COMMENT, [TOKEN_PUNCTUATION] = ROLE_TEXT,
};

Source *code_read(const char *path, Slice text)
{
    return text.len <= LARGEST_COLOURED_FILE ? source_new(path, text) : NULL;
}

void code_colour_line(const Source *source, uint32_t number, Slice line, GArray *spans)
{
    /* In prose, a number is a word like any other. */
    if (!source || !source_language(source))
        return;

    Tokens tokens = source_tokens(source, number, number);
    for (const Token *token = tokens.items; token < tokens.items + tokens.count; token++) {
        size_t start = (size_t)(token->text.data - line.data);
        if (start >= MIN(line.len, MOST_COLOURED_BYTES))
            break;
        ColourSpan span = { (uint32_t)start, (uint32_t)MIN(start + token->text.len, line.len),
                            token_roles[token->kind] };
        if (span.role != ROLE_TEXT)
            g_array_append_val(spans, span);
    }
}

/* A line that is being added piece by piece. */
typedef struct {
    Row *row;
    Slice line;
    size_t done;
    size_t tab_stop; /* an offset in the row that is on one */
} LineWriter;

/* Tab stops count from the start of the line and not of the piece, and no character is split. */
static void write_to(LineWriter *writer, size_t end, Role role)
{
    while (end < writer->line.len && (writer->line.data[end] & 0xc0) == 0x80)
        end++;
    end = MIN(end, writer->line.len);
    if (end <= writer->done)
        return;

    Row *row = writer->row;
    Slice rest = slice_skip(slice_head(writer->line, end), writer->done);
    writer->done = end;
    if (memchr(rest.data, '\t', rest.len)) {
        row_add(row, role, slice_cut(&rest, '\t'));
        size_t column = text_width(slice_skip(slice_of_string(row->text), writer->tab_stop));
        row_add_field(row, role, "", TAB_CELLS - column % TAB_CELLS);
        writer->tab_stop = row->text->len;
    }
    row_add(row, role, rest);
}

void row_add_spans(Row *row, Role role, Slice line, const ColourSpan *spans, size_t count)
{
    LineWriter writer = { row, line, 0, row->text->len };
    for (size_t i = 0; i < count; i++) {
        write_to(&writer, spans[i].start, role);
        write_to(&writer, spans[i].end, spans[i].role);
    }
    write_to(&writer, line.len, role);
}

void row_add_code(Row *row, const Source *source, uint32_t number, Slice line)
{
    g_autoptr(GArray) spans = g_array_new(false, false, sizeof(ColourSpan));
    code_colour_line(source, number, line, spans);
    row_add_spans(row, ROLE_TEXT, line, (const void *)spans->data, spans->len);
}

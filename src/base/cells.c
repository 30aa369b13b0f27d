#include "base/cells.h"

#define NO_BREAK_SPACE "\xc2\xa0"

/* Takes one cell and its separator off *@rest. */
static char *take_cell(Slice *rest, char separator)
{
    GString *cell = g_string_new(NULL);
    bool is_quoted = false, is_blank = true;
    size_t at = 0;
    for (; at < rest->len && (is_quoted || rest->data[at] != separator); at++) {
        char byte = rest->data[at];
        if (is_quoted && slice_starts(slice_skip(*rest, at), "\"\"")) {
            at++;
        } else if (byte == '"' && (is_quoted || is_blank)) {
            is_quoted = !is_quoted;
            continue;
        } else if (slice_starts(slice_skip(*rest, at), NO_BREAK_SPACE)) {
            byte = ' ';
            at++;
        }
        g_string_append_c(cell, byte);
        is_blank &= g_ascii_isspace(byte);
    }
    *rest = slice_skip(*rest, at + 1);
    return g_strstrip(g_string_free(cell, false));
}

GPtrArray *cells_split(Slice line, char separator)
{
    GPtrArray *cells = g_ptr_array_new_with_free_func(g_free);
    while (line.len)
        g_ptr_array_add(cells, take_cell(&line, separator));
    while (cells->len && !*(const char *)cells->pdata[cells->len - 1])
        g_ptr_array_remove_index(cells, cells->len - 1);
    return cells;
}

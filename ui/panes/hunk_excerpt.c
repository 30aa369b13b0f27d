#include "ui/panes/hunk_excerpt.h"

static void remove_shared_indent(GArray *lines)
{
    size_t shared = G_MAXSIZE;
    for (unsigned i = 0; i < lines->len; i++) {
        Slice text = g_array_index(lines, ExcerptLine, i).text, words = slice_trim(text);
        if (words.len)
            shared = MIN(shared, (size_t)(words.data - text.data));
    }
    for (unsigned i = 0; i < lines->len; i++) {
        Slice *text = &g_array_index(lines, ExcerptLine, i).text;
        *text = slice_skip(*text, MIN(shared, text->len));
    }
}

GArray *hunk_excerpt(const char *diff, unsigned side_lines)
{
    g_assert(side_lines > 0);
    GArray *lines = g_array_new(false, false, sizeof(ExcerptLine));
    unsigned seen[2] = { 0 };
    for (Slice rest = slice_of(diff); rest.len;) {
        Slice line = slice_cut(&rest, '\n');
        bool is_added = slice_starts(line, "+");
        if (seen[is_added]++ < side_lines)
            g_array_append_val(lines, ((ExcerptLine){ slice_skip(line, 1), is_added }));
        else
            g_array_index(lines, ExcerptLine, lines->len - 1).hidden++;
    }
    remove_shared_indent(lines);
    return lines;
}

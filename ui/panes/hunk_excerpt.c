#include "ui/panes/hunk_excerpt.h"

#include "source/changed_words.h"
#include "ui/panes/code.h"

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

static void pair_lines(GArray *lines, unsigned removed)
{
    for (unsigned i = 0; i < removed && removed + i < lines->len; i++) {
        ExcerptLine *old = &g_array_index(lines, ExcerptLine, i);
        ExcerptLine *new = &g_array_index(lines, ExcerptLine, removed + i);
        old->twin = new->text;
        new->twin = old->text;
    }
}

GArray *hunk_excerpt(const char *diff, const Hunk *whole, unsigned side_lines)
{
    g_assert(side_lines > 0);
    GArray *lines = g_array_new(false, false, sizeof(ExcerptLine));
    unsigned seen[2] = { 0 };
    for (Slice rest = slice_of(diff); rest.len;) {
        Slice line = slice_cut(&rest, '\n');
        bool is_added = slice_starts(line, "+");
        if (seen[is_added]++ < side_lines)
            g_array_append_val(lines, ((ExcerptLine){ slice_skip(line, 1), .is_added = is_added }));
        else
            g_array_index(lines, ExcerptLine, lines->len - 1).hidden++;
    }
    unsigned removed = MIN(seen[false], side_lines);
    if (whole && seen[false] && whole->old_count > seen[false])
        g_array_index(lines, ExcerptLine, removed - 1).hidden += whole->old_count - seen[false];
    if (whole && seen[true] && whole->new_count > seen[true])
        g_array_index(lines, ExcerptLine, lines->len - 1).hidden += whole->new_count - seen[true];
    remove_shared_indent(lines);
    pair_lines(lines, removed);
    return lines;
}

void hunk_excerpt_format(const ExcerptLine *line, Row *out)
{
    Slice pair[2];
    pair[line->is_added] = line->text;
    pair[!line->is_added] = line->twin.data ? line->twin : slice_of("");
    g_autoptr(GArray) words = changed_words(pair, 1, 1);
    g_autoptr(GArray) spans = g_array_new(false, false, sizeof(ColourSpan));
    for (unsigned i = 0; i < words->len; i++) {
        const WordSpan *word = &g_array_index(words, WordSpan, i);
        ColourSpan span = { word->start, word->end,
                            line->is_added ? ROLE_ADDED_WORD : ROLE_REMOVED_WORD };
        if (word->line == line->is_added)
            g_array_append_val(spans, span);
    }

    Role role = line->is_added ? ROLE_ADDED : ROLE_REMOVED;
    row_add(out, role, slice_of(line->is_added ? "+ " : "- "));
    row_add_spans(out, role, line->text, (const ColourSpan *)spans->data, spans->len);
}

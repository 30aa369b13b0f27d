#include "ui/panes/bug_text.h"

/* A term may lack an ending, such as -ing. */
#define MOST_ENDING 3

/* Marking costs more the longer the row, and only its start is ever in sight. */
#define MOST_MARKED_BYTES 4000

static void patch_line_clear(void *data)
{
    g_free(((PatchLine *)data)->text);
}

static void add_line(GArray *patch, PatchLineKind kind, Slice text)
{
    PatchLine line = { .kind = kind, .text = slice_dup(text) };
    g_array_append_val(patch, line);
}

/* @old and @new are the two lines that name a file, without their signs. */
static Slice file_name(Slice old, Slice new)
{
    Slice rest = slice_starts(new, "/dev/null") ? old : new;
    Slice name = slice_trim(slice_cut(&rest, '\t'));
    return slice_starts(name, "a/") || slice_starts(name, "b/") ? slice_skip(name, 2) : name;
}

GArray *bug_text_parse_patch(Slice diff)
{
    GArray *patch = g_array_new(false, false, sizeof(PatchLine));
    g_array_set_clear_func(patch, patch_line_clear);

    for (bool is_in_hunk = false; diff.len;) {
        Slice line = slice_cut(&diff, '\n');
        if (slice_starts(line, "--- ") && slice_starts(diff, "+++ ")) {
            Slice next = slice_cut(&diff, '\n');
            add_line(patch, PATCH_FILE, file_name(slice_skip(line, 4), slice_skip(next, 4)));
        } else if (slice_starts(line, "@@")) {
            add_line(patch, PATCH_HUNK, line);
            is_in_hunk = true;
        } else if (is_in_hunk && slice_starts(line, "+")) {
            add_line(patch, PATCH_ADDED, slice_skip(line, 1));
        } else if (is_in_hunk && slice_starts(line, "-")) {
            add_line(patch, PATCH_REMOVED, slice_skip(line, 1));
        } else if (is_in_hunk && (!line.len || slice_starts(line, " "))) {
            add_line(patch, PATCH_CONTEXT, slice_skip(line, 1));
        } else if (!slice_starts(line, "\\")) {
            is_in_hunk = false;
        }
    }
    return patch;
}

/* Also at the humps of "readUTF" and "UTFData". */
static bool starts_word(const char *text, size_t at)
{
    if ((text[at] & 0xc0) == 0x80)
        return false;
    return !at || !g_ascii_isalnum(text[at - 1]) ||
           (g_ascii_isupper(text[at]) &&
            (!g_ascii_isupper(text[at - 1]) || g_ascii_islower(text[at + 1])));
}

/* How many bytes at @text are @term with its ending, or 0. */
static size_t length_as(const char *text, const char *term)
{
    size_t length = strlen(term), end = length;
    if (!length || g_ascii_strncasecmp(text, term, length) != 0)
        return 0;
    while (g_ascii_islower(text[end]))
        end++;
    return end - length <= MOST_ENDING && (text[end] & 0xc0) != 0x80 ? end : 0;
}

void bug_text_mark_terms(Row *row, const GPtrArray *terms)
{
    size_t end = MIN(row->text->len, MOST_MARKED_BYTES);
    for (size_t at = row->body; at < end; at++) {
        size_t length = 0;
        for (unsigned i = 0; i < terms->len && starts_word(row->text->str, at); i++)
            length = MAX(length, length_as(row->text->str + at, terms->pdata[i]));
        if (length)
            row_mark(row, at, at + length, ROLE_MATCH);
    }
}

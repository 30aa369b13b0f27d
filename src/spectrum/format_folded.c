/* Folded stacks, as flame graphs take them: "outer;inner COUNT". A file is one test. */
#include "spectrum/formats.h"
#include "spectrum/rows.h"

/* The path of a frame that names none. */
#define UNKNOWN_PATH "?"

typedef struct {
    Import *import;
    ImportedTest *test;
    GString *frame;
} Folded;

/* What precedes the count; empty if the line has none. */
static Slice without_count(Slice line)
{
    const char *space = line.len ? memrchr(line.data, ' ', line.len) : NULL;
    size_t end = space ? (size_t)(space - line.data) : 0;
    Slice count = slice_skip(line, end + 1);
    uint32_t whole;
    return slice_head(line, import_number(slice_cut(&count, '.'), &whole) ? end : 0);
}

/* The last line of @head may be cut short, so that alone need not have a count. */
bool folded_is_stacks(Slice head)
{
    bool has_stack = false;
    while (head.len) {
        Slice line = rows_cut(&head);
        if (!line.len || line.data[0] == '#')
            continue;
        if (memchr(line.data, '\t', line.len) || (!without_count(line).len && head.len))
            return false;
        has_stack |= without_count(line).len > 0;
    }
    return has_stack;
}

/* In a sentence a space follows the semicolon, and in a terminal's colour a digit does. */
bool folded_has_call(Slice head)
{
    while (head.len) {
        Slice callees = without_count(rows_cut(&head));
        slice_cut(&callees, ';');
        if (callees.len && !g_ascii_isspace(callees.data[0]) && !g_ascii_isdigit(callees.data[0]))
            return true;
    }
    return false;
}

/* Cuts the path from "path:function", or from py-spy's "function (path:line)". */
static Slice cut_path(Slice *frame)
{
    const char *open = g_strrstr_len(frame->data, (gssize)frame->len, " (");
    const char *last = open ? frame->data + frame->len - 1 : NULL;
    if (open && *last == ')' && memchr(open, '.', (size_t)(last - open))) {
        size_t end = (size_t)(open - frame->data);
        Slice place = slice_skip(slice_head(*frame, frame->len - 1), end + strlen(" ("));
        *frame = slice_head(*frame, end);
        return slice_cut(&place, ':');
    }

    Slice function = *frame, path = slice_cut(&function, ':');
    if (!function.len || function.data[0] == ':')
        return slice_of("");
    *frame = function;
    return path;
}

static bool take_stack(Slice text, void *data, GError **error)
{
    Folded *folded = data;
    if (text.data[0] == '#')
        return true;
    Slice frames = without_count(text);
    if (!frames.len)
        return error_set(error, ERROR_FAILED, "the stack has no count; write outer;inner COUNT");

    uint32_t stack = STACK_ROOT;
    while (frames.len) {
        Slice function = slice_trim(slice_cut(&frames, ';')), path = cut_path(&function);
        const ProjectFile *file = path.len ? project_files_get(folded->import->files, path) : NULL;
        if (!function.len || (file && file->is_left_out))
            continue;
        g_string_printf(folded->frame, "%s:", file ? file->path : UNKNOWN_PATH);
        slice_append(folded->frame, function);
        stack = spectrum_call(folded->import->spectrum, stack, slice_of_string(folded->frame));
    }
    if (stack != STACK_ROOT)
        g_array_append_val(folded->test->udcs, stack);
    return true;
}

bool folded_read(Import *import, Input *input, GError **error)
{
    g_autoptr(GString) frame = g_string_new(NULL);
    Folded folded = { import, import_test(import, input, slice_of("")), frame };
    return import_lines(import, input, take_stack, &folded, error);
}

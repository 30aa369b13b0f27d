#include "ui/terminal/row.h"

/* A gutter gives way when it would leave less than this for the text. */
#define LEAST_BODY 12

/* More matches than these in one row are not marked. */
#define MAX_HIGHLIGHTS 100

Row *row_new(Charset charset)
{
    Row *row = g_new(Row, 1);
    *row =
        (Row){ g_string_new(NULL), g_array_new(false, false, sizeof(RowRun)), .charset = charset };
    return row;
}

void row_free(Row *row)
{
    g_string_free(row->text, true);
    g_array_unref(row->runs);
    g_free(row);
}

static void end_run(Row *row, Role role)
{
    RowRun run = { row->text->len, role };
    g_array_append_val(row->runs, run);
}

void row_add(Row *row, Role role, Slice text)
{
    text_append_safe(row->text, text, row->charset);
    end_run(row, role);
}

void row_printf(Row *row, Role role, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    row_add(row, role, slice_of(text));
}

void row_add_field(Row *row, Role role, const char *text, size_t cells)
{
    g_autofree char *safe = text_safe(text, row->charset);
    Slice shown = slice_of(safe);
    bool is_cut = cells && text_width(shown) > cells;
    shown = text_fit(shown, cells - is_cut);
    slice_append(row->text, shown);
    g_string_append_printf(row->text, "%-*s", (int)(cells - text_width(shown)), is_cut ? ">" : "");
    end_run(row, role);
}

void row_add_bar(Row *row, double share)
{
    /* Of the block characters, the Linux console's own font has only the whole and the half. */
    static const char *const cells[][3] = {
        [CHARSET_UTF8] = { " ", "\u258c", "\u2588" },
        [CHARSET_ASCII] = { " ", ":", "#" },
    };
    int halves = share > 0 ? MAX((int)(MIN(share, 1) * 2 * ROW_BAR_CELLS + 0.5), 1) : 0;
    for (int cell = 0; cell < ROW_BAR_CELLS; cell++)
        g_string_append(row->text, cells[row->charset][CLAMP(halves - 2 * cell, 0, 2)]);
    end_run(row, ROLE_BAR);
}

void row_add_part(Row *row, const Row *from, size_t start, size_t end)
{
    for (unsigned i = 0; i < from->runs->len && start < end; i++) {
        const RowRun *run = &g_array_index(from->runs, RowRun, i);
        size_t stop = MIN(run->end, end);
        if (stop > start) {
            slice_append(row->text, (Slice){ from->text->str + start, stop - start });
            end_run(row, run->role);
            start = stop;
        }
    }
}

void row_mark(Row *row, size_t start, size_t end, Role role)
{
    g_autoptr(GArray) old = g_steal_pointer(&row->runs);
    row->runs = g_array_new(false, false, sizeof(RowRun));
    size_t from = 0;
    for (unsigned i = 0; i < old->len; i++) {
        RowRun run = g_array_index(old, RowRun, i);
        const RowRun pieces[] = { { MIN(start, run.end), run.role },
                                  { MIN(end, run.end), role },
                                  run };
        for (size_t piece = 0; piece < G_N_ELEMENTS(pieces); piece++) {
            if (pieces[piece].end > from) {
                g_array_append_vals(row->runs, &pieces[piece], 1);
                from = pieces[piece].end;
            }
        }
    }
}

void row_cut_to_lines(Row *row, size_t width, size_t lines)
{
    size_t gutter = text_width((Slice){ row->text->str, row->body });
    if (width <= gutter)
        return;
    Slice body = slice_skip(slice_of_string(row->text), row->body);
    size_t cells = (width - gutter) * lines;

    /* The marker stands in the margin, where the rule's end is. */
    size_t end = row->body + text_fit(body, cells + 1).len;
    if (text_fit(body, cells + 2).len == body.len)
        return;
    row_mark(row, end, row->text->len, ROLE_MUTED);
    while (row->runs->len && g_array_index(row->runs, RowRun, row->runs->len - 1).end > end)
        g_array_set_size(row->runs, row->runs->len - 1);
    g_string_truncate(row->text, end);
    row_add(row, ROLE_MUTED, slice_of(">"));
}

void row_begin_body(Row *row)
{
    row->body = row->text->len;
}

void row_break(Row *row)
{
    row_add(row, ROLE_TEXT, slice_of(" "));
    row->second = row->text->len;
}

size_t row_width(const Row *row)
{
    return text_width(slice_of_string(row->text));
}

static Slice body_of(const Row *row)
{
    return slice_skip(slice_of_string(row->text), row->body);
}

static size_t offset_in(const Row *row, Slice part)
{
    return (size_t)(part.data - row->text->str);
}

/* As much of @rest as fits @cells, up to a space if there is one in the second half. */
static Slice wrap_point(Slice rest, size_t cells)
{
    Slice fit = text_fit(rest, MAX(cells, 2));
    if (fit.len == rest.len || rest.data[fit.len] == ' ')
        return fit;
    for (size_t end = fit.len; end > fit.len / 2; end--)
        if (fit.data[end - 1] == ' ')
            return slice_head(fit, end);
    return fit;
}

static Slice before_break(const Row *row, Slice rest)
{
    size_t start = offset_in(row, rest);
    return row->second > start ? slice_head(rest, row->second - start) : rest;
}

/* The body from cell @pan on. Where that would halve a wide character, *@indent is 1. */
static Slice panned_body(const Row *row, size_t pan, size_t *indent)
{
    Slice body = body_of(row), passed = text_fit(body, pan);
    *indent = passed.len < body.len && text_width(passed) < pan;
    return slice_skip(body, (*indent ? text_fit(body, pan + 1) : passed).len);
}

size_t fit_body_width(const Row *row)
{
    return text_width(body_of(row));
}

GPtrArray *fit_row(Row *row, size_t width, size_t pan, bool wraps, size_t most)
{
    size_t gutter = text_width(slice_head(slice_of_string(row->text), row->body));
    if (gutter + LEAST_BODY > width)
        row->body = gutter = 0;

    GPtrArray *lines = g_ptr_array_new_with_free_func((GDestroyNotify)row_free);
    size_t indent = 0;
    Slice rest = wraps ? body_of(row) : panned_body(row, pan, &indent);
    size_t room = width - gutter - indent;
    do {
        Row *line = row_new(row->charset);
        if (lines->len)
            row_add_field(line, ROLE_TEXT, "", gutter);
        else
            row_add_part(line, row, 0, row->body);
        if (indent)
            row_add(line, ROLE_MUTED, slice_of("<"));

        Slice shown = wraps ? wrap_point(before_break(row, rest), room) : text_fit(rest, room);
        bool is_cut = !wraps && shown.len < rest.len;
        shown = is_cut ? text_fit(rest, room - 1) : shown;
        row_add_part(line, row, offset_in(row, shown), offset_in(row, shown) + shown.len);
        if (is_cut)
            row_printf(line, ROLE_MUTED, "%*s", (int)(room - text_width(shown)), ">");

        g_ptr_array_add(lines, line);
        rest = slice_skip(rest, shown.len);
        if (wraps && slice_starts(rest, " ") && !slice_starts(rest, "  "))
            rest = slice_skip(rest, 1);
    } while (wraps && rest.len && lines->len < most);
    return lines;
}

void fit_highlight(Row *row, Pattern *pattern)
{
    Slice body = body_of(row);
    size_t from = 0;
    for (unsigned i = 0; i < MAX_HIGHLIGHTS && pattern_find(pattern, body, from); i++) {
        /* Patterns match bytes, and a run must not end within a character. */
        Slice match = pattern_group(pattern, 0);
        size_t start = offset_in(row, match), end = start + match.len;
        while ((row->text->str[start] & 0xc0) == 0x80)
            start--;
        while ((row->text->str[end] & 0xc0) == 0x80)
            end++;
        row_mark(row, start, end, ROLE_MATCH);
        from = MAX(end - row->body, from + 1);
    }
}

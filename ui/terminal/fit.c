#include "ui/terminal/fit.h"

/* A gutter gives way when it would leave less than this for the text. */
#define LEAST_BODY 12

/* More matches than these in one row are not marked. */
#define MAX_HIGHLIGHTS 100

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

#include "ui/viewport.h"

#include "ui/marks.h"

/* The columns for the cursor's > and for a mark or else a note's *. */
#define MARGIN 2

#define PAN_STEP 20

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
    for (size_t end = fit.len; fit.len < rest.len && end > fit.len / 2; end--)
        if (fit.data[end - 1] == ' ')
            return slice_head(fit, end);
    return fit;
}

static Slice before_break(const Row *row, Slice rest)
{
    size_t start = offset_in(row, rest);
    return row->second > start ? slice_head(rest, row->second - start) : rest;
}

/* The screen lines of @row, as a GPtrArray of at most @most Row that are each at most @width wide.
 */
static GPtrArray *fit_row(Row *row, size_t width, size_t pan, bool wraps, size_t most)
{
    size_t gutter = text_width(slice_head(slice_of_string(row->text), row->body));
    if (gutter + LEAST_BODY > width)
        row->body = gutter = 0;

    GPtrArray *lines = g_ptr_array_new_with_free_func((GDestroyNotify)row_free);
    size_t room = width - gutter;
    Slice rest = slice_skip(body_of(row), wraps ? 0 : text_fit(body_of(row), pan).len);
    do {
        Row *line = row_new(row->charset);
        if (lines->len)
            row_add_field(line, ROLE_TEXT, "", gutter);
        else
            row_add_part(line, row, 0, row->body);

        Slice shown = wraps ? wrap_point(before_break(row, rest), room) : text_fit(rest, room);
        bool is_cut = !wraps && shown.len < rest.len;
        shown = is_cut ? text_fit(rest, room - 1) : shown;
        row_add_part(line, row, offset_in(row, shown), offset_in(row, shown) + shown.len);
        if (is_cut)
            row_printf(line, ROLE_MUTED, "%*s", (int)(room - text_width(shown)), ">");

        g_ptr_array_add(lines, line);
        rest = slice_skip(rest, shown.len);
    } while (wraps && rest.len && lines->len < most);
    return lines;
}

static void highlight(Row *row, Pattern *pattern)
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

static GPtrArray *lines_of(const Viewport *viewport, const Pane *pane, size_t index)
{
    g_autoptr(Row) row = pane_row(pane, index);
    if (viewport->highlight)
        highlight(row, viewport->highlight);
    return fit_row(row, (size_t)viewport->width - MARGIN, pane->pan, pane->wraps,
                   (size_t)viewport->height);
}

static size_t height_of(const Viewport *viewport, const Pane *pane, size_t index)
{
    g_autoptr(GPtrArray) lines = pane->wraps ? lines_of(viewport, pane, index) : NULL;
    return lines ? lines->len : 1;
}

/* The earliest top row from which all of row @last still shows within @room lines. */
static size_t top_showing(const Viewport *viewport, const Pane *pane, size_t last, size_t room)
{
    size_t top = last, used = height_of(viewport, pane, last);
    while (top > 0 && (used += height_of(viewport, pane, top - 1)) <= room)
        top--;
    return top;
}

static void scroll_to_cursor(const Viewport *viewport, Pane *pane, size_t room)
{
    size_t last = pane_count(pane) - 1;
    pane->cursor = MIN(pane->cursor, last);
    if (pane->wants_centre)
        pane->top = top_showing(viewport, pane, pane->cursor, (room + 1) / 2);
    pane->wants_centre = false;

    size_t earliest = top_showing(viewport, pane, pane->cursor, room);
    size_t latest = top_showing(viewport, pane, last, room);
    pane->top = MAX(earliest, MIN(pane->top, MIN(latest, pane->cursor)));
}

static void draw_margin(const Viewport *viewport, const Pane *pane, size_t index, int y)
{
    Place place = pane_place(pane, index);
    bool is_current = index == pane->cursor;
    g_autoptr(Row) margin = row_new(pane->desk->charset);
    row_add(margin, ROLE_KEY, slice_of(is_current ? ">" : " "));
    const char *mark = mark_symbol(marks_of_row(pane, index));
    row_add(margin, ROLE_NOTE,
            slice_of(*mark                              ? mark
                     : desk_note_at(pane->desk, &place) ? "*"
                                                        : " "));
    screen_put(viewport->screen, y, 0, margin, is_current && viewport->has_focus ? MARGIN : 0);
}

static void draw_rows(const Viewport *viewport, Pane *pane, int y, int end)
{
    scroll_to_cursor(viewport, pane, (size_t)(end - y));
    size_t index = pane->top;
    for (; y < end && index < pane_count(pane); index++) {
        g_autoptr(GPtrArray) lines = lines_of(viewport, pane, index);
        draw_margin(viewport, pane, index, y);
        for (unsigned i = 0; i < lines->len && y < end; i++)
            screen_put(viewport->screen, y++, MARGIN, lines->pdata[i],
                       viewport->has_focus && index == pane->cursor ? viewport->width - MARGIN : 0);
    }
    pane->page = (int)(index - pane->top) + (end - y);
}

static GPtrArray *remark_lines(const Pane *pane, int width)
{
    g_autoptr(Row) row = row_new(pane->desk->charset);
    if (error_is(pane->error, ERROR_CANCELLED))
        row_add(row, ROLE_TEXT, slice_of("Stopped."));
    else if (pane->error)
        row_add(row, ROLE_ERROR, slice_of(pane->error->message));
    else if (pane->task)
        row_add(row, ROLE_MUTED, slice_of("Working..."));
    else if (pane->remark)
        row_add(row, ROLE_TEXT, slice_of(pane->remark));
    return fit_row(row, (size_t)width - MARGIN, 0, true, SIZE_MAX);
}

static void draw_rule(const Viewport *viewport, const Pane *pane)
{
    g_autoptr(Row) detail = row_new(pane->desk->charset);
    g_autoptr(Row) title = row_new(pane->desk->charset);
    if (pane->detail)
        row_printf(detail, ROLE_MUTED, " %s ", pane->detail);
    if (pane->title)
        row_printf(title, ROLE_TITLE, " %s ", pane->title);

    /* The title comes first: the detail shows only where both fit. */
    size_t room = (size_t)(viewport->width - 2 * MARGIN);
    g_autoptr(GPtrArray) fitted = fit_row(title, room, 0, false, 1);
    screen_rule(viewport->screen, viewport->y, 0, viewport->width);
    screen_put(viewport->screen, viewport->y, MARGIN, fitted->pdata[0], 0);
    if (row_width(title) + row_width(detail) < room)
        screen_put(viewport->screen, viewport->y, (int)(MARGIN + room - row_width(detail)), detail,
                   0);
}

size_t viewport_wanted_height(const Pane *pane, int width)
{
    if (pane_count(pane))
        return (pane->ops->heading ? 2 : 1) + pane_count(pane) * (pane->wraps ? 3 : 1);
    g_autoptr(GPtrArray) lines = remark_lines(pane, width);
    return 1 + lines->len;
}

void viewport_draw(const Viewport *viewport, Pane *pane)
{
    int y = viewport->y + 1, end = viewport->y + viewport->height;
    draw_rule(viewport, pane);
    if (!pane_count(pane)) {
        g_autoptr(GPtrArray) lines = remark_lines(pane, viewport->width);
        for (unsigned i = 0; i < lines->len && y < end; i++)
            screen_put(viewport->screen, y++, MARGIN, lines->pdata[i], 0);
        return;
    }

    g_autoptr(Row) heading = row_new(pane->desk->charset);
    pane->width = (size_t)(viewport->width - 2 * MARGIN);
    if (pane->ops->heading)
        pane->ops->heading(pane, heading);
    if (heading->text->len && end - y > 1) {
        g_autoptr(GPtrArray) lines =
            fit_row(heading, (size_t)viewport->width - MARGIN, 0, false, 1);
        screen_put(viewport->screen, y++, MARGIN, lines->pdata[0], 0);
    }
    if (y < end)
        draw_rows(viewport, pane, y, end);
}

int viewport_draw_lines(const Viewport *viewport, int last_y, int most, Row *row)
{
    g_autoptr(GPtrArray) lines = fit_row(row, (size_t)viewport->width, 0, most > 1, (size_t)most);
    for (unsigned i = 0; i < lines->len; i++)
        screen_put(viewport->screen, last_y + 1 - (int)(lines->len - i), 0, lines->pdata[i], 0);
    return (int)lines->len;
}

static size_t shifted(size_t value, long distance, size_t most)
{
    return distance < 0 ? value - MIN(value, (size_t)-distance)
                        : MIN(value + (size_t)distance, most);
}

static void turn_page(Pane *pane, long distance)
{
    size_t last = pane_count(pane) - 1;
    pane->cursor = shifted(pane->cursor, distance, last);
    pane->top = shifted(pane->top, distance, last);
}

bool viewport_move(Pane *pane, Action action)
{
    long page = MAX(pane->page, 1), half = (page + 1) / 2;
    switch (action) {
    case ACTION_DOWN:
    case ACTION_UP:
        pane->cursor = shifted(pane->cursor, action == ACTION_UP ? -1 : 1, pane_count(pane) - 1);
        return true;
    case ACTION_PAGE_DOWN:
    case ACTION_PAGE_UP:
        turn_page(pane, action == ACTION_PAGE_UP ? -page : page);
        return true;
    case ACTION_HALF_DOWN:
    case ACTION_HALF_UP:
        turn_page(pane, action == ACTION_HALF_UP ? -half : half);
        return true;
    case ACTION_FIRST:
    case ACTION_LAST:
        pane_jump(pane, action == ACTION_FIRST ? 0 : SIZE_MAX);
        return true;
    case ACTION_LEFT:
    case ACTION_RIGHT:
        pane->pan = shifted(pane->pan, action == ACTION_LEFT ? -PAN_STEP : PAN_STEP, SIZE_MAX);
        return true;
    case ACTION_WRAP:
        pane->wraps = !pane->wraps;
        return true;
    default:
        return false;
    }
}

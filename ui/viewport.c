/* Scrolling counts in positions: the numbers of the rows among those that a filter lets through. */
#include "ui/viewport.h"

#include "ui/core/marking.h"

/* The columns for the cursor's > or a related row's ~, and for a mark or else a note's *. */
/* A subtitle that is cut shorter than this says nothing. */
#define LEAST_SUBTITLE 20

#define MARGIN 2

static void put(const Viewport *viewport, int y, int x, const Row *row, int selected)
{
    screen_put(viewport->screen, y, viewport->x + x, row, selected);
}

static int margin_of(const Pane *pane)
{
    return MARGIN + pane->has_wide_margin;
}

static bool wraps(const Viewport *viewport, const Pane *pane)
{
    return pane->wraps && !viewport->is_brief;
}

static bool is_related(const Viewport *viewport, const Pane *pane, size_t index)
{
    Place place = viewport->related ? pane_place(pane, index) : (Place){ 0 };
    return viewport->related && places_are_related(viewport->related, &place);
}

static GPtrArray *lines_of(const Viewport *viewport, const Pane *pane, size_t index)
{
    g_autoptr(Row) row = pane_row(pane, index);
    if (is_related(viewport, pane, index))
        row_mark(row, row->body, row->text->len, ROLE_RELATED);
    if (viewport->highlight)
        fit_highlight(row, viewport->highlight);
    return fit_row(row, (size_t)(viewport->width - margin_of(pane)), pane->pan,
                   wraps(viewport, pane), (size_t)viewport->height);
}

static bool is_left_out(const Viewport *viewport, const Pane *pane, size_t index)
{
    return viewport->is_brief && pane->ops->is_detail && pane->ops->is_detail(pane, index) &&
           (viewport->hides_cursor || index != pane->cursor);
}

static size_t height_of(const Viewport *viewport, const Pane *pane, size_t position)
{
    if (is_left_out(viewport, pane, filter_row(pane, position)))
        return 0;
    g_autoptr(GPtrArray) lines =
        wraps(viewport, pane) ? lines_of(viewport, pane, filter_row(pane, position)) : NULL;
    return lines ? lines->len : 1;
}

/* The earliest top from which all of position @last still shows within @room lines. */
static size_t top_showing(const Viewport *viewport, const Pane *pane, size_t last, size_t room)
{
    size_t top = last, used = height_of(viewport, pane, last);
    while (top > 0 && (used += height_of(viewport, pane, top - 1)) <= room)
        top--;
    return top;
}

/* Returns the position of the top row. */
static size_t scroll_to_cursor(const Viewport *viewport, Pane *pane, size_t room)
{
    size_t cursor = filter_position(pane, pane->cursor), top = filter_position(pane, pane->top);
    if (pane->wants_centre)
        top = top_showing(viewport, pane, cursor, (room + 1) / 2);
    pane->wants_centre = false;

    size_t earliest = top_showing(viewport, pane, cursor, room);
    size_t latest = top_showing(viewport, pane, filter_count(pane) - 1, room);
    top = MAX(earliest, MIN(top, MIN(latest, cursor)));
    pane->cursor = filter_row(pane, cursor);
    pane->top = filter_row(pane, top);
    return top;
}

static const char *mark_of(const Pane *pane, size_t index)
{
    Place place = pane_place(pane, index);
    const char *mark = marking_symbol(marking_of_row(pane, index));
    return !*mark && marking_note_at(pane->ui, &place) ? "*" : mark;
}

/* Text that starts at the edge moves over once a mark comes near, and then stays there. */
static void widen_margin(const Viewport *viewport, Pane *pane)
{
    size_t cursor = filter_position(pane, pane->cursor), reach = (size_t)viewport->height;
    size_t end = MIN(cursor + reach, filter_count(pane));
    for (size_t at = cursor - MIN(cursor, reach); at < end && !pane->has_wide_margin; at++) {
        size_t index = filter_row(pane, at);
        g_autoptr(Row) row = *mark_of(pane, index) ? pane_row(pane, index) : NULL;
        pane->has_wide_margin = row && row->text->str[0] != ' ';
    }
}

static void draw_margin(const Viewport *viewport, const Pane *pane, size_t index, int y)
{
    bool is_current = index == pane->cursor && !viewport->hides_cursor;
    g_autoptr(Row) margin = row_new(pane->ui->charset);
    if (is_related(viewport, pane, index))
        row_add(margin, ROLE_RELATED, slice_of("~"));
    else
        row_add(margin, is_current ? ROLE_KEY : ROLE_TEXT, slice_of(is_current ? ">" : " "));

    row_add(margin, ROLE_NOTE, slice_of(mark_of(pane, index)));
    put(viewport, y, 0, margin, is_current && viewport->has_focus ? margin_of(pane) : 0);
}

static void draw_rows(const Viewport *viewport, Pane *pane, int y, int end)
{
    size_t top = scroll_to_cursor(viewport, pane, (size_t)(end - y)), position = top;
    for (; y < end && position < filter_count(pane); position++) {
        size_t index = filter_row(pane, position);
        if (is_left_out(viewport, pane, index))
            continue;
        g_autoptr(GPtrArray) lines = lines_of(viewport, pane, index);
        draw_margin(viewport, pane, index, y);
        for (unsigned i = 0; i < lines->len && y < end; i++)
            put(viewport, y++, margin_of(pane), lines->pdata[i],
                viewport->has_focus && index == pane->cursor ? viewport->width - margin_of(pane)
                                                             : 0);
    }
    pane->page = (int)(position - top) + (end - y);
}

static GPtrArray *remark_lines(const Pane *pane, int width, int most)
{
    g_autoptr(Row) row = row_new(pane->ui->charset);
    if (filter_hides_all(pane))
        filter_format_remark(pane, row);
    else if (error_is(pane->error, ERROR_CANCELLED))
        row_add(row, ROLE_TEXT, slice_of("Stopped."));
    else if (pane->error)
        row_add(row, ROLE_ERROR, slice_of(pane->error->message));
    else if (pane->task)
        row_add(row, ROLE_MUTED, slice_of("Working..."));
    else if (pane->remark)
        row_add(row, ROLE_TEXT, slice_of(pane->remark));
    return fit_row(row, (size_t)width - MARGIN, 0, true, (size_t)most);
}

static void draw_remark(const Viewport *viewport, const Pane *pane)
{
    g_autoptr(GPtrArray) lines = remark_lines(pane, viewport->width, viewport->height);
    for (int i = 0; i < (int)lines->len && i + 1 < viewport->height; i++) {
        Row *line = lines->pdata[i];
        if (viewport->is_brief && !pane->error)
            row_mark(line, 0, line->text->len, ROLE_MUTED);
        put(viewport, viewport->y + 1 + i, MARGIN, line, 0);
    }
}

static Row *format_title(const Viewport *viewport, const Pane *pane)
{
    const char *text = pane->title && !viewport->is_elsewhere ? pane->title : viewport->name;
    bool is_current = viewport->number && !viewport->hides_cursor;
    Row *title = row_new(pane->ui->charset);
    if (viewport->number)
        row_printf(title, is_current ? ROLE_TAB : ROLE_KEY, " %u", viewport->number);
    if (text)
        row_printf(title, is_current ? ROLE_TAB : ROLE_TITLE, " %s ", text);
    return title;
}

/* Says what a filter or panning keeps out of sight, if anything. */
static bool format_unseen(const Viewport *viewport, const Pane *pane, Row *out)
{
    bool is_panned = pane->pan && !wraps(viewport, pane);
    bool is_filtered = filter_format_detail(pane, out);
    if (is_panned)
        row_printf(out, ROLE_WARNING, " from column %zu ", pane->pan + 1);
    return is_filtered || is_panned;
}

/* @title ends in a space, and so does what this makes of it. */
static void add_subtitle(Row **title, const Pane *pane, size_t room)
{
    g_autoptr(Row) words = row_new((*title)->charset);
    row_add(words, ROLE_TEXT, slice_of(pane->subtitle));
    size_t cells = room - MIN(room, row_width(*title));
    bool is_cut = row_width(words) > cells;
    if (is_cut && cells < LEAST_SUBTITLE)
        return;

    g_autoptr(Row) plain = *title;
    *title = row_new(plain->charset);
    row_add_part(*title, plain, 0, plain->text->len - 1);
    row_add_part(
        *title, words, 0,
        text_fit(slice_of_string(words->text), is_cut ? cells - strlen("...") : cells).len);
    row_add(*title, ROLE_TEXT, slice_of(is_cut ? "... " : " "));
}

/* The title comes before the pane's detail, but what is out of sight comes before the title. */
static void draw_rule(const Viewport *viewport, const Pane *pane)
{
    size_t room = (size_t)(viewport->width - 2 * MARGIN);
    g_autoptr(Row) title = format_title(viewport, pane);
    g_autoptr(Row) detail = row_new(pane->ui->charset);
    bool has_unseen = !viewport->is_elsewhere && format_unseen(viewport, pane, detail);
    if (viewport->is_brief && !viewport->is_elsewhere && viewport->height == 1 && !pane_count(pane))
        row_add(detail, ROLE_MUTED, slice_of(" empty "));
    else if (!has_unseen && !viewport->is_elsewhere && pane->detail)
        row_printf(detail, ROLE_MUTED, " %s ", pane->detail);

    if (pane->subtitle && !viewport->is_elsewhere)
        add_subtitle(&title, pane, room - MIN(room, row_width(detail) + 1));

    g_autoptr(GPtrArray) right = fit_row(detail, room * 2 / 3, 0, false, 1);
    const Row *shown = has_unseen ? right->pdata[0] : detail;
    g_autoptr(GPtrArray) left =
        fit_row(title, has_unseen ? room - row_width(shown) - 1 : room, 0, false, 1);
    screen_rule(viewport->screen, viewport->y, viewport->x, viewport->width);
    put(viewport, viewport->y, MARGIN, left->pdata[0], 0);
    if (row_width(left->pdata[0]) + row_width(shown) < room)
        put(viewport, viewport->y, (int)(MARGIN + room - row_width(shown)), shown, 0);
}

/* Tells the pane its width too, which its heading and its rows may depend on. */
static Row *format_heading(const Viewport *viewport, Pane *pane)
{
    Row *heading = row_new(pane->ui->charset);
    pane->width = (size_t)(viewport->width - MARGIN - margin_of(pane));
    if (pane->ops->heading)
        pane->ops->heading(pane, heading);
    return heading;
}

int viewport_wanted_height(const Viewport *viewport, Pane *pane)
{
    if (!filter_count(pane)) {
        g_autoptr(GPtrArray) lines = remark_lines(pane, viewport->width, viewport->height);
        return 1 + (int)lines->len;
    }

    g_autoptr(Row) heading = format_heading(viewport, pane);
    int lines = heading->text->len ? 2 : 1;
    for (size_t position = 0; position < filter_count(pane) && lines < viewport->height; position++)
        lines += (int)height_of(viewport, pane, position);
    return lines;
}

void viewport_draw(const Viewport *viewport, Pane *pane)
{
    int y = viewport->y + 1, end = viewport->y + viewport->height;
    draw_rule(viewport, pane);
    if (viewport->is_elsewhere)
        return;
    if (!filter_count(pane)) {
        draw_remark(viewport, pane);
        return;
    }

    widen_margin(viewport, pane);
    g_autoptr(Row) heading = format_heading(viewport, pane);
    if (heading->text->len && end - y > 1) {
        g_autoptr(GPtrArray) lines =
            fit_row(heading, (size_t)(viewport->width - margin_of(pane)), 0, false, 1);
        put(viewport, y++, margin_of(pane), lines->pdata[0], 0);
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

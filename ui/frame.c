/* Chooses the panes that are in sight, and draws a whole frame of them. */
#include "ui/footer.h"
#include "ui/header.h"
#include "ui/layout.h"
#include "ui/panes/panes.h"

/* A list without the keys, against the one that has them. */
#define LIST_WEIGHT 1
#define FOCUSED_LIST_WEIGHT 4

/* An empty list has its rule, and two lines to say why. */
#define EMPTY_LIST_LINES 3

/* The "why" box takes at most one line in so many. */
#define WHY_SHARE 4

/* A list that has few leading rows still keeps one line in so many, with its rule and heading. */
#define LEAST_LIST_SHARE 4
#define LIST_TOP_LINES 2

typedef struct {
    Bench *bench;
    Size size;
    Shape shape;
    Place place; /* of the selected row */

    unsigned count;
    Pane *panes[LAYOUT_MOST_BANDS];
    Viewport viewports[LAYOUT_MOST_BANDS];
    Want wants[LAYOUT_MOST_BANDS];
} Frame;

/* The caller may change the viewport and the want that this adds. */
static unsigned add_band(Frame *frame, Pane *pane, ScreenColumn column, int weight,
                         Viewport viewport)
{
    Band whole = layout_column(frame->size, frame->shape, column, 0);
    viewport.screen = frame->bench->screen;
    viewport.width = whole.width;
    viewport.height = whole.height;
    viewport.has_focus = pane == bench_pane(frame->bench) && !viewport.is_brief;
    if (!viewport.is_brief && frame->bench->search.is_marked)
        viewport.highlight = frame->bench->search.pattern;

    /* What is still loading keeps its share, so that the bands do not jump when it comes. */
    bool is_awaited = pane->task && !pane_count(pane) && !viewport.is_brief;
    int lines = is_awaited ? whole.height : viewport_wanted_height(&viewport, pane);
    frame->panes[frame->count] = pane;
    frame->viewports[frame->count] = viewport;
    frame->wants[frame->count] = (Want){ .column = column, .lines = lines, .weight = weight };
    return frame->count++;
}

/* @pane above its previews. If it has the keys, it has as much room as they have together. */
static void add_stack(Frame *frame, Pane *pane)
{
    int depth = 0, most = (int)layout_depth(frame->size, frame->shape);
    for (const Pane *each = pane; each && depth < most; each = each->preview)
        depth++;

    for (int i = 0; i < depth; i++, pane = pane->preview) {
        int weight = pane == bench_pane(frame->bench) ? MAX(depth - 1, 1) : 1;
        Want *want = &frame->wants[add_band(frame, pane, COLUMN_MAIN, weight, (Viewport){ 0 })];
        if (pane->leading_rows)
            want->leading = MAX(LIST_TOP_LINES + (int)pane->leading_rows,
                                frame->size.height / LEAST_LIST_SHARE);
    }
}

/* Text, and a list that has no evidence to show, are better off in the wide column. */
static bool stays_with_lists(const Pane *pane)
{
    return !pane->is_plain_text && pane->ops->preview && (pane->preview || pane_count(pane));
}

/* Returns the first pane of the main column, which may be NULL. */
static Pane *add_lists(Frame *frame)
{
    Bench *bench = frame->bench;
    Pane *focused = bench_pane(bench), *first = focused;
    for (unsigned tab = 0; tab < TAB_COUNT; tab++) {
        Pane *list = bench_list(bench, tab);
        bool is_current = tab == bench->tab;
        bool has_keys = list == focused && stays_with_lists(list);
        unsigned band =
            add_band(frame, list, COLUMN_LISTS, is_current ? FOCUSED_LIST_WEIGHT : LIST_WEIGHT,
                     (Viewport){ .number = tab + 1,
                                 .name = tab_spec(tab)->title,
                                 .is_brief = !has_keys,
                                 .hides_cursor = !is_current,
                                 .related = is_current ? NULL : &frame->place });

        int *lines = &frame->wants[band].lines;
        frame->viewports[band].is_elsewhere = list == focused && !has_keys;
        if (has_keys)
            first = list->preview;
        else if (list == focused)
            *lines = 1;
        else if (!pane_count(list))
            *lines = MIN(*lines, EMPTY_LIST_LINES);
    }
    return first;
}

/* The status line has the explanation's first sentence, and this pane the rest. May be NULL. */
static Pane *add_why(Frame *frame)
{
    const Pane *pane = bench_pane(frame->bench);
    g_autofree char *explanation = pane->is_plain_text ? NULL : pane_explanation(pane);
    const char *details = explanation ? strchr(explanation, '\n') : NULL;

    /* A list in the evidence, such as a commit's reasons, says why already. */
    const Pane *evidence = pane->preview;
    if (!details || (evidence && evidence->preview && !evidence->is_plain_text))
        return NULL;

    Pane *why = text_pane_new(pane->ui, "Why", details + strspn(details, "\n"), true);
    unsigned band = add_band(frame, why, COLUMN_MAIN, 1, (Viewport){ .hides_cursor = true });
    frame->wants[band].lines = MIN(frame->wants[band].lines, frame->size.height / WHY_SHARE);
    return why;
}

static void draw_bands(Frame *frame, int footer)
{
    Band bands[LAYOUT_MOST_BANDS];
    layout_place(frame->size, frame->shape, footer, frame->wants, frame->count, bands);
    for (unsigned i = 0; i < frame->count; i++) {
        Viewport *viewport = &frame->viewports[i];
        viewport->x = bands[i].x;
        viewport->y = bands[i].y;
        viewport->height = bands[i].height;
        if (viewport->height)
            viewport_draw(viewport, frame->panes[i]);
    }
}

static void draw_panes(Frame *frame, int footer)
{
    Pane *pane = bench_pane(frame->bench);
    if (frame->shape != SHAPE_COLUMNS) {
        add_stack(frame, pane);
        draw_bands(frame, footer);
        return;
    }

    frame->place = pane_place(pane, pane->cursor);
    add_stack(frame, add_lists(frame));
    Pane *why = add_why(frame);
    draw_bands(frame, footer);
    g_clear_pointer(&why, pane_free);

    Band column = layout_column(frame->size, frame->shape, COLUMN_MAIN, footer);
    screen_divider(frame->bench->screen, column.y, column.x - 1, column.height);
}

Size bench_draw(Bench *bench)
{
    Size size = screen_begin(bench->screen);
    Frame frame = { .bench = bench,
                    .size = size,
                    .shape = layout_shape(size, bench->is_maximised) };
    Viewport whole = { .screen = bench->screen, .height = size.height, .width = size.width };
    bench->is_too_small = frame.shape == SHAPE_TOO_SMALL;
    if (!bench->is_too_small) {
        header_draw(bench, size.width);
        draw_panes(&frame, footer_draw(bench, &whole));
    } else {
        g_autoptr(Row) notice = row_new(bench->ui.charset);
        row_printf(notice, ROLE_TEXT, "Needs %dx%d. %s quits.", LAYOUT_LEAST_WIDTH,
                   LAYOUT_LEAST_HEIGHT, ui_key(&bench->ui, keymap_exit(bench->ui.keymap)));
        viewport_draw_lines(&whole, 0, 1, notice);
    }
    screen_show(bench->screen);
    bench->has_drawn = true;
    return size;
}

/* Draws a whole frame: the tabs, the pane with its previews below it, the status and the hints. */
#include "ui/bench.h"
#include "ui/footer.h"

#define LEAST_WIDTH 40
#define LEAST_HEIGHT 8
#define PREVIEW_WIDTH 60
#define PREVIEW_HEIGHT 16

#define TAB_LINES 1
#define MAX_BANDS 3

static void draw_tabs(const Bench *bench, const Viewport *whole)
{
    g_autoptr(Row) row = row_new(bench->desk.charset);
    for (unsigned tab = 0; tab < TAB_COUNT; tab++) {
        bool is_current = tab == bench->tab;
        row_printf(row, is_current ? ROLE_TAB : ROLE_TEXT, is_current ? "[%u %s]" : " %u %s ",
                   tab + 1, tab_spec(tab)->title);
    }

    g_autoptr(Row) location = row_new(bench->desk.charset);
    row_add(location, ROLE_MUTED, slice_of(bench->location));
    viewport_draw_lines(whole, 0, 1, row);
    if (row_width(row) + row_width(location) < (size_t)whole->width)
        screen_put(bench->screen, 0, whole->width - (int)row_width(location), location, 0);
}

/* Each band but the last takes what it needs, up to an equal share. The last has the rest. */
static void draw_panes(const Bench *bench, const Viewport *whole, int lines_below)
{
    bool has_previews = whole->width >= PREVIEW_WIDTH && whole->height >= PREVIEW_HEIGHT;
    int bands = 1;
    for (const Pane *pane = bench_pane(bench); has_previews && pane->preview && bands < MAX_BANDS;
         pane = pane->preview)
        bands++;

    Viewport band = *whole;
    band.y = TAB_LINES;
    band.has_focus = true;
    band.highlight = bench->search.pattern;
    int left = whole->height - TAB_LINES - lines_below, share = left / bands;
    for (Pane *pane = bench_pane(bench); bands-- > 0; pane = pane->preview) {
        band.height =
            bands ? (int)MIN(viewport_wanted_height(pane, band.width), (size_t)share) : left;
        viewport_draw(&band, pane);
        band.y += band.height;
        band.has_focus = false;
        left -= band.height;
    }
}

Size bench_draw(Bench *bench)
{
    Size size = screen_begin(bench->screen);
    Viewport whole = { .screen = bench->screen, .height = size.height, .width = size.width };
    if (size.width >= LEAST_WIDTH && size.height >= LEAST_HEIGHT) {
        draw_tabs(bench, &whole);
        draw_panes(bench, &whole, footer_draw(bench, &whole));
    } else {
        g_autoptr(Row) notice = row_new(bench->desk.charset);
        row_printf(notice, ROLE_TEXT, "Needs %dx%d. Q quits.", LEAST_WIDTH, LEAST_HEIGHT);
        viewport_draw_lines(&whole, 0, 1, notice);
    }
    screen_show(bench->screen);
    return size;
}

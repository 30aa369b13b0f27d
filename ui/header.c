#include "ui/header.h"

#define GAP 3

/* A breadcrumb that is cut shorter than this says nothing. */
#define LEAST_CRUMB 16
#define MOST_CRUMB 36

static Row *format_tabs(const Bench *bench, bool names_all)
{
    Row *row = row_new(bench->ui.charset);
    for (unsigned tab = 0; tab < TAB_COUNT; tab++) {
        if (tab == bench->tab)
            row_printf(row, ROLE_TAB, "[%u %s]", tab + 1, tab_spec(tab)->title);
        else if (names_all)
            row_printf(row, ROLE_TEXT, " %u %s ", tab + 1, tab_spec(tab)->title);
        else
            row_printf(row, ROLE_TEXT, " %u ", tab + 1);
    }
    return row;
}

/* The location, and what else there is @room for. */
static Row *format_state(const Bench *bench, size_t room)
{
    const char *words[] = { bench->is_maximised ? "maximised" : NULL, bench->location,
                            bench->is_kept ? "saved" : NULL };
    Row *row = row_new(bench->ui.charset);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        g_autoptr(Row) word = row_new(row->charset);
        if (words[i])
            row_printf(word, words[i] == bench->location ? ROLE_MUTED : ROLE_NOTE, "  %s",
                       words[i]);
        if (row_width(row) + row_width(word) <= room)
            row_add_part(row, word, 0, word->text->len);
    }
    return row;
}

/* The tab's name, and the titles of the panes that are open on it from number @first on. */
static Row *format_crumbs(const Bench *bench, unsigned first, size_t most)
{
    const GPtrArray *stack = bench->stacks[bench->tab];
    Row *row = row_new(bench->ui.charset);
    row_printf(row, ROLE_MUTED, "%s%s", tab_spec(bench->tab)->title, first > 1 ? " > ..." : "");
    for (unsigned i = first; i < stack->len; i++) {
        const Pane *pane = stack->pdata[i];
        g_autoptr(Row) title = row_new(row->charset);
        row_add(title, i + 1 == stack->len ? ROLE_TEXT : ROLE_MUTED,
                slice_of(pane->title ? pane->title : ""));
        row_add(row, ROLE_MUTED, slice_of(" > "));
        bool is_cut = row_width(title) > most;
        row_add_part(row, title, 0,
                     text_fit(slice_of_string(title->text), is_cut ? most - 3 : most).len);
        row_add(row, ROLE_MUTED, slice_of(is_cut ? "..." : ""));
    }
    return row;
}

/* Titles are shortened first, and then the earliest are left out. */
static void draw_crumbs(const Bench *bench, size_t x, size_t end)
{
    static const size_t lengths[] = { MOST_CRUMB, LEAST_CRUMB };
    for (unsigned first = 1; first < bench->stacks[bench->tab]->len; first++) {
        for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
            g_autoptr(Row) crumbs = format_crumbs(bench, first, lengths[i]);
            if (x + row_width(crumbs) <= end) {
                screen_put(bench->screen, 0, (int)x, crumbs, 0);
                return;
            }
        }
    }
}

void header_draw(const Bench *bench, int width)
{
    g_autoptr(Row) named = format_tabs(bench, true);
    g_autoptr(Row) numbered = format_tabs(bench, false);
    const Row *tabs = row_width(named) <= (size_t)width ? named : numbered;
    g_autoptr(Row) state = format_state(bench, (size_t)width - row_width(tabs));
    size_t end = (size_t)width - row_width(state);

    screen_put(bench->screen, 0, 0, tabs, 0);
    screen_put(bench->screen, 0, (int)end, state, 0);
    draw_crumbs(bench, row_width(tabs) + GAP, end);
}

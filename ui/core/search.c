#include "ui/core/search.h"

#define SLICE_US 30000

bool search_set(Search *search, const char *source, bool is_backwards, GError **error)
{
    search->is_backwards = is_backwards;
    if (!*source)
        return true;

    Pattern *pattern = pattern_new(source, PATTERN_SMART_CASE, error);
    if (pattern) {
        search_clear(search);
        search->pattern = pattern;
    }
    return pattern != NULL;
}

void search_clear(Search *search)
{
    g_clear_pointer(&search->pattern, pattern_free);
    search->left = 0;
}

void search_start(Search *search, const Pane *pane, bool is_reversed)
{
    if (!search->pattern)
        ui_message(pane->ui, "Nothing has been searched for yet. %s starts a search.",
                   ui_key(pane->ui, ACTION_SEARCH));
    search->left = search->pattern ? pane_count(pane) : 0;
    search->is_marked = true;
    search->row = pane->cursor;
    search->goes_back = search->is_backwards != is_reversed;
}

static void arrive(Search *search, Pane *pane)
{
    if (search->goes_back ? search->row >= pane->cursor : search->row <= pane->cursor)
        ui_message(pane->ui, "The search wrapped around the %s.",
                   search->goes_back ? "top" : "end");
    pane_jump(pane, search->row);
    search->left = 0;
}

void search_continue(Search *search, Pane *pane)
{
    size_t count = pane_count(pane);
    gint64 deadline = g_get_monotonic_time() + SLICE_US;
    for (; search->left && count; search->left--) {
        if (g_get_monotonic_time() > deadline)
            return;

        search->row = (search->row + (search->goes_back ? count - 1 : 1)) % count;
        if (filter_shows(pane, search->row) && filter_matches(pane, search->row, search->pattern)) {
            arrive(search, pane);
            return;
        }

        g_autoptr(GError) error = NULL;
        if (!pattern_check(search->pattern, &error)) {
            ui_error(pane->ui, error);
            search_clear(search);
            return;
        }
    }
    search->left = 0;
    ui_message(pane->ui, "No row%s matches '%s'.", filter_count(pane) < count ? " that shows" : "",
               pattern_source(search->pattern));
}

#include "ui/search.h"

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
        desk_say(pane->desk, "Nothing has been searched for yet. / starts a search.");
    search->left = search->pattern ? pane_count(pane) : 0;
    search->row = pane->cursor;
    search->goes_back = search->is_backwards != is_reversed;
}

/* The text alone is tried first, so that ^ anchors where the user sees the line begin. */
static bool row_matches(const Search *search, const Pane *pane)
{
    g_autoptr(Row) row = pane_row(pane, search->row);
    Slice text = slice_of_string(row->text);
    return pattern_find(search->pattern, slice_skip(text, row->body), 0) ||
           (row->body && !pane->is_plain_text && pattern_find(search->pattern, text, 0));
}

static void arrive(Search *search, Pane *pane)
{
    if (search->goes_back ? search->row >= pane->cursor : search->row <= pane->cursor)
        desk_say(pane->desk, "The search went round the %s.", search->goes_back ? "top" : "end");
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
        if (row_matches(search, pane)) {
            arrive(search, pane);
            return;
        }

        g_autoptr(GError) error = NULL;
        if (!pattern_check(search->pattern, &error)) {
            desk_complain(pane->desk, error);
            search_clear(search);
            return;
        }
    }
    search->left = 0;
    desk_say(pane->desk, "No row matches '%s'.", pattern_source(search->pattern));
}

#include "ui/filter.h"

/* It is a pane so that it can offer actions, name them in the hint row, and take a prompt's text.
 */
struct Filter {
    Pane pane;
    Pane *owner;
    Pattern *pattern; /* may be NULL */
    bool is_lifted;
    GArray *rows;   /* of size_t: those that match, in order */
    size_t matched; /* how many rows the owner had then, or SIZE_MAX if they have changed */
};

static Filter *filter_of(Pane *pane);

bool filter_matches(const Pane *pane, size_t row, Pattern *pattern)
{
    /* The text alone is tried first, so that ^ anchors where the user sees the line begin. */
    g_autoptr(Row) shown = pane_row(pane, row);
    Slice text = slice_of_string(shown->text);
    return pattern_find(pattern, slice_skip(text, shown->body), 0) ||
           (shown->body && !pane->is_plain_text && pattern_find(pattern, text, 0));
}

/* NULL while every row shows. Rows that have changed since they were matched all do. */
static const GArray *rows_shown(const Pane *pane)
{
    const Filter *filter = pane->filter;
    bool applies =
        filter && filter->pattern && !filter->is_lifted && filter->matched == pane_count(pane);
    return applies ? filter->rows : NULL;
}

size_t filter_count(const Pane *pane)
{
    return rows_shown(pane) ? rows_shown(pane)->len : pane_count(pane);
}

bool filter_hides_all(const Pane *pane)
{
    return rows_shown(pane) && !rows_shown(pane)->len && pane_count(pane);
}

size_t filter_row(const Pane *pane, size_t position)
{
    return rows_shown(pane) ? g_array_index(rows_shown(pane), size_t, position) : position;
}

size_t filter_position(const Pane *pane, size_t row)
{
    size_t low = 0, high = filter_count(pane) - 1;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (filter_row(pane, middle) < row)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool filter_shows(const Pane *pane, size_t row)
{
    return filter_count(pane) && filter_row(pane, filter_position(pane, row)) == row;
}

const char *filter_source(const Pane *pane)
{
    return pane->filter && pane->filter->pattern ? pattern_source(pane->filter->pattern) : "";
}

bool filter_is_lifted(const Pane *pane)
{
    return pane->filter && pane->filter->is_lifted;
}

void filter_forget(Pane *pane)
{
    if (pane->filter)
        pane->filter->matched = SIZE_MAX;
}

static void match_rows(Filter *filter)
{
    Pane *pane = filter->owner;
    g_autoptr(GError) error = NULL;
    g_array_set_size(filter->rows, 0);
    filter_forget(pane);
    for (size_t row = 0; row < pane_count(pane) && pattern_check(filter->pattern, &error); row++)
        if (filter_matches(pane, row, filter->pattern))
            g_array_append_val(filter->rows, row);
    filter->matched = pane_count(pane);

    if (error || !pattern_check(filter->pattern, &error)) {
        ui_complain(pane->ui, error);
        g_clear_pointer(&filter->pattern, pattern_free);
    }
}

void filter_settle(Pane *pane)
{
    Filter *filter = pane->filter;
    if (filter && filter->pattern && filter->matched != pane_count(pane))
        match_rows(filter);
    if (rows_shown(pane) && filter_count(pane))
        pane->cursor = filter_row(pane, filter_position(pane, pane->cursor));
}

bool filter_set(Pane *pane, const char *source, bool is_lifted, GError **error)
{
    Filter *filter = filter_of(pane);
    if (!g_str_equal(source, filter_source(pane))) {
        Pattern *pattern = *source ? pattern_new(source, PATTERN_SMART_CASE, error) : NULL;
        if (*source && !pattern)
            return false;
        g_clear_pointer(&filter->pattern, pattern_free);
        filter->pattern = pattern;
        filter_forget(pane);
    }
    filter->is_lifted = is_lifted;
    filter_settle(pane);
    return true;
}

bool filter_format_detail(const Pane *pane, Row *out)
{
    if (!*filter_source(pane))
        return false;
    if (filter_is_lifted(pane))
        row_printf(out, ROLE_MUTED, " lifted: &%s ", filter_source(pane));
    else
        row_printf(out, ROLE_WARNING, " %zu hidden by &%s ", pane_count(pane) - filter_count(pane),
                   filter_source(pane));
    return true;
}

void filter_format_remark(const Pane *pane, Row *out)
{
    row_printf(out, ROLE_TEXT, "0 of %zu row%s match &%s. %s lifts the filter.", pane_count(pane),
               text_plural(pane_count(pane)), filter_source(pane), ui_key(pane->ui, ACTION_FOLD));
}

/*
 * In text, the row at line @number of the file that the cursor is in, or else of any. In a list
 * the numbers that show are ranks; and blame gives each line the number that it had at first.
 */
static size_t row_numbered(const Pane *pane, size_t number)
{
    bool is_diff = pane->is_plain_text && !pane_place(pane, 0).line;
    const char *path = pane_place(pane, pane->cursor).path;
    for (size_t row = 0; is_diff && row < pane_count(pane); row++) {
        Place place = pane_place(pane, row);
        if (place.line == number && !place.is_removed && (!path || !g_strcmp0(place.path, path)))
            return row;
    }
    return number - 1;
}

uint32_t filter_parse_line(const char *text, GError **error)
{
    guint64 number = 0;
    if (!g_ascii_string_to_unsigned(text, 10, 1, UINT32_MAX, &number, NULL))
        error_set(error, ERROR_USAGE, "'%s' is no line number", text);
    return (uint32_t)number;
}

static bool go_to(Filter *filter, const char *text, GError **error)
{
    Pane *pane = filter->owner;
    uint32_t number = filter_parse_line(text, error);
    if (!number)
        return false;

    bool was_lifted = filter->is_lifted;
    filter->is_lifted = true;
    pane_jump(pane, row_numbered(pane, number));
    filter->is_lifted = was_lifted;
    if (rows_shown(pane) && !filter_shows(pane, pane->cursor)) {
        filter->is_lifted = true;
        ui_say(pane->ui, "The filter hid that row. %s restores it.", ui_key(pane->ui, ACTION_FOLD));
    }
    return true;
}

static size_t count(const Pane *pane G_GNUC_UNUSED)
{
    return 0;
}

static const char *hint(const Pane *pane, Action action)
{
    return action != ACTION_FOLD               ? NULL
           : ((const Filter *)pane)->is_lifted ? "filter again"
                                               : "all";
}

static Outcome act(Pane *pane, Action action)
{
    Filter *filter = (Filter *)pane;
    if (action != ACTION_FOLD)
        return OUTCOME_PASS_ON;
    filter->is_lifted = !filter->is_lifted;
    filter->owner->wants_centre = true;
    return OUTCOME_STAY;
}

static bool enter(Pane *pane, Action action, const char *text, GError **error)
{
    Filter *filter = (Filter *)pane;
    filter->owner->wants_centre = true;
    return action == ACTION_GO_TO ? go_to(filter, text, error)
                                  : filter_set(filter->owner, text, false, error);
}

static void clear(Pane *pane)
{
    g_clear_pointer(&((Filter *)pane)->pattern, pattern_free);
    g_array_unref(((Filter *)pane)->rows);
}

static const PaneOps ops = {
    .count = count, .hint = hint, .act = act, .enter = enter, .clear = clear
};

static Filter *filter_of(Pane *pane)
{
    if (!pane->filter) {
        pane->filter = pane_new(sizeof(Filter), &ops, pane->ui);
        pane->filter->owner = pane;
        pane->filter->rows = g_array_new(false, false, sizeof(size_t));
    }
    return pane->filter;
}

Pane *filter_offering(Pane *pane, Action action)
{
    bool has_own = pane->ops->offers && pane->ops->offers(pane, action);
    bool is_offered = action == ACTION_FOLD ? *filter_source(pane) != '\0'
                                            : (action == ACTION_FILTER || action == ACTION_GO_TO) &&
                                                  pane_count(pane) && !has_own;
    return is_offered ? &filter_of(pane)->pane : NULL;
}

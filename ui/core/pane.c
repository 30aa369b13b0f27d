#include "ui/core/pane.h"

#define PAN_STEP 20
#define NAME_CHARACTERS 28

struct Filter {
    Pattern *pattern; /* may be NULL */
    bool is_lifted;
    GArray *rows;   /* of size_t: those that match, in order */
    size_t matched; /* how many rows the pane had then, or SIZE_MAX if they have changed */
};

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
    bool applies = filter->pattern && !filter->is_lifted && filter->matched == pane_count(pane);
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

static const char *filter_source(const Pane *pane)
{
    return pane->filter->pattern ? pattern_source(pane->filter->pattern) : "";
}

static void match_rows(Pane *pane)
{
    Filter *filter = pane->filter;
    g_autoptr(GError) error = NULL;
    g_array_set_size(filter->rows, 0);
    pane->filter->matched = SIZE_MAX;
    for (size_t row = 0; row < pane_count(pane) && pattern_check(filter->pattern, &error); row++)
        if (filter_matches(pane, row, filter->pattern))
            g_array_append_val(filter->rows, row);
    filter->matched = pane_count(pane);

    if (error || !pattern_check(filter->pattern, &error)) {
        ui_error(pane->ui, error);
        g_clear_pointer(&filter->pattern, pattern_free);
    }
}

/* Brings the filter up to date with the rows, and the cursor to a row that shows. */
static void filter_settle(Pane *pane)
{
    Filter *filter = pane->filter;
    if (filter->pattern && filter->matched != pane_count(pane))
        match_rows(pane);
    if (rows_shown(pane) && filter_count(pane))
        pane->cursor = filter_row(pane, filter_position(pane, pane->cursor));
}

/* An empty @source removes the filter. After a failure the old one stays. */
static bool filter_set(Pane *pane, const char *source, bool is_lifted, GError **error)
{
    Filter *filter = pane->filter;
    if (!g_str_equal(source, filter_source(pane))) {
        Pattern *pattern = *source ? pattern_new(source, PATTERN_SMART_CASE, error) : NULL;
        if (*source && !pattern)
            return false;
        g_clear_pointer(&filter->pattern, pattern_free);
        filter->pattern = pattern;
        pane->filter->matched = SIZE_MAX;
    }
    filter->is_lifted = is_lifted;
    filter_settle(pane);
    return true;
}

bool filter_format_detail(const Pane *pane, Row *out)
{
    if (!*filter_source(pane))
        return false;
    if (pane->filter->is_lifted)
        row_printf(out, ROLE_MUTED, " lifted: &%s ", filter_source(pane));
    else
        row_printf(out, ROLE_WARNING, " %zu hidden by &%s ", pane_count(pane) - filter_count(pane),
                   filter_source(pane));
    return true;
}

void filter_format_remark(const Pane *pane, Row *out)
{
    row_printf(out, ROLE_TEXT, "0 of %zu row%s match &%s. %s clears the filter.", pane_count(pane),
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
        error_set(error, ERROR_USAGE, "'%s' is not a line number", text);
    return (uint32_t)number;
}

static bool go_to(Pane *pane, const char *text, GError **error)
{
    Filter *filter = pane->filter;
    uint32_t number = filter_parse_line(text, error);
    if (!number)
        return false;

    bool was_lifted = filter->is_lifted;
    filter->is_lifted = true;
    pane_jump(pane, row_numbered(pane, number));
    filter->is_lifted = was_lifted;
    if (rows_shown(pane) && !filter_shows(pane, pane->cursor)) {
        filter->is_lifted = true;
        ui_message(pane->ui, "The filter hid that row. %s restores it.",
                   ui_key(pane->ui, ACTION_FOLD));
    }
    return true;
}

bool filter_offers(const Pane *pane, Action action)
{
    if (action == ACTION_FOLD)
        return pane->filter->pattern != NULL;
    return (action == ACTION_FILTER || action == ACTION_GO_TO) && pane_count(pane) &&
           !(pane->ops->offers && pane->ops->offers(pane, action));
}

void *pane_new(size_t size, const PaneOps *ops, UiContext *ui)
{
    g_assert(size >= sizeof(Pane) && ops->count);
    Pane *pane = g_malloc0(size);
    pane->ops = ops;
    pane->ui = ui;
    pane->filter = g_new0(Filter, 1);
    pane->filter->rows = g_array_new(false, false, sizeof(size_t));
    pane->closed = g_ptr_array_new_with_free_func((GDestroyNotify)pane_free);
    return pane;
}

void pane_free(Pane *pane)
{
    g_clear_pointer(&pane->task, task_abandon);
    g_ptr_array_unref(pane->closed);
    g_clear_pointer(&pane->preview, pane_free);
    g_clear_pointer(&pane->retired, pane_free);
    g_clear_pointer(&pane->successor, pane_free);
    g_clear_pointer(&pane->opens, pane_free);
    if (pane->ops->clear)
        pane->ops->clear(pane);
    g_clear_pointer(&pane->filter->pattern, pattern_free);
    g_array_unref(pane->filter->rows);
    g_free(pane->filter);
    g_clear_error(&pane->error);
    g_free(pane->title);
    g_free(pane->subtitle);
    g_free(pane->detail);
    g_free(pane->remark);
    g_free(pane->notices);
    g_free(pane);
}

void pane_label(char **field, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    char *text = g_strdup_vprintf(format, args);
    va_end(args);
    g_free(*field);
    *field = text;
}

static void on_task_done(void *owner, void *result, const GError *error, const GPtrArray *notices)
{
    Pane *pane = owner;
    pane->task = NULL;
    for (unsigned i = 0; i < notices->len; i++)
        pane_label(&pane->notices, "%s%s%s", i ? pane->notices : "", i ? "; " : "",
                   (const char *)notices->pdata[i]);

    if (result) {
        pane->on_loaded(pane, result);
        pane_drop_preview(pane);
        return;
    }
    pane->error = g_error_copy(error);
    if (pane->ops->failed)
        pane->ops->failed(pane);
    else if (pane_count(pane))
        ui_error(pane->ui, error);
}

void pane_load(Pane *pane, const TaskOps *ops, void *input, PaneLoadedFunc on_loaded)
{
    g_clear_pointer(&pane->task, task_abandon);
    g_clear_error(&pane->error);
    g_ptr_array_set_size(pane->closed, 0);
    pane->on_loaded = on_loaded;
    pane->task = tasks_start(pane->ui->tasks, ops, input, on_task_done, pane);
}

size_t pane_no_rows(const Pane *pane G_GNUC_UNUSED)
{
    return 0;
}

size_t pane_count(const Pane *pane)
{
    return pane->ops->count(pane);
}

Row *pane_row(const Pane *pane, size_t row)
{
    Row *out = row_new(pane->ui->charset);
    pane->ops->format(pane, row, out);
    return out;
}

Place pane_place(const Pane *pane, size_t row)
{
    Place place = { 0 };
    if (pane->ops->locate && row < pane_count(pane) && !filter_hides_all(pane))
        pane->ops->locate(pane, row, &place);
    return place;
}

char *pane_explanation(const Pane *pane)
{
    GString *text = g_string_new(NULL);
    if (pane->ops->explain && filter_shows(pane, pane->cursor))
        pane->ops->explain(pane, pane->cursor, text);
    return g_string_free(text, text->len == 0);
}

const char *pane_hint(const Pane *pane, Action action)
{
    if (!filter_offers(pane, action))
        return pane->ops->hint ? pane->ops->hint(pane, action) : NULL;
    if (action != ACTION_FOLD)
        return NULL;
    return pane->filter->is_lifted ? "filter again" : "all";
}

Outcome pane_act(Pane *pane, Action action)
{
    if (!filter_offers(pane, action))
        return pane->ops->act(pane, action);
    if (action != ACTION_FOLD)
        return OUTCOME_PASS_ON;
    pane->filter->is_lifted = !pane->filter->is_lifted;
    pane->wants_centre = true;
    return OUTCOME_STAY;
}

bool pane_enter(Pane *pane, Action action, const char *text, GError **error)
{
    if (filter_offers(pane, action)) {
        pane->wants_centre = true;
        return action == ACTION_GO_TO ? go_to(pane, text, error)
                                      : filter_set(pane, text, false, error);
    }

    /* A list may leave it to the text that it opens. */
    if (!pane->ops->enter && pane_offering(pane, action) == pane &&
        pane->ops->act(pane, action) == OUTCOME_AGAIN && pane->opens) {
        pane->opens->is_open = true;
        return pane_enter(pane->opens, action, text, error);
    }
    return !pane->ops->enter || pane->ops->enter(pane, action, text, error);
}

void pane_jump(Pane *pane, size_t row)
{
    pane->cursor = MIN(row, MAX(pane_count(pane), 1) - 1);
    pane->wants_centre = true;
}

static void close_preview(Pane *pane)
{
    if (pane->is_lending && !pane->retired)
        pane->retired = g_steal_pointer(&pane->preview);
    g_clear_pointer(&pane->preview, pane_free);
    pane->previewed = 0;
}

void pane_drop_preview(Pane *pane)
{
    close_preview(pane);
    g_ptr_array_set_size(pane->closed, 0);
    pane->filter->matched = SIZE_MAX;
}

void pane_rest(Pane *pane)
{
    pane->is_cut_short = pane->task != NULL;
    g_clear_pointer(&pane->task, task_abandon);
    if (pane_working(pane))
        close_preview(pane);
}

Pane *pane_replace(Pane *pane, Pane *successor)
{
    successor->is_open = pane->is_open;
    successor->id = pane->id;
    successor->was_preview = pane->was_preview;
    successor->is_fleeting = pane->is_fleeting;
    successor->awaited_view = pane->awaited_view;
    successor->awaits_view = pane->awaits_view;
    if (*filter_source(pane))
        filter_set(successor, filter_source(pane), pane->filter->is_lifted, NULL);
    if (!successor->notices)
        successor->notices = g_steal_pointer(&pane->notices);
    pane_free(pane);
    return successor;
}

Pane *pane_update(Pane *pane)
{
    if (pane->successor)
        pane = pane_replace(pane, g_steal_pointer(&pane->successor));
    if (pane->awaits_view)
        view_restore(pane, &pane->awaited_view);
    filter_settle(pane);
    return pane;
}

static void update_preview(Pane *pane)
{
    if (filter_hides_all(pane)) {
        close_preview(pane);
    } else if (pane->ops->preview && pane->previewed != pane->cursor + 1) {
        Pane *preview = pane->ops->preview(pane, pane->cursor);
        if (preview != pane->preview)
            close_preview(pane);
        pane->preview = preview;
        pane->previewed = pane->cursor + 1;
    }
}

Pane *pane_settle(Pane *pane)
{
    pane->is_lending = false;
    g_clear_pointer(&pane->retired, pane_free);
    pane = pane_update(pane);
    if (pane->notices && (pane->is_open || !pane->ui->message))
        ui_notice(pane->ui, "%s", pane->notices);
    g_clear_pointer(&pane->notices, g_free);

    update_preview(pane);
    if (pane->preview)
        pane->preview = pane_settle(pane->preview);
    return pane;
}

int tick_sooner(int one, int other)
{
    return one == TICK_NEVER || (other != TICK_NEVER && other < one) ? other : one;
}

int pane_tick(Pane *pane)
{
    int soonest = TICK_NEVER;
    for (; pane; pane = pane->preview)
        if (pane->ops->tick)
            soonest = tick_sooner(soonest, pane->ops->tick(pane));
    return soonest;
}

Pane *pane_take_preview(Pane *pane)
{
    g_assert(pane->preview);
    Pane *preview = g_steal_pointer(&pane->preview);
    pane->previewed = 0;
    preview->wants_centre = true;
    preview->was_preview = true;
    return preview;
}

Pane *pane_offering(Pane *pane, Action action)
{
    if (pane && filter_offers(pane, action))
        return pane;

    /* With no row in sight, nothing may act on the one that the cursor is left at. */
    if (pane && filter_hides_all(pane))
        return NULL;

    while (pane && !(pane->ops->offers && pane->ops->offers(pane, action)))
        pane = pane->preview;
    return pane;
}

Pane *pane_working(Pane *pane)
{
    while (pane && !pane->task)
        pane = pane->preview;
    return pane;
}

char *pane_short_name(const char *name)
{
    const char *end = name + strlen(name), *start = end;
    for (int count = 0; start > name && count < NAME_CHARACTERS;)
        count += (*--start & 0xc0) != 0x80;
    if (start - name <= (ptrdiff_t)strlen("..."))
        return g_strdup(name);
    const char *folder = memchr(start, '/', (size_t)(end - start));
    return g_strconcat("...", folder ? folder : start, NULL);
}

static size_t shifted(size_t value, long distance, size_t most)
{
    return distance < 0 ? value - MIN(value, (size_t)-distance)
                        : MIN(value + (size_t)distance, most);
}

/* The row that is @distance rows that show away from @row. */
static size_t row_away(const Pane *pane, size_t row, long distance)
{
    if (!filter_count(pane))
        return row;
    return filter_row(pane, shifted(filter_position(pane, row), distance, filter_count(pane) - 1));
}

static void turn_page(Pane *pane, long distance)
{
    pane->cursor = row_away(pane, pane->cursor, distance);
    pane->top = row_away(pane, pane->top, distance);
}

/* Panning stops before every row in sight would be blank. */
static bool can_pan_right(const Pane *pane)
{
    for (long i = 0; !pane->wraps && filter_count(pane) && i < MAX(pane->page, 1); i++) {
        g_autoptr(Row) row = pane_row(pane, row_away(pane, pane->top, i));
        if (fit_body_width(row) > pane->pan + PAN_STEP)
            return true;
    }
    return false;
}

void pane_move(Pane *pane, Action action)
{
    long page = MAX(pane->page, 1), half = (page + 1) / 2;
    switch (action) {
    case ACTION_DOWN:
    case ACTION_UP:
        pane->cursor = row_away(pane, pane->cursor, action == ACTION_UP ? -1 : 1);
        break;
    case ACTION_PAGE_DOWN:
    case ACTION_PAGE_UP:
        turn_page(pane, action == ACTION_PAGE_UP ? -page : page);
        break;
    case ACTION_HALF_DOWN:
    case ACTION_HALF_UP:
        turn_page(pane, action == ACTION_HALF_UP ? -half : half);
        break;
    case ACTION_FIRST:
    case ACTION_LAST:
        pane_jump(pane, action == ACTION_FIRST ? 0 : SIZE_MAX);
        break;
    case ACTION_LEFT:
        pane->pan -= MIN(pane->pan, PAN_STEP);
        break;
    case ACTION_RIGHT:
        pane->pan += can_pan_right(pane) ? PAN_STEP : 0;
        break;
    case ACTION_WRAP:
        pane->wraps = !pane->wraps;
        break;
    default:
        break;
    }
}

static uint32_t log_line_of(const Pane *pane)
{
    Place place = pane_place(pane, pane->cursor);
    return pane->is_plain_text && place.log ? place.line : 0;
}

View view_of(const Pane *pane)
{
    if (pane->awaits_view)
        return pane->awaited_view;
    return (View){ .cursor = pane->cursor,
                   .top = pane->top,
                   .pan = pane->pan,
                   .log_line = log_line_of(pane),
                   .filter = g_intern_string(pane->ops->filter ? pane->ops->filter(pane)
                                                               : filter_source(pane)),
                   .is_lifted = pane->filter->is_lifted,
                   .wraps = pane->wraps };
}

void view_restore(Pane *pane, const View *view)
{
    pane->awaited_view = *view;
    pane->awaits_view = !pane_count(pane);
    if (pane->awaits_view)
        return;

    pane_jump(pane, view->cursor);
    if (view->has_only_cursor)
        return;

    pane->top = MIN(view->top, pane->cursor);
    pane->pan = view->pan;
    pane->wraps = view->wraps;
    pane->wants_centre = false;
    if (pane->ops->restore)
        pane->ops->restore(pane, view);
    else
        filter_set(pane, view->filter, view->is_lifted, NULL);
}

json_t *view_to_json(const View *view)
{
    if (view->has_only_cursor)
        return json_pack("{s:I}", "row", (json_int_t)view->cursor);
    return json_pack("{s:I, s:I, s:I, s:I, s:o, s:b, s:b}", "row", (json_int_t)view->cursor, "top",
                     (json_int_t)view->top, "pan", (json_int_t)view->pan, "log_line",
                     (json_int_t)view->log_line, "filter", json_text(view->filter), "lifted",
                     view->is_lifted, "wraps", view->wraps);
}

View view_from_json(const json_t *json)
{
    return (View){ .cursor = (size_t)json_get_integer(json, "row"),
                   .top = (size_t)json_get_integer(json, "top"),
                   .pan = (size_t)json_get_integer(json, "pan"),
                   .log_line = (uint32_t)json_get_integer(json, "log_line"),
                   .filter = g_intern_string(json_get_text(json, "filter")),
                   .is_lifted = json_is_true(json_object_get(json, "lifted")),
                   .wraps = json_is_true(json_object_get(json, "wraps")),
                   .has_only_cursor = !json_object_get(json, "top") };
}

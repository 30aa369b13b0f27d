#include "ui/frame.h"

#include "ui/commands/dispatch.h"
#include "ui/commands/work.h"
#include "ui/panes/empty_tab.h"
#include "ui/panes/panes.h"
#include "ui/terminal/layout.h"
#include "ui/viewport.h"

#define CRUMBS_GAP 3

/* A breadcrumb that is cut shorter than this says nothing. */
#define LEAST_CRUMB 16
#define MOST_CRUMB 36

#define HINT_GAP 2

#define MOST_MESSAGE_LINES 3

/* The share of a list in the column, and of the focused one. */
#define LIST_WEIGHT 1
#define FOCUSED_LIST_WEIGHT 4

/* A list that has no rows yet, or has failed, has its rule and two lines to say so. */
#define UNREADY_LIST_LINES 3

/* Against each of its previews. */
#define WHOLE_PANE_WEIGHT 6

/* Of a log that has the whole width, against its list and each of its previews. */
#define WIDE_TEXT_WEIGHT 2

/* The "why" box takes at most one line in so many. */
#define WHY_SHARE 4

/* A list that has few leading rows still keeps one line in so many, with its rule and heading. */
#define LEAST_LIST_SHARE 4
#define LIST_TOP_LINES 2

/* With no run and no suspects, the other lists would take the width and have nothing to say. */
static bool has_only_log(const Workbench *workbench)
{
    return workbench->tab == tab_of("log") && !workbench->ui.recording &&
           !pane_is_empty_tab(workbench_list(workbench, workbench->tab)) &&
           pane_is_empty_tab(workbench_list(workbench, tab_of("suspects")));
}

Shape frame_shape(const Workbench *workbench, Size size)
{
    Shape shape = layout_shape(size, workbench->is_maximised);
    return shape == SHAPE_COLUMNS && has_only_log(workbench) ? SHAPE_STACKED : shape;
}

static Row *format_tabs(const Workbench *workbench, bool names_all)
{
    Row *row = row_new(workbench->ui.charset);
    for (unsigned tab = 0; tab < TAB_COUNT; tab++) {
        if (tab == workbench->tab)
            row_printf(row, ROLE_TAB, "[%u %s]", tab + 1, tab_spec(tab)->title);
        else if (names_all)
            row_printf(row, ROLE_TEXT, " %u %s ", tab + 1, tab_spec(tab)->title);
        else
            row_printf(row, ROLE_TEXT, " %u ", tab + 1);
    }
    return row;
}

/* The location, and what else there is @room for. */
static Row *format_state(const Workbench *workbench, size_t room)
{
    const char *words[] = { workbench->is_maximised ? "maximised" : NULL, workbench->location,
                            workbench->is_kept ? "saved" : NULL };
    Row *row = row_new(workbench->ui.charset);
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        g_autoptr(Row) word = row_new(row->charset);
        if (words[i])
            row_printf(word, words[i] == workbench->location ? ROLE_MUTED : ROLE_NOTE, "  %s",
                       words[i]);
        if (row_width(row) + row_width(word) <= room)
            row_add_part(row, word, 0, word->text->len);
    }
    return row;
}

/* The tab's name, and the titles of the panes that are open on it from number @first on. */
static Row *format_crumbs(const Workbench *workbench, unsigned first, size_t most)
{
    const GPtrArray *stack = workbench->stacks[workbench->tab];
    Row *row = row_new(workbench->ui.charset);
    row_printf(row, ROLE_MUTED, "%s%s", tab_spec(workbench->tab)->title, first > 1 ? " > ..." : "");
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
static void draw_crumbs(const Workbench *workbench, size_t x, size_t end)
{
    static const size_t lengths[] = { MOST_CRUMB, LEAST_CRUMB };
    for (unsigned first = 1; first < workbench->stacks[workbench->tab]->len; first++) {
        for (size_t i = 0; i < G_N_ELEMENTS(lengths); i++) {
            g_autoptr(Row) crumbs = format_crumbs(workbench, first, lengths[i]);
            if (x + row_width(crumbs) <= end) {
                screen_put(workbench->screen, 0, (int)x, crumbs, 0);
                return;
            }
        }
    }
}

/* The tabs, the way to the focused pane, and where the workbench is. */
static void draw_header(const Workbench *workbench, int width)
{
    g_autoptr(Row) named = format_tabs(workbench, true);
    g_autoptr(Row) numbered = format_tabs(workbench, false);
    const Row *tabs = row_width(named) <= (size_t)width ? named : numbered;
    g_autoptr(Row) state = format_state(workbench, (size_t)width - row_width(tabs));
    size_t end = (size_t)width - row_width(state);

    screen_put(workbench->screen, 0, 0, tabs, 0);
    screen_put(workbench->screen, 0, (int)end, state, 0);
    draw_crumbs(workbench, row_width(tabs) + CRUMBS_GAP, end);
}

/* What a new user must find gets room first; then come the pane's keys, and then its preview's. */
static const Action essential[] = { ACTION_OPEN, ACTION_WHY, ACTION_NEXT_TAB, ACTION_GO_TO };

/* From left to right. Only one of the last three shows. */
static const Action at_right[] = { ACTION_NEXT_TAB, ACTION_GO_TO, ACTION_HELP,
                                   ACTION_CLOSE,    ACTION_BACK,  ACTION_QUIT };

typedef struct {
    const Workbench *workbench;
    size_t room;
    const char *words[ACTION_COUNT]; /* NULL for one that is not shown */
    Action order[ACTION_COUNT];
    size_t count;
} Hints;

static bool is_at_top(const Workbench *workbench)
{
    return workbench->stacks[workbench->tab]->len == 1;
}

static Action way_out(const Workbench *workbench)
{
    const Keymap *keymap = workbench->ui.keymap;
    if (keymap_is_bound(keymap, ACTION_BACK))
        return ACTION_BACK;
    return !is_at_top(workbench) && keymap_is_bound(keymap, ACTION_CLOSE) ? ACTION_CLOSE
                                                                          : ACTION_QUIT;
}

static const char *word_for(const Workbench *workbench, Action action)
{
    if (action == way_out(workbench))
        return action == ACTION_QUIT || is_at_top(workbench) ? "quit" : "back";
    if (action == ACTION_NEXT_TAB || action == ACTION_GO_TO)
        return action == ACTION_NEXT_TAB ? "pane" : "cmd";
    if (!action_spec(action)->hint)
        return NULL;

    Pane *offering = pane_offering(workbench_focused(workbench), action);
    const Pane *pane = offering ? offering : workbench_focused(workbench);
    const char *word = pane_hint(pane, action);
    if (!word && action == ACTION_RETRY && pane->error)
        return "retry";
    return word ? word : action_spec(action)->hint;
}

static void add_hint(const Workbench *workbench, Action action, const char *word, Row *row)
{
    row_add(row, ROLE_MUTED, slice_of(row->text->len ? "  " : ""));
    row_add(row, ROLE_KEY, slice_of(ui_key(&workbench->ui, action)));
    row_printf(row, ROLE_MUTED, " %s", word);
}

/* False if there is no room for it. */
static bool choose(Hints *hints, Action action)
{
    const char *word = word_for(hints->workbench, action);
    if (!word || hints->words[action])
        return true;

    g_autoptr(Row) hint = row_new(hints->workbench->ui.charset);
    add_hint(hints->workbench, action, word, hint);
    if (row_width(hint) + HINT_GAP > hints->room)
        return false;
    hints->room -= row_width(hint) + HINT_GAP;
    hints->words[action] = word;
    hints->order[hints->count++] = action;
    return true;
}

static bool choose_if_valid(Hints *hints, Action action)
{
    return !keymap_is_bound(hints->workbench->ui.keymap, action) ||
           !dispatch_allows(hints->workbench, action) || choose(hints, action);
}

/* Whether a preview or the filter would do it, and not the pane itself. */
static bool is_secondary(const Workbench *workbench, Action action)
{
    Pane *pane = workbench_focused(workbench);
    return action_spec(action)->need == NEEDS_PANE &&
           (pane_offering(pane, action) != pane || filter_offers(pane, action));
}

static void choose_all(Hints *hints)
{
    choose(hints, way_out(hints->workbench));
    choose(hints, ACTION_HELP);
    for (size_t i = 0; i < G_N_ELEMENTS(essential); i++)
        choose_if_valid(hints, essential[i]);

    /* A short hint that slipped in after a long one would come and go from row to row. */
    bool has_room = true;
    for (Action action = 0; has_room && action < ACTION_COUNT; action++)
        has_room = is_secondary(hints->workbench, action) || choose_if_valid(hints, action);
    for (Action action = 0; has_room && action < ACTION_COUNT; action++)
        has_room = choose_if_valid(hints, action);
}

/*
 * The keys for the selected row stand at the left. Those that work everywhere stand against the
 * right edge, so that they are found in one place, and are not sent again when the others change.
 * As many as fit in @width cells are added, the most useful first. Help and the way out always do.
 */
static void format_hints(const Workbench *workbench, size_t width, Row *row)
{
    Hints hints = { .workbench = workbench, .room = width + HINT_GAP };
    choose_all(&hints);

    /* In a log, only some lines open. At the left, that hint would push the others to and fro. */
    g_autoptr(Row) right = row_new(row->charset);
    if (workbench_focused(workbench)->is_plain_text && hints.words[ACTION_OPEN])
        add_hint(workbench, ACTION_OPEN, g_steal_pointer(&hints.words[ACTION_OPEN]), right);
    for (size_t i = 0; i < G_N_ELEMENTS(at_right); i++)
        if (hints.words[at_right[i]])
            add_hint(workbench, at_right[i], g_steal_pointer(&hints.words[at_right[i]]), right);
    for (size_t i = 0; i < hints.count; i++)
        if (hints.words[hints.order[i]])
            add_hint(workbench, hints.order[i], hints.words[hints.order[i]], row);

    row_add_field(row, ROLE_TEXT, "", width - row_width(row) - row_width(right));
    row_add_part(row, right, 0, right->text->len);
}

/* Adds nothing while there is no work to tell of. */
static void format_work(const Workbench *workbench, const Viewport *whole, Row *row)
{
    Shape shape = frame_shape(workbench, (Size){ whole->width, whole->height });
    g_autofree char *work = work_describe(workbench, shape == SHAPE_COLUMNS);
    if (workbench->search.left)
        row_printf(row, ROLE_TEXT, "Searching, %zu rows left. Any key stops.",
                   workbench->search.left);
    else if (work)
        row_add(row, ROLE_TEXT, slice_of(work));
}

static void format_selected(const Pane *pane, Row *row)
{
    Place place = pane_place(pane, pane->cursor);
    const Note *note = marking_note_at(pane->ui, &place);
    g_autofree char *explanation = pane_explanation(pane);
    if (note)
        row_printf(row, ROLE_NOTE, "Note: %s", note->text);
    else if (explanation)
        row_add(row, ROLE_TEXT, (Slice){ explanation, strcspn(explanation, "\n") });
}

/* A message takes the status line, but stands above the progress of any work. */
static int draw_status(const Workbench *workbench, const Viewport *whole, int last_y)
{
    const UiContext *ui = &workbench->ui;
    g_autoptr(Row) status = row_new(ui->charset);
    format_work(workbench, whole, status);
    if (!status->text->len && !ui->message)
        format_selected(workbench_focused(workbench), status);

    int lines =
        status->text->len || !ui->message ? viewport_draw_lines(whole, last_y, 1, status) : 0;
    if (!ui->message)
        return lines;

    g_autoptr(Row) message = row_new(ui->charset);
    row_add(message, ui->message_kind == MESSAGE_ERROR ? ROLE_ERROR : ROLE_TEXT,
            slice_of(ui->message));
    return lines + viewport_draw_lines(whole, last_y - lines, MOST_MESSAGE_LINES, message);
}

/* The status, and the hints or the prompt. Returns how many lines they took. */
static int draw_footer(const Workbench *workbench, const Viewport *whole)
{
    g_autoptr(Row) bottom = row_new(workbench->ui.charset);
    if (workbench->prompt.label)
        screen_place_cursor(workbench->screen, whole->height - 1,
                            prompt_format(&workbench->prompt, whole->width, bottom));
    else
        format_hints(workbench, (size_t)whole->width - 1, bottom); /* the last cell would scroll */

    viewport_draw_lines(whole, whole->height - 1, 1, bottom);
    return 1 + draw_status(workbench, whole, whole->height - 2);
}

typedef struct {
    Workbench *workbench;
    Size size;
    Shape shape;
    Place place; /* of the selected row */

    unsigned count;
    Pane *panes[LAYOUT_MOST_BANDS];
    Viewport viewports[LAYOUT_MOST_BANDS];
    BandRequest wants[LAYOUT_MOST_BANDS];
} Frame;

/* The caller may change the viewport and the want that this adds. */
static unsigned add_band(Frame *frame, Pane *pane, ScreenColumn column, int weight,
                         Viewport viewport)
{
    Band whole = layout_column(frame->size, frame->shape, column, 0);
    viewport.screen = frame->workbench->screen;
    viewport.width = whole.width;
    viewport.height = whole.height;
    viewport.has_focus = pane == workbench_focused(frame->workbench) && !viewport.is_brief;
    if (!viewport.is_brief && frame->workbench->search.is_marked)
        viewport.highlight = frame->workbench->search.pattern;

    /* What is still loading keeps its share, so that the bands do not jump when it comes. */
    bool is_awaited = pane->task && !pane_count(pane) && !viewport.is_brief;
    int lines = is_awaited ? whole.height : viewport_wanted_height(&viewport, pane);
    frame->panes[frame->count] = pane;
    frame->viewports[frame->count] = viewport;
    frame->wants[frame->count] =
        (BandRequest){ .column = column, .lines = lines, .weight = weight };
    return frame->count++;
}

/* @pane above its previews. If it is focused, it has as much room as they have together. */
static void add_stack(Frame *frame, Pane *pane)
{
    int depth = 0, most = (int)layout_depth(frame->size, frame->shape);
    for (const Pane *each = pane; each && depth < most; each = each->preview)
        depth++;

    for (int i = 0; i < depth; i++, pane = pane->preview) {
        int weight = pane == workbench_focused(frame->workbench) ? MAX(depth - 1, 1) : 1;
        if (pane->is_read_whole && frame->shape == SHAPE_COLUMNS)
            weight = WHOLE_PANE_WEIGHT;
        /* A list that would have stood at the side takes no more than a share of the height. */
        if (frame->shape != layout_shape(frame->size, frame->workbench->is_maximised) &&
            !workbench_focused(frame->workbench)->is_plain_text)
            weight = i == 1 ? WIDE_TEXT_WEIGHT : 1;
        BandRequest *want =
            &frame->wants[add_band(frame, pane, COLUMN_MAIN, weight, (Viewport){ 0 })];
        if (pane->leading_rows)
            want->leading = MAX(LIST_TOP_LINES + (int)pane->leading_rows,
                                frame->size.height / LEAST_LIST_SHARE);
    }
}

/* Text, and a list that has no evidence to show, are better off in the wide column. */
static bool stays_with_lists(const Pane *pane)
{
    return !pane->is_plain_text && !pane->is_read_whole && pane->ops->preview &&
           (pane->preview || pane_count(pane));
}

/* Returns the first pane of the main column, which may be NULL. */
static Pane *add_lists(Frame *frame)
{
    Workbench *workbench = frame->workbench;
    Pane *focused = workbench_focused(workbench), *first = focused;
    for (unsigned tab = 0; tab < TAB_COUNT; tab++) {
        Pane *list = workbench_list(workbench, tab);
        bool is_current = tab == workbench->tab;
        bool is_active = list == focused && stays_with_lists(list);
        unsigned band =
            add_band(frame, list, COLUMN_LISTS, is_current ? FOCUSED_LIST_WEIGHT : LIST_WEIGHT,
                     (Viewport){ .number = tab + 1,
                                 .name = tab_spec(tab)->title,
                                 .is_brief = !is_active,
                                 .hides_cursor = !is_current,
                                 .related = is_current ? NULL : &frame->place });

        int *lines = &frame->wants[band].lines;
        frame->viewports[band].is_elsewhere = list == focused && !is_active;
        if (is_active)
            first = list->preview;
        else if (list == focused || (!pane_count(list) && !list->task && !list->error))
            *lines = 1;
        else if (!pane_count(list))
            *lines = MIN(*lines, UNREADY_LIST_LINES);
    }
    return first;
}

/* The status line has the explanation's first sentence, and this pane the rest. May be NULL. */
static Pane *add_why(Frame *frame)
{
    const Pane *pane = workbench_focused(frame->workbench);
    g_autofree char *explanation =
        pane->is_plain_text || pane->is_read_whole ? NULL : pane_explanation(pane);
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
    Pane *pane = workbench_focused(frame->workbench);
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
    screen_divider(frame->workbench->screen, column.y, column.x - 1, column.height);
}

Size frame_draw(Workbench *workbench)
{
    Size size = screen_begin(workbench->screen);
    Frame frame = { .workbench = workbench, .size = size, .shape = frame_shape(workbench, size) };
    Viewport whole = { .screen = workbench->screen, .height = size.height, .width = size.width };
    workbench->is_too_small = frame.shape == SHAPE_TOO_SMALL;
    if (!workbench->is_too_small) {
        draw_header(workbench, size.width);
        draw_panes(&frame, draw_footer(workbench, &whole));
    } else {
        g_autoptr(Row) notice = row_new(workbench->ui.charset);
        row_printf(notice, ROLE_TEXT, "Needs %dx%d. %s quits.", LAYOUT_LEAST_WIDTH,
                   LAYOUT_LEAST_HEIGHT, ui_key(&workbench->ui, keymap_exit(workbench->ui.keymap)));
        viewport_draw_lines(&whole, 0, 1, notice);
    }
    screen_show(workbench->screen);
    workbench->has_drawn = true;
    return size;
}

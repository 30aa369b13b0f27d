/*
 * The keys for the selected row stand at the left. Those that work everywhere stand against the
 * right edge, so that they are found in one place, and are not sent again when the others change.
 */
#include "ui/hints.h"

#define GAP 2

/* What a new user must find gets room first; then come the pane's keys, and then its preview's. */
static const Action essential[] = { ACTION_OPEN, ACTION_WHY, ACTION_NEXT_TAB, ACTION_GO_TO };

/* From left to right. Only one of the last three shows. */
static const Action at_right[] = { ACTION_NEXT_TAB, ACTION_GO_TO, ACTION_HELP,
                                   ACTION_CLOSE,    ACTION_BACK,  ACTION_QUIT };

typedef struct {
    const Bench *bench;
    size_t room;
    const char *words[ACTION_COUNT]; /* NULL for one that is not shown */
    Action order[ACTION_COUNT];
    size_t count;
} Hints;

static bool is_at_top(const Bench *bench)
{
    return bench->stacks[bench->tab]->len == 1;
}

static Action way_out(const Bench *bench)
{
    const Keymap *keymap = bench->ui.keymap;
    if (keymap_is_bound(keymap, ACTION_BACK))
        return ACTION_BACK;
    return !is_at_top(bench) && keymap_is_bound(keymap, ACTION_CLOSE) ? ACTION_CLOSE : ACTION_QUIT;
}

static const char *word_for(const Bench *bench, Action action)
{
    if (action == way_out(bench))
        return action == ACTION_QUIT || is_at_top(bench) ? "quit" : "back";
    if (action == ACTION_NEXT_TAB || action == ACTION_GO_TO)
        return action == ACTION_NEXT_TAB ? "pane" : "cmd";
    if (!action_spec(action)->hint)
        return NULL;

    Pane *offering = pane_offering(bench_pane(bench), action);
    const Pane *pane = offering ? offering : bench_pane(bench);
    const char *word = pane->ops->hint ? pane->ops->hint(pane, action) : NULL;
    if (!word && action == ACTION_RETRY && pane->error)
        return "retry";
    return word ? word : action_spec(action)->hint;
}

static void add_hint(const Bench *bench, Action action, const char *word, Row *row)
{
    row_add(row, ROLE_MUTED, slice_of(row->text->len ? "  " : ""));
    row_add(row, ROLE_KEY, slice_of(ui_key(&bench->ui, action)));
    row_printf(row, ROLE_MUTED, " %s", word);
}

/* False if there is no room for it. */
static bool choose(Hints *hints, Action action)
{
    const char *word = word_for(hints->bench, action);
    if (!word || hints->words[action])
        return true;

    g_autoptr(Row) hint = row_new(hints->bench->ui.charset);
    add_hint(hints->bench, action, word, hint);
    if (row_width(hint) + GAP > hints->room)
        return false;
    hints->room -= row_width(hint) + GAP;
    hints->words[action] = word;
    hints->order[hints->count++] = action;
    return true;
}

static bool choose_if_valid(Hints *hints, Action action)
{
    return !keymap_is_bound(hints->bench->ui.keymap, action) ||
           !bench_allows(hints->bench, action) || choose(hints, action);
}

static bool is_for_preview(const Bench *bench, Action action)
{
    return action_spec(action)->need == NEEDS_PANE &&
           pane_offering(bench_pane(bench), action) != bench_pane(bench);
}

static void choose_all(Hints *hints)
{
    choose(hints, way_out(hints->bench));
    choose(hints, ACTION_HELP);
    for (size_t i = 0; i < G_N_ELEMENTS(essential); i++)
        choose_if_valid(hints, essential[i]);

    /* A short hint that slipped in after a long one would come and go from row to row. */
    bool has_room = true;
    for (Action action = 0; has_room && action < ACTION_COUNT; action++)
        has_room = is_for_preview(hints->bench, action) || choose_if_valid(hints, action);
    for (Action action = 0; has_room && action < ACTION_COUNT; action++)
        has_room = choose_if_valid(hints, action);
}

void hints_format(const Bench *bench, size_t width, Row *row)
{
    Hints hints = { .bench = bench, .room = width + GAP };
    choose_all(&hints);

    /* In a log, only some lines open. At the left, that hint would push the others to and fro. */
    g_autoptr(Row) right = row_new(row->charset);
    if (bench_pane(bench)->is_plain_text && hints.words[ACTION_OPEN])
        add_hint(bench, ACTION_OPEN, g_steal_pointer(&hints.words[ACTION_OPEN]), right);
    for (size_t i = 0; i < G_N_ELEMENTS(at_right); i++)
        if (hints.words[at_right[i]])
            add_hint(bench, at_right[i], g_steal_pointer(&hints.words[at_right[i]]), right);
    for (size_t i = 0; i < hints.count; i++)
        if (hints.words[hints.order[i]])
            add_hint(bench, hints.order[i], hints.words[hints.order[i]], row);

    row_add_field(row, ROLE_TEXT, "", width - row_width(row) - row_width(right));
    row_add_part(row, right, 0, right->text->len);
}

/* Turns keys into actions, and does those that are the same in every pane. */
#include "ui/dispatch.h"

#include "ui/entry.h"
#include "ui/marks.h"
#include "ui/navigate.h"
#include "ui/outside.h"
#include "ui/panes/panes.h"
#include "ui/topic.h"
#include "ui/undo.h"
#include "ui/work.h"

static void open_why(Bench *bench, const Pane *pane)
{
    g_autofree char *explanation = pane_explanation(pane);
    navigate_open(bench, text_pane_new(&bench->ui, "Why this rank", explanation, true));
}

static void open_help(Bench *bench)
{
    bool is_allowed[ACTION_COUNT];
    for (Action action = 0; action < ACTION_COUNT; action++)
        is_allowed[action] = bench_allows(bench, action) || action == ACTION_STOP;
    navigate_open(bench, help_pane_new(&bench->ui, is_allowed));
}

static void open_similar(Bench *bench, const Pane *pane)
{
    g_autoptr(GError) error = NULL;
    g_auto(Topic) topic = { 0 };
    if (topic_read(pane, &topic, &error))
        navigate_open(bench, similar_pane_about(&bench->ui, &topic));
    else
        ui_complain(&bench->ui, error);
}

/* The lists of notes and marks, in sight or not, may have lost their last row. */
static void keep_cursors_within(Bench *bench)
{
    for (unsigned tab = 0; tab < TAB_COUNT; tab++) {
        for (unsigned i = 0; i < bench->stacks[tab]->len; i++) {
            Pane *pane = bench->stacks[tab]->pdata[i];
            if (pane->cursor && pane->cursor == pane_count(pane))
                pane_jump(pane, SIZE_MAX);
        }
    }
}

static void annotate(Bench *bench, Action action)
{
    static const MarkKind kinds[] = { [ACTION_CONFIRM] = MARK_CONFIRMED,
                                      [ACTION_RULE_OUT] = MARK_RULED_OUT,
                                      [ACTION_PIN] = MARK_PINNED };
    g_autoptr(GError) error = NULL;
    Pane *pane = bench_pane(bench);
    size_t rows = pane_count(pane);
    if (action == ACTION_UNDO ? !undo_last(&bench->ui, &error)
                              : !marks_toggle(pane, kinds[action], &error))
        ui_complain(&bench->ui, error);
    if (pane_count(pane) != rows)
        pane_drop_preview(pane);
    keep_cursors_within(bench);
}

static void act(Bench *bench, Action action)
{
    Pane *pane = bench_pane(bench);
    Place place = pane_place(pane, pane->cursor);
    switch (action) {
    case ACTION_BLAME:
        navigate_open(bench, source_pane_new(&bench->ui, &place));
        break;
    case ACTION_DIFF:
        navigate_open(bench, diff_pane_new(&bench->ui, &place));
        break;
    case ACTION_WHY:
        open_why(bench, pane);
        break;
    case ACTION_SIMILAR:
        open_similar(bench, pane);
        break;
    case ACTION_CONFIRM:
    case ACTION_RULE_OUT:
    case ACTION_PIN:
    case ACTION_UNDO:
        annotate(bench, action);
        break;
    case ACTION_LIST_NOTES:
        navigate_open(bench, notes_pane_new(&bench->ui));
        break;
    case ACTION_HELP:
        open_help(bench);
        break;
    case ACTION_FIND_NEXT:
    case ACTION_FIND_PREVIOUS:
        search_start(&bench->search, pane, action == ACTION_FIND_PREVIOUS);
        break;
    case ACTION_COPY:
    case ACTION_EDIT:
    case ACTION_SUSPEND:
        outside_act(bench, action);
        break;
    case ACTION_STOP:
        work_stop(bench);
        break;
    case ACTION_REPAINT:
        bench->search.is_marked = false;
        screen_forget(bench->screen);
        break;
    case ACTION_CLOSE:
        if (bench->stacks[bench->tab]->len > 1)
            navigate(bench, ACTION_BACK);
        break;
    case ACTION_QUIT:
        bench->is_done = true;
        break;
    default:
        navigate(bench, action);
    }
}

/* A pane that offers the action comes first, or else a preview; but Enter is the pane's own. */
static Outcome offer(Bench *bench, Action action)
{
    Outcome outcome;
    do {
        Pane *pane = bench_pane(bench), *offering = pane_offering(pane, action);
        pane->is_touched = true;
        outcome = offering && (action != ACTION_OPEN || offering == pane)
                      ? offering->ops->act(offering, action)
                      : OUTCOME_PASS_ON;
        if (outcome == OUTCOME_AGAIN)
            bench_settle(bench);
    } while (outcome == OUTCOME_AGAIN);
    return outcome;
}

static void try_action(Bench *bench, Action action, const char *name)
{
    g_autoptr(GError) error = NULL;
    if (needs_check(bench, action, name, &error))
        dispatch_perform(bench, action, NULL, NULL);
    else
        ui_show(&bench->ui, error->message);
}

static void close_pane(Bench *bench)
{
    UiContext *ui = &bench->ui;
    navigate(bench, ACTION_BACK);
    if (!ui->has_pending)
        return;
    ui->has_pending = false;
    bench_settle(bench);
    try_action(bench, ui->pending, action_spec(ui->pending)->name);
}

bool dispatch_perform(Bench *bench, Action action, const char *text, GError **error)
{
    Outcome outcome = action == ACTION_GO_TO ? OUTCOME_PASS_ON : offer(bench, action);
    if (outcome == OUTCOME_CLOSE)
        close_pane(bench);
    if (outcome != OUTCOME_PASS_ON)
        return true;

    if (text)
        return entry_take(bench, action, text, error);
    if (entry_is_needed(action))
        entry_open(bench, action, NULL);
    else
        act(bench, action);
    return true;
}

void bench_press(Bench *bench, const Key *key)
{
    UiContext *ui = &bench->ui;
    ui_hush(ui);
    bench->search.left = 0;

    Action action;
    if (bench->prompt.label) {
        entry_press(bench, key);
    } else if (keymap_find(ui->keymap, key->name, &action)) {
        try_action(bench, action, key->name);
    } else if (*key->name) {
        g_autofree char *text = g_strdup_printf("%s does nothing here. %s lists the keys that do.",
                                                key->name, ui_key(ui, ACTION_HELP));
        ui_show(ui, text);
    }
}

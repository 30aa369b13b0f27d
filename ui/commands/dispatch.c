#include "ui/commands/dispatch.h"

#include "ui/commands/experiments.h"
#include "ui/commands/external.h"
#include "ui/commands/prompts.h"
#include "ui/commands/work.h"
#include "ui/panes/panes.h"

static bool can_explain(const Pane *pane)
{
    g_autofree char *explanation = pane_explanation(pane);
    return explanation && strchr(explanation, '\n');
}

bool dispatch_allows(const Workbench *workbench, Action action)
{
    Pane *pane = workbench_focused(workbench);
    Place place = pane_place(pane, pane->cursor);
    switch (action_spec(action)->need) {
    case NEEDS_ROWS:
        return pane_count(pane) || pane_offering(pane, action);
    case NEEDS_PREVIEW:
        return pane->preview || pane_offering(pane, action);
    case NEEDS_SOURCE:
        return place.path && !place.is_removed;
    case NEEDS_COMMIT:
        return (oid_is_set(&place.commit) && !place.function) || pane_offering(pane, action);
    case NEEDS_TOPIC:
        return topic_exists(pane);
    case NEEDS_REASON:
        return can_explain(pane);
    case NEEDS_MARKABLE:
        return marking_can_take(pane, action == ACTION_PIN ? MARK_PINNED : MARK_CONFIRMED);
    case NEEDS_CHANGE:
        return marking_can_undo(&workbench->ui);
    case NEEDS_SESSION:
        return app_keeps_session(workbench->ui.app);
    case NEEDS_VISIT:
        return workbench_can_jump(workbench, action == ACTION_EARLIER ? -1 : 1);
    case NEEDS_SHOWN_ROW:
        return filter_count(pane) > 0;
    case NEEDS_FILE:
        return external_can_edit(pane);
    case NEEDS_WORK:
        return work_is_running(workbench);
    case NEEDS_RECORDING:
        return experiments_check(workbench, action, NULL);
    case NEEDS_PANE:
        return pane_offering(pane, action) != NULL;
    default:
        return true;
    }
}

static const char *describe_need(const ActionSpec *spec)
{
    static const char *const usual[] = {
        [NEEDS_ROWS] = "a pane that has rows",
        [NEEDS_PREVIEW] = "a row that has evidence to open",
        [NEEDS_SOURCE] = "a row that names a source file",
        [NEEDS_COMMIT] = "a row that names a commit",
        [NEEDS_REASON] = "a ranked row",
        [NEEDS_TOPIC] = "a row with words to search for",
        [NEEDS_MARKABLE] = "a function, a commit, a log line or a bug",
        [NEEDS_PANE] = "another kind of pane",
    };
    return spec->lack ? spec->lack : usual[spec->need];
}

bool dispatch_check(const Workbench *workbench, Action action, const char *name, GError **error)
{
    const ActionSpec *spec = action_spec(action);
    if (dispatch_allows(workbench, action))
        return true;
    if (spec->need == NEEDS_RECORDING)
        return experiments_check(workbench, action, error);
    if (spec->need == NEEDS_WORK)
        return error_set(error, ERROR_USAGE, "Nothing is running. %s quits.",
                         ui_key(&workbench->ui, ACTION_QUIT));

    bool is_stored =
        spec->need == NEEDS_SESSION || spec->need == NEEDS_MARKABLE || spec->need == NEEDS_CHANGE;
    if (is_stored && !app_keeps_session(workbench->ui.app))
        return error_set(error, ERROR_USAGE, "%s need a session, and --no-session was given.",
                         spec->need == NEEDS_MARKABLE ? "Marks" : "Notes");
    return error_set(error, ERROR_USAGE, "%s needs %s.", name, describe_need(spec));
}

static Pane *help_pane(Workbench *workbench)
{
    bool is_allowed[ACTION_COUNT];
    for (Action action = 0; action < ACTION_COUNT; action++)
        is_allowed[action] = dispatch_allows(workbench, action) || action == ACTION_STOP;
    return help_pane_new(&workbench->ui, is_allowed);
}

/* The lists of notes and marks, in sight or not, may have lost their last row. */
static void keep_cursors_within(Workbench *workbench)
{
    for (unsigned tab = 0; tab < TAB_COUNT; tab++) {
        for (unsigned i = 0; i < workbench->stacks[tab]->len; i++) {
            Pane *pane = workbench->stacks[tab]->pdata[i];
            if (pane->cursor && pane->cursor == pane_count(pane))
                pane_jump(pane, SIZE_MAX);
        }
    }
}

static void annotate(Workbench *workbench, Action action)
{
    static const MarkKind kinds[] = { [ACTION_CONFIRM] = MARK_CONFIRMED,
                                      [ACTION_RULE_OUT] = MARK_RULED_OUT,
                                      [ACTION_PIN] = MARK_PINNED };
    g_autoptr(GError) error = NULL;
    Pane *pane = workbench_focused(workbench);
    size_t rows = pane_count(pane);
    if (action == ACTION_UNDO ? !marking_undo(&workbench->ui, &error)
                              : !marking_toggle(pane, kinds[action], &error))
        ui_error(&workbench->ui, error);
    if (pane_count(pane) != rows)
        pane_drop_preview(pane);
    keep_cursors_within(workbench);
}

static void act(Workbench *workbench, Action action)
{
    Pane *pane = workbench_focused(workbench);
    Place place = pane_place(pane, pane->cursor);
    g_autofree char *why = NULL;
    g_autoptr(GError) error = NULL;
    g_auto(Topic) topic = { 0 };
    switch (action) {
    case ACTION_BLAME:
        workbench_open(workbench, source_pane_new(&workbench->ui, &place));
        break;
    case ACTION_DIFF:
        workbench_open(workbench, diff_pane_new(&workbench->ui, &place));
        break;
    case ACTION_WHY:
        why = pane_explanation(pane);
        workbench_open(workbench, text_pane_new(&workbench->ui, "Why this rank", why, true));
        break;
    case ACTION_SIMILAR:
        if (topic_read(pane, &topic, &error))
            workbench_open(workbench, similar_pane_about(&workbench->ui, &topic));
        else
            ui_error(&workbench->ui, error);
        break;
    case ACTION_CONFIRM:
    case ACTION_RULE_OUT:
    case ACTION_PIN:
    case ACTION_UNDO:
        annotate(workbench, action);
        break;
    case ACTION_TRY:
    case ACTION_PROVE:
    case ACTION_RERUN:
        experiments_start(workbench, action);
        break;
    case ACTION_LIST_NOTES:
        workbench_open(workbench, notes_pane_new(&workbench->ui));
        break;
    case ACTION_HELP:
        workbench_open(workbench, help_pane(workbench));
        break;
    case ACTION_FIND_NEXT:
    case ACTION_FIND_PREVIOUS:
        search_start(&workbench->search, pane, action == ACTION_FIND_PREVIOUS);
        break;
    case ACTION_COPY:
        external_copy(workbench);
        break;
    case ACTION_EDIT:
        external_edit(workbench);
        break;
    case ACTION_SUSPEND:
        workbench->wants_suspend = true;
        break;
    case ACTION_STOP:
        work_stop(workbench);
        break;
    case ACTION_REPAINT:
        workbench->search.is_marked = false;
        screen_forget(workbench->screen);
        break;
    case ACTION_CLOSE:
    case ACTION_BACK:
        if (workbench->stacks[workbench->tab]->len > 1)
            workbench_close(workbench);
        else
            workbench->is_done = action == ACTION_BACK;
        break;
    case ACTION_QUIT:
        workbench->is_done = true;
        break;
    case ACTION_OPEN:
        workbench_open(workbench, pane_take_preview(pane));
        break;
    case ACTION_TAB_1:
    case ACTION_TAB_2:
    case ACTION_TAB_3:
    case ACTION_TAB_4:
    case ACTION_TAB_5:
        workbench->tab = action - ACTION_TAB_1;
        break;
    case ACTION_NEXT_TAB:
    case ACTION_PREVIOUS_TAB:
        workbench->tab =
            (workbench->tab + (action == ACTION_NEXT_TAB ? 1 : TAB_COUNT - 1)) % TAB_COUNT;
        break;
    case ACTION_MAXIMISE:
        workbench->is_maximised = !workbench->is_maximised;
        break;
    case ACTION_EARLIER:
    case ACTION_LATER:
        workbench_jump(workbench, action == ACTION_EARLIER ? -1 : 1);
        break;
    default:
        pane_move(pane, action);
    }
}

static void settle(Workbench *workbench)
{
    workbench_update_lists(workbench);
    workbench_settle(workbench);
}

/* A pane that offers the action comes first, or else a preview; but Enter is the pane's own. */
static Outcome offer(Workbench *workbench, Action action)
{
    Outcome outcome;
    do {
        Pane *pane = workbench_focused(workbench), *offering = pane_offering(pane, action);
        pane->is_touched = true;
        if (action == ACTION_RETRY)
            investigations_forget(app_investigations(workbench->ui.app));
        outcome = offering && (action != ACTION_OPEN || offering == pane)
                      ? pane_act(offering, action)
                      : OUTCOME_PASS_ON;
        if (outcome == OUTCOME_AGAIN)
            settle(workbench);
    } while (outcome == OUTCOME_AGAIN);
    return outcome;
}

void dispatch_try(Workbench *workbench, Action action, const char *name)
{
    g_autoptr(GError) error = NULL;
    if (dispatch_check(workbench, action, name, &error))
        dispatch_perform(workbench, action, NULL, NULL);
    else
        ui_transient(&workbench->ui, error->message);
}

static void close_pane(Workbench *workbench)
{
    UiContext *ui = &workbench->ui;
    act(workbench, ACTION_BACK);
    if (!ui->has_pending)
        return;
    ui->has_pending = false;
    settle(workbench);
    dispatch_try(workbench, ui->pending, action_spec(ui->pending)->name);
}

bool dispatch_perform(Workbench *workbench, Action action, const char *text, GError **error)
{
    Outcome outcome = action == ACTION_GO_TO ? OUTCOME_PASS_ON : offer(workbench, action);
    if (outcome == OUTCOME_CLOSE)
        close_pane(workbench);
    if (outcome != OUTCOME_PASS_ON)
        return true;

    if (text)
        return prompts_take(workbench, action, text, error);
    if (prompts_has(action))
        prompts_open(workbench, action, NULL);
    else
        act(workbench, action);
    return true;
}

/* Turns keys into actions, and does those that are the same in every pane. */
#include "ui/bench.h"
#include "ui/marks.h"
#include "ui/navigate.h"
#include "ui/outside.h"
#include "ui/panes/panes.h"
#include "ui/topic.h"

static void open_why(Bench *bench, const Pane *pane)
{
    g_autofree char *explanation = pane_explanation(pane);
    navigate_open(bench, text_pane_new(&bench->desk, "Why this rank", explanation, true));
}

static void open_help(Bench *bench)
{
    bool is_allowed[ACTION_COUNT];
    for (Action action = 0; action < ACTION_COUNT; action++)
        is_allowed[action] = bench_allows(bench, action) || action == ACTION_STOP;
    navigate_open(bench, help_pane_new(&bench->desk, is_allowed));
}

static void open_prompt(Bench *bench, Action action, const char *label)
{
    bench->prompt_action = action;
    prompt_open(&bench->prompt, label);

    const Pane *pane = bench_pane(bench);
    if (pane->ops->draft)
        pane->ops->draft(pane, action, bench->prompt.text);
    bench->prompt.point = bench->prompt.text->len;
}

static void open_similar(Bench *bench, const Pane *pane)
{
    g_autoptr(GError) error = NULL;
    g_auto(Topic) topic = { 0 };
    if (topic_read(pane, &topic, &error))
        navigate_open(bench, similar_pane_about(&bench->desk, &topic));
    else
        desk_complain(&bench->desk, error);
}

static void mark(Pane *pane, MarkKind kind)
{
    g_autoptr(GError) error = NULL;
    if (!marks_toggle(pane, kind, &error))
        desk_complain(pane->desk, error);
}

static void stop_work(Pane *pane)
{
    for (; pane; pane = pane->preview)
        if (pane->task)
            task_stop(pane->task);
}

static void act(Bench *bench, Action action)
{
    Pane *pane = bench_pane(bench);
    Place place = pane_place(pane, pane->cursor);
    switch (action) {
    case ACTION_BLAME:
        navigate_open(bench, source_pane_new(&bench->desk, &place));
        break;
    case ACTION_DIFF:
        navigate_open(bench, diff_pane_new(&bench->desk, &place));
        break;
    case ACTION_WHY:
        open_why(bench, pane);
        break;
    case ACTION_SIMILAR:
        open_similar(bench, pane);
        break;
    case ACTION_CONFIRM:
    case ACTION_RULE_OUT:
        mark(pane, action == ACTION_CONFIRM ? MARK_CONFIRMED : MARK_RULED_OUT);
        break;
    case ACTION_EDIT_QUERY:
        open_prompt(bench, action, "Query: ");
        break;
    case ACTION_LIST_NOTES:
        navigate_open(bench, notes_pane_new(&bench->desk));
        break;
    case ACTION_HELP:
        open_help(bench);
        break;
    case ACTION_NOTE:
        open_prompt(bench, action, "Note: ");
        break;
    case ACTION_SEARCH:
    case ACTION_SEARCH_BACK:
        open_prompt(bench, action, action == ACTION_SEARCH ? "/" : "?");
        break;
    case ACTION_FILTER:
    case ACTION_GO_TO:
        open_prompt(bench, action, action == ACTION_FILTER ? "&" : "Line: ");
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
        stop_work(pane);
        break;
    case ACTION_REPAINT:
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

static bool add_note(Bench *bench, const char *text, GError **error)
{
    const Pane *pane = bench_pane(bench);
    Place place = pane_place(pane, pane->cursor);
    g_autoptr(Row) row = place.log || place.line ? pane_row(pane, pane->cursor) : NULL;
    return !slice_trim(slice_of(text)).len ||
           desk_add_note(&bench->desk, &place, row ? row->text->str + row->body : NULL, text,
                         error);
}

static bool start_search(Bench *bench, const char *text, GError **error)
{
    if (!search_set(&bench->search, text, bench->prompt_action == ACTION_SEARCH_BACK, error))
        return false;
    search_start(&bench->search, bench_pane(bench), false);
    return true;
}

static bool enter_text(Bench *bench, const char *text, GError **error)
{
    Action action = bench->prompt_action;
    Pane *pane = bench_pane(bench);
    if (action == ACTION_NOTE)
        return add_note(bench, text, error);
    if (action == ACTION_SEARCH || action == ACTION_SEARCH_BACK)
        return start_search(bench, text, error);
    return pane_enter(pane, action, text, error);
}

/* After an error the prompt stays open, so that nothing typed is lost. */
static void press_in_prompt(Bench *bench, const Key *key)
{
    PromptState state = prompt_key(&bench->prompt, key);
    const char *text = bench->prompt.text->str;
    g_autoptr(GError) error = NULL;
    if (state == PROMPT_ENTERED && !enter_text(bench, text, &error))
        desk_complain(&bench->desk, error);
    else if (state != PROMPT_EDITING)
        prompt_close(&bench->prompt);
}

static void refuse(Bench *bench, const Key *key, bool is_bound, Action action)
{
    if (is_bound && action == ACTION_STOP)
        desk_say(&bench->desk, "Nothing is running. Q quits.");
    else if (is_bound && action_spec(action)->need == NEEDS_SESSION)
        desk_say(&bench->desk, "Notes need a session, and --no-session was given.");
    else if (is_bound && action_spec(action)->need == NEEDS_MARKABLE &&
             !app_keeps_session(bench->desk.app))
        desk_say(&bench->desk, "Marks need a session, and --no-session was given.");
    else if (*key->name && !g_str_equal(key->name, "Esc"))
        desk_say(&bench->desk, "%s does nothing here. h lists the keys that do.", key->name);
}

static void perform(Bench *bench, Action action);

static void perform_pending(Bench *bench)
{
    if (!bench->desk.has_pending)
        return;
    bench->desk.has_pending = false;
    bench_settle(bench);
    if (bench_allows(bench, bench->desk.pending))
        perform(bench, bench->desk.pending);
}

/* A pane that offers the action comes first, or else a preview; but Enter is about the pane itself.
 */
static void perform(Bench *bench, Action action)
{
    Pane *pane = bench_pane(bench), *offering = pane_offering(pane, action);
    pane->is_touched = true;
    Outcome outcome = offering && (action != ACTION_OPEN || offering == pane)
                          ? offering->ops->act(offering, action)
                          : OUTCOME_PASS_ON;
    if (outcome == OUTCOME_PASS_ON) {
        act(bench, action);
    } else if (outcome == OUTCOME_CLOSE) {
        navigate(bench, ACTION_BACK);
        perform_pending(bench);
    } else if (outcome == OUTCOME_AGAIN) {
        bench_settle(bench);
        perform(bench, action);
    }
}

void bench_press(Bench *bench, const Key *key)
{
    desk_hush(&bench->desk);
    bench->search.left = 0;
    if (bench->prompt.label) {
        press_in_prompt(bench, key);
        return;
    }

    Action action;
    bool is_bound = keymap_find(bench->desk.keymap, key->name, &action);
    if (is_bound && bench_allows(bench, action))
        perform(bench, action);
    else
        refuse(bench, key, is_bound, action);
}

#include "ui/entry.h"

#include "ui/commands/command_task.h"
#include "ui/commands/commands.h"
#include "ui/commands/complete.h"
#include "ui/marks.h"
#include "ui/prompt_history.h"

/* One fewer than a message may have, since wrapping wastes some. */
#define CHOICE_LINES 2

static const char *const labels[ACTION_COUNT] = {
    [ACTION_GO_TO] = ":",  [ACTION_SEARCH] = "/",    [ACTION_SEARCH_BACK] = "?",
    [ACTION_FILTER] = "&", [ACTION_NOTE] = "Note: ", [ACTION_EDIT_QUERY] = "Query: ",
};

bool entry_is_needed(Action action)
{
    return labels[action] != NULL;
}

void entry_open(Bench *bench, Action action, const char *text)
{
    const Pane *pane = bench_pane(bench);
    g_autoptr(GString) draft = g_string_new(text);
    if (!text && action != ACTION_GO_TO && pane->ops->draft)
        pane->ops->draft(pane, action, draft);

    bench->prompt_action = action;
    prompt_open(&bench->prompt, labels[action]);
    prompt_set_text(&bench->prompt, draft->str);
    bench->prompt.history = prompt_history(&bench->ui, action);
    if (action == ACTION_GO_TO && !text)
        ui_show(&bench->ui, "A command, or a line's number. Tab completes, and Up recalls.");
}

static bool add_note(Bench *bench, const char *text, GError **error)
{
    const Pane *pane = bench_pane(bench);
    Place place = pane_place(pane, pane->cursor);
    g_autofree char *quote = marks_quote(pane);
    return !slice_trim(slice_of(text)).len || ui_add_note(&bench->ui, &place, quote, text, error);
}

static bool start_search(Bench *bench, const char *text, bool goes_back, GError **error)
{
    if (!search_set(&bench->search, text, goes_back, error))
        return false;
    search_start(&bench->search, bench_pane(bench), false);
    return true;
}

bool entry_take(Bench *bench, Action action, const char *text, GError **error)
{
    if (action == ACTION_GO_TO)
        return commands_run(bench, text, error);
    if (action == ACTION_NOTE)
        return add_note(bench, text, error);
    if (action == ACTION_SEARCH || action == ACTION_SEARCH_BACK)
        return start_search(bench, text, action == ACTION_SEARCH_BACK, error);
    return pane_enter(bench_pane(bench), action, text, error);
}

/* The prompt is set aside first, since a command may open another. */
static void enter(Bench *bench)
{
    Prompt entered = bench->prompt;
    Action action = bench->prompt_action;
    bench->prompt = (Prompt){ 0 };

    g_autoptr(GError) error = NULL;
    if (entry_take(bench, action, entered.text->str, &error)) {
        prompt_history_add(&bench->ui, action, entered.text->str);
        prompt_close(&entered);
    } else {
        ui_complain(&bench->ui, error);
        bench->prompt = entered;
    }
}

static void complete(Bench *bench)
{
    Prompt *prompt = &bench->prompt;
    if (bench->prompt_action != ACTION_GO_TO)
        return;

    g_autofree char *before = g_strndup(prompt->text->str, prompt->point);
    size_t start;
    GPtrArray *choices = complete_command(bench->ui.app, before, &start);
    if (!choices->len)
        ui_show(&bench->ui, "Nothing completes that.");
    prompt_complete(prompt, start, choices);
}

/* The choices that Tab goes round, or else how the command that is being typed is used. */
static void guide(Bench *bench)
{
    size_t room = CHOICE_LINES * bench_pane(bench)->width;
    g_autofree char *text = prompt_describe_choices(&bench->prompt, room);
    if (!text && bench->prompt_action == ACTION_GO_TO)
        text = commands_describe(bench->prompt.text->str);
    if (text && !bench->ui.message)
        ui_show(&bench->ui, text);
}

void entry_press(Bench *bench, const Key *key)
{
    PromptState state = prompt_key(&bench->prompt, key);
    if (state == PROMPT_ENTERED)
        enter(bench);
    else if (state == PROMPT_CANCELLED)
        prompt_close(&bench->prompt);
    else if (state == PROMPT_WANTS_CHOICES)
        complete(bench);

    if (bench->prompt.label)
        guide(bench);
    else
        command_task_deliver(bench);
}

void entry_rescue(Bench *bench)
{
    if (bench->prompt.label && bench->prompt_action == ACTION_NOTE)
        add_note(bench, bench->prompt.text->str, NULL);
}

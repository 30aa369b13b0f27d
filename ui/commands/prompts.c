#include "ui/commands/prompts.h"

#include "ui/core/marking.h"

#define MOST_LINES 100
#define LONGEST_LINE 4096

static char *history_path(UiContext *ui)
{
    return g_build_filename(app_session_dir(ui->app)->directory, "history.json", NULL);
}

static json_t *load(UiContext *ui)
{
    g_autofree char *path = history_path(ui);
    g_autoptr(json_t) all = json_load_file(path, 0, NULL);
    return json_is_object(all) ? g_steal_pointer(&all) : json_object();
}

static json_t *lines_in(json_t *all, Action action)
{
    const char *kind = action_spec(action == ACTION_SEARCH_BACK ? ACTION_SEARCH : action)->name;
    if (!json_is_array(json_object_get(all, kind)))
        json_object_set_new(all, kind, json_array());
    return json_object_get(all, kind);
}

static json_t *history(UiContext *ui)
{
    if (!ui->prompt_history)
        ui->prompt_history = load(ui);
    return ui->prompt_history;
}

static void append(json_t *lines, const char *text)
{
    json_t *line = json_from_bytes(text);
    for (size_t i = json_array_size(lines); i-- > 0;)
        if (json_equal(json_array_get(lines, i), line))
            json_array_remove(lines, i);
    json_array_append_new(lines, line);
    while (json_array_size(lines) > MOST_LINES)
        json_array_remove(lines, 0);
}

/* The file is read again, since another workbench may have added to it. */
static void save(UiContext *ui, Action action, const char *text)
{
    g_autoptr(json_t) all = load(ui);
    append(lines_in(all, action), text);
    g_autofree char *path = history_path(ui), *content = json_to_line(all);
    if (session_dir_make(app_session_dir(ui->app), NULL))
        g_file_set_contents_full(path, content, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
}

void prompts_remember(UiContext *ui, Action action, const char *text)
{
    if (!slice_trim(slice_of(text)).len || strlen(text) > LONGEST_LINE)
        return;
    append(lines_in(history(ui), action), text);

    /* A note belongs to its session, and goes with it. */
    if (app_keeps_session(ui->app) && action != ACTION_NOTE)
        save(ui, action, text);
}

static const char *const labels[ACTION_COUNT] = {
    [ACTION_GO_TO] = ":",     [ACTION_SEARCH] = "/",    [ACTION_SEARCH_BACK] = "?",
    [ACTION_FILTER] = "&",    [ACTION_NOTE] = "Note: ", [ACTION_EDIT_QUERY] = "Query: ",
    [ACTION_HIDE] = "Hide: ",
};

bool prompts_has(Action action)
{
    return labels[action] != NULL;
}

void prompts_open(Workbench *workbench, Action action, const char *text)
{
    g_assert(prompts_has(action));
    const Pane *pane = workbench_focused(workbench);
    g_autoptr(GString) draft = g_string_new(text);
    if (!text && action != ACTION_GO_TO && pane->ops->draft)
        pane->ops->draft(pane, action, draft);

    workbench->prompt_action = action;
    prompt_open(&workbench->prompt, labels[action]);
    prompt_set_text(&workbench->prompt, draft->str);
    workbench->prompt.history = lines_in(history(&workbench->ui), action);
    if (action == ACTION_GO_TO && !text)
        ui_transient(&workbench->ui,
                     "Type a command or a line number. Tab completes; Up shows earlier ones.");
}

static bool add_note(Workbench *workbench, const char *text, GError **error)
{
    const Pane *pane = workbench_focused(workbench);
    Place place = pane_place(pane, pane->cursor);
    g_autofree char *quote = marking_quote(pane);
    return !slice_trim(slice_of(text)).len ||
           marking_add_note(&workbench->ui, &place, quote, text, error);
}

static bool start_search(Workbench *workbench, const char *text, bool goes_back, GError **error)
{
    if (!search_set(&workbench->search, text, goes_back, error))
        return false;
    search_start(&workbench->search, workbench_focused(workbench), false);
    return true;
}

bool prompts_take(Workbench *workbench, Action action, const char *text, GError **error)
{
    g_assert(prompts_has(action) && action != ACTION_GO_TO);
    if (action == ACTION_NOTE)
        return add_note(workbench, text, error);
    if (action == ACTION_SEARCH || action == ACTION_SEARCH_BACK)
        return start_search(workbench, text, action == ACTION_SEARCH_BACK, error);
    return pane_enter(workbench_focused(workbench), action, text, error);
}

void prompts_save_note(Workbench *workbench)
{
    if (workbench->prompt.label && workbench->prompt_action == ACTION_NOTE)
        add_note(workbench, workbench->prompt.text->str, NULL);
}

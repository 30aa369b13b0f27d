#include "ui/prompt_history.h"

#define MOST_LINES 100
#define LONGEST_LINE 4096

static char *history_path(UiContext *ui)
{
    return g_build_filename(app_shelf(ui->app)->directory, "history.json", NULL);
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

static json_t *typed(UiContext *ui)
{
    if (!ui->typed)
        ui->typed = load(ui);
    return ui->typed;
}

const json_t *prompt_history(UiContext *ui, Action action)
{
    return lines_in(typed(ui), action);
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
    if (shelf_make(app_shelf(ui->app), NULL))
        g_file_set_contents_full(path, content, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);
}

void prompt_history_add(UiContext *ui, Action action, const char *text)
{
    if (!slice_trim(slice_of(text)).len || strlen(text) > LONGEST_LINE)
        return;
    append(lines_in(typed(ui), action), text);

    /* A note belongs to its session, and goes with it. */
    if (app_keeps_session(ui->app) && action != ACTION_NOTE)
        save(ui, action, text);
}

#include "ui/core/context.h"

#include "app/command.h"
#include "git/index.h"
#include "investigation/run_choice.h"

#define MOST_MESSAGES 200

static void message_free(void *message)
{
    g_free(((Message *)message)->text);
    g_free(message);
}

void ui_clear(UiContext *ui)
{
    g_queue_clear_full(&ui->messages, message_free);
    g_clear_pointer(&ui->indexing, task_abandon);
    g_clear_pointer(&ui->experiment, task_abandon);
    g_clear_pointer(&ui->recording, run_free);
    g_clear_pointer(&ui->tasks, tasks_free);
    g_clear_pointer(&ui->prompt_history, json_decref);
    ui_clear_message(ui);
    g_clear_pointer(&ui->keymap, keymap_free);
}

int64_t ui_chosen_run(const UiContext *ui)
{
    if (ui->command_line->command->face == FACE_PROOF && !ui->has_recorded)
        return request_number(ui->command_line, OPTION_RUN, 0);
    return app_reopened_run(ui->app);
}

void ui_find_recording(UiContext *ui)
{
    g_clear_pointer(&ui->recording, run_free);
    g_autoptr(GPtrArray) runs = app_runs(ui->app, NULL);
    if (!runs)
        return;
    int64_t chosen = ui_chosen_run(ui);
    const Run *run = chosen ? runs_find(runs, chosen) : runs_latest(runs, LATEST_TO_REPORT);
    ui->failure = chosen ? chosen : run_id(runs_latest(runs, LATEST_FAILURE));
    if (run && run->command)
        ui->recording = run_ref((Run *)run);
}

const char *ui_key(const UiContext *ui, Action action)
{
    return keymap_key(ui->keymap, action);
}

static void remember(UiContext *ui, MessageKind kind, const char *text)
{
    const Message *last = g_queue_peek_tail(&ui->messages);
    if (last && g_str_equal(last->text, text))
        return;

    Message message = { kind, g_strdup(text) };
    g_queue_push_tail(&ui->messages, g_memdup2(&message, sizeof message));
    if (ui->messages.length > MOST_MESSAGES)
        message_free(g_queue_pop_head(&ui->messages));
}

static void show(UiContext *ui, MessageKind kind, const char *text)
{
    if (ui->message && kind < ui->message_kind)
        return;
    g_free(ui->message);
    ui->message = g_strdup(text);
    ui->message_kind = kind;
}

void ui_post(UiContext *ui, MessageKind kind, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    remember(ui, kind, text);
    show(ui, kind, text);
}

void ui_transient(UiContext *ui, const char *text)
{
    show(ui, MESSAGE_ANSWER, text);
}

void ui_clear_message(UiContext *ui)
{
    g_clear_pointer(&ui->message, g_free);
}

static void *build_index(App *app, const void *input G_GNUC_UNUSED, Job *job, GError **error)
{
    g_autoptr(GArray) tips = g_array_new(false, true, sizeof(Oid));
    g_array_set_size(tips, 1);
    Repo *repo = app_repo(app, error);
    if (repo && repo_resolve(repo, "HEAD", &g_array_index(tips, Oid, 0), error))
        index_build(repo, tips, 1, job, error);
    return NULL;
}

/* Nothing waits for the index, and nothing is lost without it. */
static void on_indexed(void *ui, void *result G_GNUC_UNUSED, const GError *error G_GNUC_UNUSED,
                       const GPtrArray *notices G_GNUC_UNUSED)
{
    ((UiContext *)ui)->indexing = NULL;
}

void ui_index_history(UiContext *ui)
{
    static const TaskOps ops = { build_index, g_free, g_free };
    if (!ui->has_indexed && app_cache_folder(ui->app))
        ui->indexing = tasks_start(ui->tasks, &ops, NULL, on_indexed, ui);
    ui->has_indexed = true;
}

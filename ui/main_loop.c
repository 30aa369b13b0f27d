#include "ui/main_loop.h"

#include "app/settings.h"
#include "ui/commands/keys.h"
#include "ui/commands/prompts.h"
#include "ui/commands/work.h"
#include "ui/frame.h"
#include "ui/panes/panes.h"
#include "ui/resume.h"
#include "ui/terminal/layout.h"
#include "ui/terminal/signals.h"

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

/* What keys start gets this long to load, so that a quick preview never shows half done. */
#define GRACE_US 40000

/* Keys that never stop coming still get a frame this often. */
#define LONGEST_BURST_US 250000

/* It cannot fail: a mistake in a file is left on @ui as a message. */
static void load_settings(UiContext *ui, Theme *theme)
{
    g_autoptr(GPtrArray) mistakes = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Settings) settings = settings_load(mistakes);
    ui->keymap = keymap_new();
    keymap_rebind(ui->keymap, settings->keys, mistakes);

    g_autoptr(GError) error = NULL;
    if (!theme_read(theme, settings->values[SETTING_THEME], mistakes, &error)) {
        config_report(mistakes, settings->places[SETTING_THEME], "%s", error->message);
        theme_read(theme, setting_default(SETTING_THEME), mistakes, NULL);
    }

    /* All are kept among the messages, but there is room to show only one. */
    for (unsigned i = 0; i < mistakes->len; i++)
        ui_post(ui, MESSAGE_ERROR, "%s", (char *)mistakes->pdata[i]);
    if (mistakes->len > 1)
        ui_post(ui, MESSAGE_ERROR, "%s (and %u more: see :messages)", (char *)mistakes->pdata[0],
                mistakes->len - 1);
}

static bool is_over(const Workbench *workbench)
{
    return workbench->is_done || workbench->ui.fatal || signals_ending();
}

/* The lists beside the focused pane begin after the first frame, and after its answer. */
static int tick_lists(Workbench *workbench)
{
    const Pane *focused = workbench_focused(workbench);
    if (frame_shape(workbench, screen_begin(workbench->screen)) != SHAPE_COLUMNS ||
        (focused->task &&
         (!pane_count(focused) || focused == workbench_list(workbench, workbench->tab))))
        return TICK_NEVER;
    if (!workbench->has_drawn)
        return 0;

    int soonest = TICK_NEVER;
    for (unsigned tab = 0; tab < TAB_COUNT; tab++) {
        Pane *list = workbench_list(workbench, tab);
        if (list != focused && list->ops->tick)
            soonest = tick_sooner(soonest, list->ops->tick(list));
    }
    return soonest;
}

/* Lets the panes in sight tick, as pane_tick(). */
static int tick(Workbench *workbench)
{
    int soonest = pane_tick(workbench_focused(workbench));
    soonest = tick_sooner(soonest, tick_lists(workbench));
    return tick_sooner(soonest, resume_tick(workbench));
}

/* Gives the terminal back and stops, as signals_suspend(), until the shell's fg. */
static void suspend(Workbench *workbench, bool is_whole_job)
{
    /* A stopped job may be killed without ever running again. */
    resume_save(workbench);
    screen_leave(workbench->screen);
    if (!signals_suspend(is_whole_job))
        ui_message(&workbench->ui, "There is no shell to suspend to.");
    if (!signals_ending())
        screen_return(workbench->screen);
}

static void catch_up(Workbench *workbench)
{
    if (workbench->search.left)
        search_continue(&workbench->search, workbench_focused(workbench));
    resume_settle(workbench);
}

static void press(Workbench *workbench, const Key *key)
{
    keys_press(workbench, key);
    if (workbench->wants_suspend)
        suspend(workbench, true);
    workbench->wants_suspend = false;
    catch_up(workbench);
}

static const Task *task_in_sight(Workbench *workbench)
{
    const Pane *working = pane_working(workbench_focused(workbench));
    return working ? working->task : NULL;
}

/*
 * Collects tasks until the visible panes have none, or until @deadline. The next key ends the wait
 * too, unless the rows that it is meant for are still to come.
 */
static void wait_briefly(Workbench *workbench, gint64 deadline)
{
    Keyboard *keyboard = screen_keyboard(workbench->screen);
    for (gint64 left; task_in_sight(workbench) && (left = deadline - g_get_monotonic_time()) > 0;) {
        bool has_rows = pane_count(workbench_focused(workbench)) > 0;
        if (has_rows && keyboard_has_key(keyboard))
            return;

        struct pollfd watches[] = {
            { .fd = tasks_descriptor(workbench->ui.tasks), .events = POLLIN },
            { .fd = has_rows ? screen_descriptor(workbench->screen) : -1, .events = POLLIN },
        };
        poll(watches, G_N_ELEMENTS(watches), (int)(left / 1000) + 1);
        tasks_collect(workbench->ui.tasks);
        resume_settle(workbench);
    }
}

/* All the keys that are waiting share one grace and one frame. */
static void handle_keys(Workbench *workbench)
{
    Keyboard *keyboard = screen_keyboard(workbench->screen);
    gint64 start = g_get_monotonic_time();
    const Task *earlier = task_in_sight(workbench);
    for (Key key; !is_over(workbench) && g_get_monotonic_time() < start + LONGEST_BURST_US &&
                  keyboard_read(keyboard, &key);) {
        press(workbench, &key);
        if (!is_over(workbench) && !workbench->prompt.label &&
            (task_in_sight(workbench) != earlier || !pane_count(workbench_focused(workbench))))
            wait_briefly(workbench, start + GRACE_US);
    }
    if (keyboard_is_gone(keyboard))
        raise(SIGHUP);
}

static void handle_signals(Workbench *workbench)
{
    signals_drain();
    if (signals_caught(SIGINT))
        press(workbench, &(Key){ .name = "^C" });
    if (signals_caught(SIGTSTP))
        suspend(workbench, false);

    /* After SIGSTOP, the shell has had the terminal without our knowing. */
    if (signals_caught(SIGCONT) && !signals_ending())
        screen_return(workbench->screen);
}

static bool takes_output(void)
{
    return poll(&(struct pollfd){ .fd = STDOUT_FILENO, .events = POLLOUT }, 1, 0) != 0;
}

static void wait_for_events(const Workbench *workbench, int timeout_ms, bool owes_frame)
{
    Keyboard *keyboard = screen_keyboard(workbench->screen);
    struct pollfd watches[] = { { .fd = screen_descriptor(workbench->screen), .events = POLLIN },
                                { .fd = tasks_descriptor(workbench->ui.tasks), .events = POLLIN },
                                { .fd = signals_descriptor(), .events = POLLIN },
                                { .fd = STDOUT_FILENO, .events = owes_frame ? POLLOUT : 0 } };
    bool is_due = is_over(workbench) || workbench->search.left || keyboard_has_key(keyboard);
    poll(watches, G_N_ELEMENTS(watches),
         is_due ? 0 : tick_sooner(timeout_ms, tasks_timeout(workbench->ui.tasks)));
    if ((watches[0].revents | watches[3].revents) & (POLLHUP | POLLERR | POLLNVAL))
        raise(SIGHUP);
}

/*
 * Lets a program that drives the workbench wait until there is nothing left to happen. If
 * CULPRIT_IDLE_FILE names a file, each frame adds a line to it: "idle" or "busy", how many keys
 * have been handled, and the width and height.
 */
static void report_frame(bool is_idle, size_t keys, Size size)
{
    const char *path = g_getenv("CULPRIT_IDLE_FILE");
    FILE *file = path ? fopen(path, "ae") : NULL;
    if (!file)
        return;
    fprintf(file, "%s %zu %d %d\n", is_idle ? "idle" : "busy", keys, size.width, size.height);
    fclose(file);
}

/* While the link is behind, keys are still handled, and only the latest frame is sent. */
static void take_turn(Workbench *workbench)
{
    int timeout_ms = tick(workbench);
    bool can_draw = takes_output();
    if (can_draw) {
        Size size = frame_draw(workbench);
        report_frame(tasks_are_idle(workbench->ui.tasks) && !workbench->search.left &&
                         timeout_ms != 0,
                     workbench->keys, size);
    }

    /* What is due at once may be waiting for the frame. */
    wait_for_events(workbench, can_draw || timeout_ms ? timeout_ms : TICK_NEVER, !can_draw);
    handle_signals(workbench);
    tasks_collect(workbench->ui.tasks);
    catch_up(workbench);
    handle_keys(workbench);
}

static char *describe_location(App *app)
{
    g_autofree char *name = g_path_get_basename(app_folder(app));
    Repo *repo = app_repo(app, NULL);
    Oid head;
    return repo && repo_resolve(repo, "HEAD", &head, NULL)
               ? g_strdup_printf("%s @ %s", name, oid_short(&head).text)
               : g_steal_pointer(&name);
}

/* Opening the repository and the session takes longer than all that comes before, so they wait. */
static void draw_first_frame(Workbench *workbench, const Request *request)
{
    for (unsigned tab = 0; tab < TAB_COUNT; tab++) {
        Pane *blank = text_pane_new(&workbench->ui, tab_spec(tab)->title, "", true);
        pane_label(&blank->remark, "Opening...");
        workbench_push(workbench, tab, blank);
        if (g_str_equal(tab_spec(tab)->command, request->command->name))
            workbench->tab = tab;
    }
    frame_draw(workbench);
    for (unsigned tab = 0; tab < TAB_COUNT; tab++)
        workbench_pop(workbench, tab);
    workbench->has_drawn = false;
}

static bool open_workbench(Workbench *workbench, const Request *request, GError **error)
{
    UiContext *ui = &workbench->ui;
    Theme theme;
    load_settings(ui, &theme);
    ui->tasks = tasks_new(ui->app, error);
    workbench->screen = ui->tasks ? screen_open(&theme, error) : NULL;
    if (!workbench->screen)
        return false;

    draw_first_frame(workbench, request);
    workbench->location = describe_location(ui->app);
    if (!resume_open(workbench, request, error))
        return false;

    if (!g_str_equal(screen_type(), g_getenv("TERM")))
        ui_message(ui, "This machine does not know TERM=%s, so %s is used.", g_getenv("TERM"),
                   screen_type());
    return true;
}

static bool run(App *app, const Request *request, Charset charset, GError **error)
{
    Workbench workbench = {
        .ui = { .app = app, .command_line = request, .kinds = &pane_kinds, .charset = charset }
    };
    workbench.ui.command_tasks = command_tasks_new();
    workbench_init(&workbench);
    bool ok = open_workbench(&workbench, request, error);
    while (ok && !is_over(&workbench))
        take_turn(&workbench);

    if (ok && workbench.ui.fatal)
        ok = error_pass(error, &workbench.ui.fatal);
    if (ok) {
        prompts_save_note(&workbench);
        resume_save(&workbench);
    }
    signals_release();
    g_clear_pointer(&workbench.ui.command_tasks, command_tasks_free);
    workbench_clear(&workbench);
    g_clear_pointer(&workbench.resumption, resume_free);
    return ok;
}

bool main_loop_can_run(void)
{
    return screen_can_open();
}

bool main_loop_run(App *app, const Request *request, Charset charset, int *ending_signal,
                   GError **error)
{
    bool ok = signals_take(error) && run(app, request, charset, error);
    *ending_signal = signals_ending();
    return ok;
}

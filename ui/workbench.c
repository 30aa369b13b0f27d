/* The workbench's life: opening the panes, the loop that waits for keys and tasks, and leaving. */
#include "ui/workbench.h"

#include "ui/entry.h"
#include "ui/outside.h"
#include "ui/panes/panes.h"
#include "ui/preferences.h"
#include "ui/resume.h"
#include "ui/terminal/idle.h"
#include "ui/terminal/screen_type.h"
#include "ui/terminal/signals.h"

#include <poll.h>
#include <signal.h>
#include <unistd.h>

/* What keys start gets this long to load, so that a quick preview never shows half done. */
#define GRACE_US 40000

/* Keys that never stop coming still get a frame this often. */
#define LONGEST_BURST_US 250000

static bool is_over(const Bench *bench)
{
    return bench->is_done || bench->ui.fatal || signals_ending();
}

static void catch_up(Bench *bench)
{
    if (bench->search.left)
        search_continue(&bench->search, bench_pane(bench));
    bench_settle(bench);
}

static bool is_key_for(const Bench *bench, const Key *key, Action wanted)
{
    Action action;
    return !key->is_pasted && keymap_find(bench->ui.keymap, key->name, &action) && action == wanted;
}

static void press(Bench *bench, const Key *key)
{
    bench->keys++;
    bool is_shut_out = bench->prompt.label || bench->is_too_small;
    if (is_shut_out && !key->is_text && is_key_for(bench, key, ACTION_SUSPEND))
        outside_suspend(bench, true);
    else if (bench->is_too_small) /* no key may mark or move what cannot be seen */
        bench->is_done = is_key_for(bench, key, keymap_exit(bench->ui.keymap));
    else if (key->is_pasted && !bench->prompt.label)
        ui_say(&bench->ui, "Pasted text is taken only at a prompt.");
    else
        bench_press(bench, key);
    catch_up(bench);
}

static const Task *task_in_sight(Bench *bench)
{
    const Pane *working = pane_working(bench_pane(bench));
    return working ? working->task : NULL;
}

/*
 * Collects tasks until the visible panes have none, or until @deadline. The next key ends the wait
 * too, unless the rows that it is meant for are still to come.
 */
static void wait_briefly(Bench *bench, gint64 deadline)
{
    const Keyboard *keyboard = screen_keyboard(bench->screen);
    for (gint64 left; task_in_sight(bench) && (left = deadline - g_get_monotonic_time()) > 0;) {
        bool has_rows = pane_count(bench_pane(bench)) > 0;
        if (has_rows && keyboard_has_key(keyboard))
            return;

        struct pollfd watches[] = {
            { .fd = tasks_descriptor(bench->ui.tasks), .events = POLLIN },
            { .fd = has_rows ? keyboard_descriptor(keyboard) : -1, .events = POLLIN },
        };
        poll(watches, G_N_ELEMENTS(watches), (int)(left / 1000) + 1);
        tasks_collect(bench->ui.tasks);
        bench_settle(bench);
    }
}

/* All the keys that are waiting share one grace and one frame. */
static void handle_keys(Bench *bench)
{
    Keyboard *keyboard = screen_keyboard(bench->screen);
    gint64 start = g_get_monotonic_time();
    const Task *earlier = task_in_sight(bench);
    for (Key key; !is_over(bench) && g_get_monotonic_time() < start + LONGEST_BURST_US &&
                  keyboard_read(keyboard, &key);) {
        press(bench, &key);
        if (!bench->prompt.label &&
            (task_in_sight(bench) != earlier || !pane_count(bench_pane(bench))))
            wait_briefly(bench, start + GRACE_US);
    }
    if (keyboard_is_gone(keyboard))
        raise(SIGHUP);
}

static void handle_signals(Bench *bench)
{
    signals_drain();
    if (signals_caught(SIGINT))
        press(bench, &(Key){ .name = "^C" });
    if (signals_caught(SIGTSTP))
        outside_suspend(bench, false);

    /* After SIGSTOP, the shell has had the terminal without our knowing. */
    if (signals_caught(SIGCONT) && !signals_ending())
        screen_return(bench->screen);
}

static bool takes_output(void)
{
    return poll(&(struct pollfd){ .fd = STDOUT_FILENO, .events = POLLOUT }, 1, 0) != 0;
}

static void wait_for_events(const Bench *bench, int timeout_ms, bool owes_frame)
{
    const Keyboard *keyboard = screen_keyboard(bench->screen);
    struct pollfd watches[] = { { .fd = keyboard_descriptor(keyboard), .events = POLLIN },
                                { .fd = tasks_descriptor(bench->ui.tasks), .events = POLLIN },
                                { .fd = signals_descriptor(), .events = POLLIN },
                                { .fd = STDOUT_FILENO, .events = owes_frame ? POLLOUT : 0 } };
    bool is_due = bench->search.left || keyboard_has_key(keyboard) || is_over(bench);
    poll(watches, G_N_ELEMENTS(watches), is_due ? 0 : timeout_ms);
    if ((watches[0].revents | watches[3].revents) & (POLLHUP | POLLERR | POLLNVAL))
        raise(SIGHUP);
}

/* While the link is behind, keys are still handled, and only the latest frame is sent. */
static void take_turn(Bench *bench)
{
    int timeout_ms = bench_tick(bench);
    bool can_draw = takes_output();
    if (can_draw) {
        Size size = bench_draw(bench);
        idle_report(tasks_are_idle(bench->ui.tasks) && !bench->search.left && timeout_ms != 0,
                    bench->keys, size);
    }

    /* What is due at once may be waiting for the frame. */
    wait_for_events(bench, can_draw || timeout_ms ? timeout_ms : TICK_NEVER, !can_draw);
    handle_signals(bench);
    tasks_collect(bench->ui.tasks);
    catch_up(bench);
    handle_keys(bench);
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
static void draw_first_frame(Bench *bench, const Request *request)
{
    for (unsigned tab = 0; tab < TAB_COUNT; tab++) {
        Pane *blank = text_pane_new(&bench->ui, tab_spec(tab)->title, "", true);
        pane_label(&blank->remark, "Opening...");
        bench_push(bench, tab, blank);
        if (g_str_equal(tab_spec(tab)->command, request->command->name))
            bench->tab = tab;
    }
    bench_draw(bench);
    for (unsigned tab = 0; tab < TAB_COUNT; tab++)
        bench_pop(bench, tab);
    bench->has_drawn = false;
}

static bool open_bench(Bench *bench, const Request *request, GError **error)
{
    UiContext *ui = &bench->ui;
    Theme theme;
    preferences_load(ui, &theme);
    ui->tasks = tasks_new(ui->app, error);
    bench->screen = ui->tasks ? screen_open(&theme, error) : NULL;
    if (!bench->screen)
        return false;

    bench->location = g_strdup("");
    draw_first_frame(bench, request);
    g_free(bench->location);
    bench->location = describe_location(ui->app);
    if (!resume_open(bench, request, error))
        return false;

    if (!g_str_equal(screen_type(bench->screen), g_getenv("TERM")))
        ui_say(ui, "This machine does not know TERM=%s, so %s is used.", g_getenv("TERM"),
               screen_type(bench->screen));
    return true;
}

static bool run(App *app, const Request *request, Charset charset, GError **error)
{
    g_auto(Bench) bench = { .ui = { .app = app, .command_line = request, .charset = charset } };
    bench_init(&bench);
    bool ok = open_bench(&bench, request, error);
    while (ok && !is_over(&bench))
        take_turn(&bench);

    if (ok && bench.ui.fatal)
        ok = error_pass(error, &bench.ui.fatal);
    if (ok) {
        entry_rescue(&bench);
        resume_save(&bench);
    }
    signals_release();
    return ok;
}

bool workbench_can_open(void)
{
    g_autoptr(Keyboard) keyboard = keyboard_open(NULL);
    return keyboard && screen_type_is_fit();
}

bool workbench_run(App *app, const Request *request, Charset charset, int *ending_signal,
                   GError **error)
{
    bool ok = signals_take(error) && run(app, request, charset, error);
    *ending_signal = signals_ending();
    return ok;
}

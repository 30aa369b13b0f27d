/* The workbench's life: opening the panes, the loop that waits for keys and tasks, and leaving. */
#include "ui/workbench.h"

#include "ui/bench.h"
#include "ui/idle.h"
#include "ui/preferences.h"
#include "ui/resume.h"

#include <poll.h>
#include <signal.h>

/* After a key, a preview gets this long to load, so that a quick one never shows half done. */
#define GRACE_US 40000

/* Signals are blocked except within ppoll(), so these change only while the loop waits. */
static volatile sig_atomic_t caught_ending, caught_interrupt;

static void on_signal(int number)
{
    if (number == SIGINT)
        caught_interrupt = true;
    else
        caught_ending = number;
}

/* Threads started from now on inherit the blocked signals. @usual is the mask to wait with. */
static void take_signals(sigset_t *usual)
{
    static const int ours[] = { SIGINT, SIGTERM, SIGHUP, SIGQUIT };
    struct sigaction action = { .sa_handler = on_signal };
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGWINCH);
    sigaddset(&blocked, SIGTSTP);
    for (size_t i = 0; i < G_N_ELEMENTS(ours); i++) {
        sigaddset(&blocked, ours[i]);
        sigaction(ours[i], &action, NULL);
    }
    pthread_sigmask(SIG_BLOCK, &blocked, usual);
}

static void press(Bench *bench, const Key *key)
{
    bench->keys++;
    bench_press(bench, key);
    if (bench->search.left)
        search_continue(&bench->search, bench_pane(bench));
    bench_settle(bench);
}

/* Collects tasks until the visible panes have none, or the grace is over. */
static void wait_briefly(Bench *bench)
{
    gint64 deadline = g_get_monotonic_time() + GRACE_US;
    struct pollfd watch = { .fd = tasks_descriptor(bench->desk.tasks), .events = POLLIN };
    for (gint64 left = GRACE_US; left > 0 && pane_working(bench_pane(bench));
         left = deadline - g_get_monotonic_time()) {
        poll(&watch, 1, (int)(left / 1000) + 1);
        tasks_collect(bench->desk.tasks);
        bench_settle(bench);
    }
}

static void wait_for_events(Bench *bench, int timeout_ms, const sigset_t *usual)
{
    struct pollfd watches[] = { { .fd = screen_keyboard(bench->screen), .events = POLLIN },
                                { .fd = tasks_descriptor(bench->desk.tasks), .events = POLLIN } };
    struct timespec timeout = { timeout_ms / 1000, timeout_ms % 1000 * 1000000L };
    ppoll(watches, G_N_ELEMENTS(watches), timeout_ms == TICK_NEVER ? NULL : &timeout, usual);
    if (watches[0].revents & (POLLHUP | POLLERR | POLLNVAL))
        caught_ending = SIGHUP;
}

static void handle_events(Bench *bench)
{
    tasks_collect(bench->desk.tasks);
    bench_settle(bench);
    if (bench->search.left) {
        search_continue(&bench->search, bench_pane(bench));
        bench_settle(bench);
    }

    if (caught_interrupt)
        press(bench, &(Key){ .name = "^C" });
    caught_interrupt = false;
    for (Key key; !bench->is_done && screen_read_key(bench->screen, &key);) {
        press(bench, &key);
        if (!bench->prompt.label)
            wait_briefly(bench);
    }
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

static bool run(App *app, const Request *request, Charset charset, const sigset_t *usual,
                GError **error)
{
    g_auto(Bench) bench = { .desk = { .app = app, .command_line = request, .charset = charset } };
    bench_init(&bench);

    Theme theme;
    preferences_load(&bench.desk, &theme);
    bench.location = describe_location(app);
    bench.desk.tasks = tasks_new(app, error);
    if (!bench.desk.tasks || !resume_open(&bench, request, error))
        return false;
    bench.screen = screen_open(&theme, error);
    if (!bench.screen)
        return false;

    while (!bench.is_done && !caught_ending && !bench.desk.fatal) {
        int timeout_ms = bench_tick(&bench);
        Size size = bench_draw(&bench);
        idle_report(tasks_are_idle(bench.desk.tasks) && !bench.search.left && timeout_ms != 0,
                    bench.keys, size);
        wait_for_events(&bench, bench.search.left ? 0 : timeout_ms, usual);
        handle_events(&bench);
    }
    if (bench.desk.fatal)
        return error_pass(error, &bench.desk.fatal);
    resume_save(&bench);
    return true;
}

bool workbench_can_open(void)
{
    return screen_has_keyboard();
}

bool workbench_run(App *app, const Request *request, Charset charset, int *ending_signal,
                   GError **error)
{
    sigset_t usual;
    take_signals(&usual);
    bool ok = run(app, request, charset, &usual, error);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    *ending_signal = caught_ending;
    return ok;
}

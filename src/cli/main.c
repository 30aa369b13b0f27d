#include "app/parse.h"
#include "base/job_watch.h"
#include "base/temp_folder.h"
#include "cli/console.h"
#include "cli/help.h"
#include "git/repo.h"
#include "record/launch.h"
#include "report/format.h"
#include "ui/main_loop.h"

#include <malloc.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define HEAP_STEP_BYTES (4 << 20)
#define OPEN_FILES 16384

enum {
    EXIT_DONE,
    EXIT_FAILED,
    EXIT_USAGE,
    EXIT_SIGNALLED = 128
};

/* The signal that ended the work, and the job that it is to stop. */
static volatile sig_atomic_t stop_signal;
static Job *_Atomic running_job;

static void on_stop_signal(int number)
{
    Job *job = running_job;
    stop_signal = number;
    if (job)
        job_cancel(job); /* NOLINT(bugprone-signal-handler): it only stores an atomic flag */
}

/* A second signal ends the process at once, in case the work is slow to notice the first. */
static void catch_stop_signals(void)
{
    static const int numbers[] = { SIGINT, SIGTERM, SIGHUP };
    struct sigaction action = { .sa_handler = on_stop_signal, .sa_flags = (int)SA_RESETHAND };
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction inherited;
        if (sigaction(numbers[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaction(numbers[i], &action, NULL);
    }
}

static bool run_on_console(App *app, const Request *request, Answer *answer, GError **error)
{
    bool is_quiet = request_has(request, OPTION_QUIET), is_progress_shown = false;
    bool shows_progress = !is_quiet && console_is_terminal(STDERR_FILENO);
    g_autoptr(Job) job = job_new(shows_progress ? console_show_progress : NULL, &is_progress_shown);
    if (!is_quiet)
        job_listen(job, console_show_news);

    running_job = job;
    catch_stop_signals();
    bool ok = command_fill(app, request, answer, job, error);
    running_job = NULL;
    console_clear_progress(&is_progress_shown);

    g_autoptr(GPtrArray) notices = job_take_notices(job);
    for (unsigned i = 0; ok && !is_quiet && i < notices->len; i++)
        console_complain(notices->pdata[i]);
    return ok;
}

static bool show_answer(const Request *request, const Answer *answer, GError **error)
{
    const Format *format = format_find(request_text(request, OPTION_FORMAT));
    g_autoptr(GString) text =
        format_answer(format, answer->json, answer->describe, console_charset());
    if (request->command->face == FACE_WRAPPER && !request_has(request, OPTION_FORMAT)) {
        if (!request_has(request, OPTION_QUIET))
            console_print_aside(text);
    } else if (!console_print(text, error)) {
        return false;
    }
    return !answer->failure || error_set(error, ERROR_FAILED, "%s", answer->failure);
}

static bool print_answer(App *app, const Request *request, int *status, GError **error)
{
    g_autoptr(Answer) answer = g_new0(Answer, 1);
    bool ok = run_on_console(app, request, answer, error);
    *status = answer->status;
    return ok && show_answer(request, answer, error);
}

static bool open_workbench(App *app, const Request *request, GError **error)
{
    if (request->command->face == FACE_WORKBENCH) {
        g_autoptr(Answer) answer = g_new0(Answer, 1);
        if (!run_on_console(app, request, answer, error))
            return false;
    }

    int ending_signal = 0;
    bool ok = main_loop_run(app, request, console_charset(), &ending_signal, error);
    stop_signal = ending_signal;
    return ok;
}

/* What passed, was stopped or is not kept has nothing to explore, and is printed. */
static bool prove_and_open(App *app, const Request *request, int *status, GError **error)
{
    g_autoptr(Answer) answer = g_new0(Answer, 1);
    bool ok = run_on_console(app, request, answer, error);
    *status = answer->status;
    if (!ok || stop_signal || !answer->run->id || answer->run->outcome != RUN_RED)
        return ok && show_answer(request, answer, error);

    g_autoptr(Request) reopen = request_new(request->command);
    g_autofree char *run = g_strdup_printf("%" G_GINT64_FORMAT, answer->run->id);
    request_set(reopen, OPTION_RUN, run);
    for (Option option = OPTION_DIRECTORY; option <= OPTION_SESSION; option++)
        if (request_has(request, option))
            request_set(reopen, option, request_text(request, option));
    return open_workbench(app, reopen, error);
}

/*
 * "make | culprit log" means the pipe, and not the session's last log. But a script's standard
 * input may be a pipe that nobody writes to, so in print the pipe must show some data.
 */
static void take_implied_pipe(Request *request, bool prints)
{
    bool reads_text = command_takes(request->command, OPTION_PASSED) ||
                      command_takes(request->command, OPTION_QUERY);
    if (reads_text && !request->operands->len && !request_has(request, OPTION_QUERY) &&
        !request_has(request, OPTION_RUN) && console_is_piped(prints))
        request_add_operand(request, "-");
}

/* Each log of a folder or an archive stays open. */
static void allow_more_files(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0 && files.rlim_cur < OPEN_FILES) {
        files.rlim_cur = MIN(files.rlim_max, OPEN_FILES);
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

static bool run(char **argv, int *status, GError **error)
{
    g_autoptr(Request) request = parse_arguments(argv, error);
    if (!request)
        return false;
    if (request_has(request, OPTION_HELP) || request_has(request, OPTION_VERSION)) {
        g_autoptr(GString) text = request_has(request, OPTION_HELP)
                                      ? help_text(request->command)
                                      : g_string_new(PACKAGE_STRING "\n");
        return console_print(text, error);
    }

    g_autoptr(App) app = app_new(request, error);
    if (!app)
        return false;

    temp_folder_sweep(NULL);
    bool is_wrapper = request->command->face == FACE_WRAPPER;
    if (!is_wrapper && request->command->face != FACE_PROOF)
        allow_more_files();

    bool prints = is_wrapper || request->command->face == FACE_PRINT ||
                  request_has(request, OPTION_FORMAT) || !console_is_terminal(STDOUT_FILENO) ||
                  !main_loop_can_run();
    take_implied_pipe(request, prints);
    if (!prints && request->command->face == FACE_PROOF)
        return prove_and_open(app, request, status, error);
    return prints ? print_answer(app, request, status, error) : open_workbench(app, request, error);
}

static void on_failed_write(int number G_GNUC_UNUSED)
{
}

/*
 * A write to a broken pipe, or past the limit on a file's size, is to fail like any other. It takes
 * a handler, since a command that we start would inherit SIG_IGN.
 */
static void survive_failed_writes(void)
{
    static const int numbers[] = { SIGPIPE, SIGXFSZ };
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        if (signal(numbers[i], on_failed_write) == SIG_IGN)
            signal(numbers[i], SIG_IGN);
}

/* Whoever waits for us is to see what they would have seen of the user's command. */
static int end_like(int status)
{
    if (WIFSIGNALED(status)) {
        prctl(PR_SET_DUMPABLE, 0);
        signal(WTERMSIG(status), SIG_DFL);
        raise(WTERMSIG(status));
    }
    return launch_exit_code(status);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    console_hold_closed_streams();
    console_take_locale();
    survive_failed_writes();
    repo_use_environment(g_get_environ());

#ifdef __GLIBC__
    /* Tracing frees and allocates whole files at a great rate, which the defaults make slow. */
    mallopt(M_MXFAST, 0);
    mallopt(M_TOP_PAD, HEAP_STEP_BYTES);
    mallopt(M_MMAP_THRESHOLD, HEAP_STEP_BYTES);
#endif

    g_autoptr(GError) error = NULL;
    int status = 0;
    bool ok = run(argv, &status, &error);
    if (!ok)
        console_complain(stop_signal ? "interrupted" : error->message);

    if (status)
        return end_like(status);
    if (stop_signal)
        return EXIT_SIGNALLED + stop_signal;
    if (ok)
        return EXIT_DONE;
    return error_is(error, ERROR_USAGE) ? EXIT_USAGE : EXIT_FAILED;
}

#include "record/launch.h"

#include "base/text.h"
#include "record/relay.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#define TICK_MS 100
#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127
#define EXIT_SIGNALLED 128

static const int passed_signals[] = {
    SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGWINCH
};

/* The signals that we take in the command's stead, and what to restore for it and afterwards. */
typedef struct {
    int fd;
    sigset_t mask;
    struct sigaction on_child;
} Signals;

static void signals_take(Signals *signals, bool passes_on)
{
    sigset_t taken;
    sigemptyset(&taken);
    for (size_t i = 0; passes_on && i < G_N_ELEMENTS(passed_signals); i++)
        sigaddset(&taken, passed_signals[i]);
    pthread_sigmask(SIG_BLOCK, &taken, &signals->mask);
    signals->fd = signalfd(-1, &taken, SFD_CLOEXEC | SFD_NONBLOCK);
    sigaction(SIGCHLD, &(struct sigaction){ .sa_handler = SIG_DFL }, &signals->on_child);
}

static void signals_restore(Signals *signals)
{
    close(signals->fd);
    sigaction(SIGCHLD, &signals->on_child, NULL);
    pthread_sigmask(SIG_SETMASK, &signals->mask, NULL);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Signals, signals_restore)

/* One that is ignored, as under nohup, stops nothing. */
static bool asks_to_stop(int number)
{
    struct sigaction action;
    return (number == SIGINT || number == SIGQUIT || number == SIGTERM || number == SIGHUP) &&
           sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_IGN;
}

/*
 * The terminal sends its keys' signals to the command as well as to us. A hang-up goes to the
 * leader of the session alone, which may be us. Returns whether a signal asked to stop.
 */
static bool signals_pass_on(const Signals *signals, const Relay *relay, pid_t pid)
{
    bool is_stopped = false;
    for (struct signalfd_siginfo got; read(signals->fd, &got, sizeof got) == sizeof got;) {
        if (got.ssi_signo == SIGWINCH)
            relay_resize(relay);
        bool is_own =
            got.ssi_code != SI_KERNEL || got.ssi_signo == SIGHUP || got.ssi_signo == SIGWINCH;
        if (pid && is_own)
            kill(pid, (int)got.ssi_signo);
        is_stopped |= asks_to_stop((int)got.ssi_signo);
    }
    return is_stopped;
}

static _Noreturn void become_command(const Launch *launch, const Relay *relay, Signals *signals,
                                     const Escort *escort, int report)
{
    escort_await(escort);
    relay_enter(relay);
    if (launch->mode == LAUNCH_SILENT) {
        setsid();
        dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    }
    signals_restore(signals);

    const Workspace *workspace = launch->workspace;
    const char *folder = !launch->folder && workspace ? workspace->folder : launch->folder;
    if ((!workspace || workspace_enter(workspace)) && (!folder || chdir(folder) == 0)) {
        /* So that the program is looked for in the command's PATH, and not in ours. */
        environ = (char **)launch->environment;
        execvp(launch->words[0], launch->words);
    }

    int cause = errno;
    _exit(write(report, &cause, sizeof cause) > 0 && cause == ENOENT ? EXIT_NOT_FOUND
                                                                     : EXIT_CANNOT_RUN);
}

/* The words go to no shell, so what only a shell understands reads as a missing program. */
static bool refuse_program(const char *program, int cause, GError **error)
{
    if (cause == ENOENT && strpbrk(program, " \t\n;&|<>()$`")) {
        g_autofree char *line = text_shell_word(program);
        return error_set(error, ERROR_NOT_FOUND,
                         "cannot run %s: %s; a shell command line needs a shell: sh -c %s", program,
                         g_strerror(cause), line);
    }
    if (cause == ENOENT && strchr(program, '='))
        return error_set(error, ERROR_NOT_FOUND,
                         "cannot run %s: %s; to set a variable, put env before it", program,
                         g_strerror(cause));
    errno = cause;
    return error_from_errno(error, "cannot run %s", program);
}

static bool start(const Launch *launch, Relay *relay, Signals *signals, Escort *escort,
                  Ending *ending, Job *job, GError **error)
{
    int report[2], cause = 0;
    if (pipe2(report, O_CLOEXEC) != 0)
        return error_from_errno(error, "cannot make a pipe");

    pid_t pid = fork();
    if (pid == 0)
        become_command(launch, relay, signals, escort, report[1]);
    cause = pid < 0 ? errno : 0;
    close(report[1]);
    relay_hand_over(relay);
    if (pid > 0)
        escort_begin(escort, pid, job);
    while (read(report[0], &cause, sizeof cause) < 0 && errno == EINTR)
        continue;
    close(report[0]);

    if (!cause) {
        ending->pid = pid;
        return true;
    }
    ending->status = W_EXITCODE(EXIT_CANNOT_RUN, 0);
    if (pid > 0)
        waitpid(pid, &ending->status, 0);
    return refuse_program(launch->words[0], cause, error);
}

static void attend(const Launch *launch, Relay *relay, const Signals *signals, Ending *ending,
                   Job *job)
{
    /* An old kernel has no such descriptor, and the end is then noticed at the next tick. */
    int ended = (int)syscall(SYS_pidfd_open, ending->pid, 0);
    for (int64_t due = 0; waitpid(ending->pid, &ending->status, WNOHANG) == 0;) {
        struct pollfd watched[] = {
            { ended, POLLIN, 0 },
            { signals->fd, POLLIN, 0 },
            { relay->channels[0].from, POLLIN, 0 },
            { relay->channels[1].from, POLLIN, 0 },
        };
        poll(watched, G_N_ELEMENTS(watched), TICK_MS);
        ending->is_interrupted |= signals_pass_on(signals, relay, ending->pid);
        relay_pump(relay);

        if (launch->mode == LAUNCH_SILENT && job_is_cancelled(job))
            kill(-ending->pid, SIGKILL);
        if (launch->tick && g_get_monotonic_time() >= due) {
            launch->tick(launch->data);
            due = g_get_monotonic_time() + TICK_MS * G_TIME_SPAN_MILLISECOND;
        }
    }
    if (ended >= 0)
        close(ended);

    ending->is_interrupted |= relay->has_lost_reader && ending->status;
    relay_drain(relay);
    ending->is_interrupted |= signals_pass_on(signals, relay, 0);
    ending->is_interrupted |= WIFSIGNALED(ending->status) && WTERMSIG(ending->status) == SIGINT;
}

bool launch_run(const Launch *launch, Input *log, Ending *ending, Job *job, GError **error)
{
    int errors = launch->mode == LAUNCH_SILENT ? -1 : STDERR_FILENO;
    g_auto(Relay) relay = { 0 };
    if (!job_check(job, error) ||
        !relay_open(&relay, launch->mode == LAUNCH_IN_PLACE ? STDOUT_FILENO : errors, errors, log,
                    error))
        return false;

    g_auto(Signals) signals;
    signals_take(&signals, launch->mode != LAUNCH_SILENT);
    if (launch->workspace && !workspace_begin_command(launch->workspace, error))
        return false;
    Escort escort = escort_new(launch->tracing);
    bool has_started = start(launch, &relay, &signals, &escort, ending, job, error);
    if (has_started)
        attend(launch, &relay, &signals, ending, job);
    escort_end(&escort, job);
    if (has_started && launch->workspace && launch->mode == LAUNCH_SILENT)
        kill(-ending->pid, SIGKILL);
    if (launch->workspace)
        workspace_end_command(launch->workspace, job);
    else if (has_started)
        relay_bequeath(&relay);
    if (!has_started)
        return false;

    ending->output_errno = relay.output_errno;
    if (relay.loss)
        job_notice(job, "the end of the log is missing: %s", relay.loss->message);
    return job_check(job, error);
}

int launch_exit_code(int status)
{
    return WIFSIGNALED(status) ? EXIT_SIGNALLED + WTERMSIG(status) : WEXITSTATUS(status);
}

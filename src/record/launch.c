#include "record/launch.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <termios.h>
#include <unistd.h>

/*
 * Carries a command's output to where it would have gone, and into a log.
 *
 * A command whose output is a terminal is given one, so that it keeps its colours and its line
 * buffering. Output and errors that go to one place share a channel, so that their order holds.
 */

#define RELAY_CHANNELS 2

typedef struct {
    int from; /* we read this, or it is -1 */
    int into; /* the command writes this */
    int to;   /* and we pass it on to this; -1 for nowhere */
} Channel;

typedef struct {
    Channel channels[RELAY_CHANNELS];
    size_t count;
    Input *log;   /* lent */
    GError *loss; /* set once the log could take no more */
    int output_errno;
} Relay;

#define BLOCK_BYTES 65536

static void close_end(int *fd)
{
    if (*fd >= 0)
        close(*fd);
    *fd = -1;
}

/* The real terminal turns line feeds into what it needs, so this one must not. */
static bool open_terminal(Channel *channel)
{
    struct termios modes;
    char name[64];
    if (tcgetattr(channel->to, &modes) != 0)
        return false;

    channel->from = posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (channel->from >= 0 && unlockpt(channel->from) == 0 &&
        ptsname_r(channel->from, name, sizeof name) == 0)
        channel->into = open(name, O_RDWR | O_NOCTTY | O_CLOEXEC);
    if (channel->into < 0) {
        close_end(&channel->from);
        return false;
    }
    modes.c_oflag &= ~(tcflag_t)OPOST;
    tcsetattr(channel->into, TCSANOW, &modes);
    return true;
}

static bool open_channel(Channel *channel, GError **error)
{
    int ends[2];
    if (!open_terminal(channel)) {
        if (pipe2(ends, O_CLOEXEC) != 0)
            return error_from_errno(error, "cannot make a pipe");
        *channel = (Channel){ ends[0], ends[1], channel->to };
    }
    fcntl(channel->from, F_SETFL, O_NONBLOCK);
    return true;
}

static bool is_same_place(int left, int right)
{
    struct stat a, b;
    return left == right || (fstat(left, &a) == 0 && fstat(right, &b) == 0 &&
                             a.st_dev == b.st_dev && a.st_ino == b.st_ino);
}

/* Gives the command's terminal the size of ours. */
static void relay_resize(const Relay *relay)
{
    struct winsize size;
    for (size_t i = 0; i < relay->count; i++)
        if (ioctl(relay->channels[i].to, TIOCGWINSZ, &size) == 0)
            ioctl(relay->channels[i].from, TIOCSWINSZ, &size);
}

/* In the parent, lets go of the ends that the command writes. */
static void relay_hand_over(Relay *relay)
{
    for (size_t i = 0; i < relay->count; i++)
        close_end(&relay->channels[i].into);
}

/* For a command whose output and errors belong in the descriptors @output and @errors, or -1. */
static bool relay_open(Relay *relay, int output, int errors, Input *log, GError **error)
{
    *relay = (Relay){ { { -1, -1, output }, { -1, -1, errors } },
                      is_same_place(output, errors) ? 1 : 2,
                      log };
    for (size_t i = 0; i < relay->count; i++)
        if (!open_channel(&relay->channels[i], error))
            return false;
    relay_resize(relay);
    return true;
}

static void relay_close(Relay *relay)
{
    relay_hand_over(relay);
    for (size_t i = 0; i < relay->count; i++)
        close_end(&relay->channels[i].from);
    g_clear_error(&relay->loss);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Relay, relay_close)

/* In the child, makes the channels its output and errors. */
static void relay_enter(const Relay *relay)
{
    dup2(relay->channels[0].into, STDOUT_FILENO);
    dup2(relay->channels[relay->count - 1].into, STDERR_FILENO);
}

static bool write_all(int fd, Slice bytes)
{
    while (bytes.len) {
        ssize_t written = write(fd, bytes.data, bytes.len);
        if (written < 0 && errno == EAGAIN)
            poll(&(struct pollfd){ fd, POLLOUT, 0 }, 1, -1);
        else if (written < 0 && errno != EINTR)
            return false;
        bytes = slice_skip(bytes, (size_t)MAX(written, 0));
    }
    return true;
}

static size_t pump(Relay *relay, Channel *channel)
{
    char block[BLOCK_BYTES];
    ssize_t got = read(channel->from, block, sizeof block);
    if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR))
        close_end(&channel->from);
    if (got <= 0)
        return 0;

    Slice bytes = { block, (size_t)got };
    if (!relay->loss)
        input_append(relay->log, bytes, &relay->loss);

    if (channel->to < 0 || write_all(channel->to, bytes))
        return bytes.len;

    /* When our reader has gone, the command's has: it gets the SIGPIPE that it would have got. */
    if (errno == EPIPE)
        close_end(&channel->from);
    else
        relay->output_errno = errno;
    return bytes.len;
}

/* Passes on some of what is waiting, and tells how many bytes that was. */
static size_t relay_pump(Relay *relay)
{
    size_t moved = 0;
    for (size_t i = 0; i < relay->count; i++)
        moved += relay->channels[i].from >= 0 ? pump(relay, &relay->channels[i]) : 0;
    return moved;
}

/* Running the command. */

#define TICK_MS 100
#define EXIT_CANNOT_RUN 126
#define EXIT_NOT_FOUND 127
#define EXIT_SIGNALLED 128

/* More than pipes hold: past it, what arrives is from a process that the command left behind. */
#define MOST_LAST_BYTES ((size_t)4 << 20)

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
                                     int report)
{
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

static bool start(const Launch *launch, Relay *relay, Signals *signals, Ending *ending,
                  GError **error)
{
    int report[2], cause = 0;
    if (pipe2(report, O_CLOEXEC) != 0)
        return error_from_errno(error, "cannot make a pipe");

    pid_t pid = fork();
    if (pid == 0)
        become_command(launch, relay, signals, report[1]);
    cause = pid < 0 ? errno : 0;
    close(report[1]);
    relay_hand_over(relay);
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
    errno = cause;
    return error_from_errno(error, "cannot run %s", launch->words[0]);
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

    for (size_t moved = 1, total = 0; moved && total < MOST_LAST_BYTES; total += moved)
        moved = relay_pump(relay);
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
    bool has_started = start(launch, &relay, &signals, ending, error);
    if (has_started)
        attend(launch, &relay, &signals, ending, job);
    if (has_started && launch->workspace && launch->mode == LAUNCH_SILENT)
        kill(-ending->pid, SIGKILL);
    if (launch->workspace)
        workspace_end_command(launch->workspace, job);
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

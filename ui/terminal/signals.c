#include "ui/terminal/signals.h"

#include "ui/terminal/screen.h"

#include <errno.h>
#include <signal.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

#define EXIT_SIGNALLED 128

/* How long an ending may take: before the terminal is given up, after that, and once all is saved.
 */
#define TERMINAL_SECONDS 2
#define SAVING_SECONDS 10
#define TASK_SECONDS 1

static volatile sig_atomic_t wake, ending, is_last_chance, is_released, caught[NSIG];

static void on_signal(int number)
{
    int cause = errno;
    caught[number] = true;
    eventfd_write(wake, 1);
    errno = cause;
}

static void on_ending(int number)
{
    if (!ending) {
        ending = number;
        alarm(is_released ? TASK_SECONDS : TERMINAL_SECONDS);
    }
    on_signal(number);
}

static void on_overdue(int number G_GNUC_UNUSED)
{
    if (!ending)
        return;

    int cause = errno;
    screen_abandon();
    if (is_released || is_last_chance)
        _exit(EXIT_SIGNALLED + ending);
    is_last_chance = true;
    alarm(SAVING_SECONDS);
    errno = cause;
}

static void handle(int number, void (*handler)(int))
{
    sigaction(number, &(struct sigaction){ .sa_handler = handler, .sa_flags = SA_RESTART }, NULL);
}

bool signals_take(GError **error)
{
    static const struct {
        int number;
        void (*handler)(int);
    } ours[] = {
        { SIGHUP, on_ending },  { SIGTERM, on_ending },  { SIGQUIT, on_ending },
        { SIGINT, on_signal },  { SIGTSTP, on_signal },  { SIGCONT, on_signal },
        { SIGCHLD, on_signal }, { SIGWINCH, on_signal }, { SIGALRM, on_overdue },
    };

    wake = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (wake < 0)
        return error_from_errno(error, "cannot wait for signals");

    for (size_t i = 0; i < G_N_ELEMENTS(ours); i++)
        handle(ours[i].number, ours[i].handler);
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    return true;
}

int signals_descriptor(void)
{
    return wake;
}

void signals_drain(void)
{
    eventfd_t count;
    eventfd_read(wake, &count);
}

int signals_ending(void)
{
    return ending;
}

bool signals_caught(int number)
{
    if (!caught[number])
        return false;
    caught[number] = false;
    return true;
}

bool signals_suspend(bool is_whole_job)
{
    /* SIGCONT may reach another thread later, so a stop is told by this one having slept. */
    struct rusage before, after;
    getrusage(RUSAGE_THREAD, &before);
    handle(SIGTSTP, SIG_DFL);
    kill(is_whole_job ? 0 : getpid(), SIGTSTP);
    getrusage(RUSAGE_THREAD, &after);
    handle(SIGTSTP, on_signal);
    caught[SIGCONT] = false;
    return after.ru_nvcsw > before.ru_nvcsw;
}

void signals_release(void)
{
    is_released = true;
    handle(SIGINT, on_ending);
    handle(SIGTSTP, SIG_DFL);
    if (ending)
        alarm(TASK_SECONDS);
}

/*
 * culprit starts this beside the command, which waits at a gate: our standard input. It sends a
 * byte when it may be traced, and goes on when we close the gate, whether we could trace it or not.
 */
#include "tracer/follow.h"
#include "tracer/hooks.h"
#include "tracer/journal_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#define TICK_MICROSECONDS 20000

static volatile sig_atomic_t is_over;

static void on_signal(int number)
{
    if (number != SIGALRM)
        is_over = true;
}

/* Each of these ends a wait. To die of one would leave breakpoints behind. */
static void take_signals(void)
{
    static const int taken[] = { SIGALRM, SIGTERM, SIGINT, SIGHUP, SIGQUIT };
    for (size_t i = 0; i < G_N_ELEMENTS(taken); i++)
        sigaction(taken[i], &(struct sigaction){ .sa_handler = on_signal }, NULL);
    sigaction(SIGXFSZ, &(struct sigaction){ .sa_handler = SIG_IGN }, NULL);
    sigaction(SIGPIPE, &(struct sigaction){ .sa_handler = SIG_IGN }, NULL);

    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
}

static void start_ticks(void)
{
    struct timeval tick = { .tv_usec = TICK_MICROSECONDS };
    setitimer(ITIMER_REAL, &(struct itimerval){ tick, tick }, NULL);
}

/* One is open for each process that has a trap. */
static void allow_many_files(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){ limit.rlim_max, limit.rlim_max });
}

static void trace(Tracer *tracer, pid_t pid)
{
    char ready;
    if (read(STDIN_FILENO, &ready, sizeof ready) != sizeof ready)
        return;
    if (!follow_begin(tracer, pid)) {
        journal_write(tracer, EVENT_GAP, 0, GAP_DENIED, g_strerror(errno));
        return;
    }
    dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
    start_ticks();
    follow_run(tracer, pid, &is_over);
}

int main(int argc, char **argv)
{
    Tracer tracer = { 0 };
    g_autofree char *journal = NULL;
    int pid = 0;
    const GOptionEntry entries[] = {
        { "pid", 0, 0, G_OPTION_ARG_INT, &pid },
        { "root", 0, 0, G_OPTION_ARG_FILENAME, &tracer.root },
        { "journal", 0, 0, G_OPTION_ARG_FILENAME, &journal },
        { "crashes", 0, 0, G_OPTION_ARG_FILENAME, &tracer.crashes },
        { "probes", 0, 0, G_OPTION_ARG_FILENAME, &tracer.probes },
        { "case", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &tracer.cases },
        { "timeout", 0, 0, G_OPTION_ARG_INT, &tracer.timeout },
        { 0 },
    };
    g_autoptr(GOptionContext) options = g_option_context_new(NULL);
    g_option_context_add_main_entries(options, entries, NULL);
    if (!g_option_context_parse(options, &argc, &argv, NULL) || !pid || !tracer.root) {
        fputs("This program is started by culprit run.\n", stderr);
        return EXIT_FAILURE;
    }

    take_signals();
    allow_many_files();
    tracer.journal = journal ? fopen(journal, "ae") : NULL;
    g_autofree char *folder = journal ? g_path_get_dirname(journal) : NULL;
    tracer.heartbeat = folder ? g_build_filename(folder, HEARTBEAT_NAME, NULL) : NULL;
    tracer.binaries = binaries_new(&tracer, hooks_prepare);
    tracer.threads = g_hash_table_new(NULL, NULL);
    trace(&tracer, pid);

    bool is_whole =
        !journal || (tracer.journal && !ferror(tracer.journal) && !fclose(tracer.journal));
    g_hash_table_unref(tracer.threads);
    binaries_free(tracer.binaries);
    g_free(tracer.root);
    g_free(tracer.heartbeat);
    g_free(tracer.crashes);
    g_free(tracer.probes);
    g_strfreev(tracer.cases);
    return is_whole ? EXIT_SUCCESS : EXIT_FAILURE;
}

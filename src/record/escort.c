#include "record/escort.h"

#include <errno.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define TRACER_NAME "culprit-tracer"

bool escort_is_installed(const char *probes)
{
    g_autofree char *path = g_build_filename(probes, TRACER_NAME, NULL);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

Escort escort_new(const Tracing *tracing)
{
    int ends[2];
    if (!tracing || !escort_is_installed(tracing->probes) ||
        socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return (Escort){ NULL, -1, -1 };
    return (Escort){ tracing, ends[0], ends[1] };
}

void escort_await(const Escort *escort)
{
    if (!escort->tracing)
        return;
    close(escort->tracer_end);

    /* Yama lets only an ancestor trace, unless one is named; that one's children may too. */
    prctl(PR_SET_PTRACER, getppid());
    char ready = 0;
    send(escort->command_end, &ready, sizeof ready, MSG_NOSIGNAL);
    while (read(escort->command_end, &ready, sizeof ready) < 0 && errno == EINTR)
        continue;
}

static void add_option(GStrvBuilder *words, const char *name, const char *value)
{
    if (value)
        g_strv_builder_add_many(words, name, value, NULL);
}

static GStrv words_for(const Tracing *tracing, pid_t command)
{
    g_autofree char *program = g_build_filename(tracing->probes, TRACER_NAME, NULL);
    g_autofree char *pid = g_strdup_printf("%d", command);
    g_autofree char *timeout = g_strdup_printf("%u", tracing->timeout);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, program);
    add_option(words, "--pid", pid);
    add_option(words, "--root", tracing->root);
    add_option(words, "--journal", tracing->journal);
    add_option(words, "--crashes", tracing->crashes);
    add_option(words, "--probes", tracing->lent);
    add_option(words, "--timeout", timeout);
    for (char *const *pattern = tracing->cases; pattern && *pattern; pattern++)
        add_option(words, "--case", *pattern);
    return g_strv_builder_end(words);
}

/* What stops or kills the terminal's job must not reach it, or its breakpoints would stay. */
static void leave_session(void *data G_GNUC_UNUSED)
{
    setsid();
}

static void close_gate(Escort *escort)
{
    if (escort->tracer_end < 0)
        return;
    close(escort->command_end);
    close(escort->tracer_end);
    escort->command_end = escort->tracer_end = -1;
}

void escort_begin(Escort *escort, pid_t command, Job *job)
{
    if (!escort->tracing)
        return;
    g_auto(GStrv) words = words_for(escort->tracing, command);
    g_autoptr(GError) cause = NULL;
    if (!g_spawn_async_with_fds(
            NULL, words, NULL, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDOUT_TO_DEV_NULL,
            leave_session, NULL, &escort->tracer, escort->tracer_end, -1, -1, &cause))
        job_notice(job, "the command is not traced: %s", cause->message);
    close_gate(escort);
}

void escort_end(Escort *escort, Job *job)
{
    close_gate(escort);
    if (!escort->tracer)
        return;

    /* It ends by itself with the command, unless it has had to leave that early. */
    kill(escort->tracer, SIGTERM);
    int status = 0;
    while (waitpid(escort->tracer, &status, 0) < 0 && errno == EINTR)
        continue;
    if (WIFSIGNALED(status) && WTERMSIG(status) != SIGTERM)
        job_notice(job,
                   "the tracer died (%s); a test that died of SIGTRAP after that is not at fault",
                   g_strsignal(WTERMSIG(status)));
    else if (WIFEXITED(status) && WEXITSTATUS(status))
        job_notice(job, "some stacks are missing: the tracer could not write them all; set TMPDIR "
                        "to use another folder");
}

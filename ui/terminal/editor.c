#include "ui/terminal/editor.h"

#include "app/settings.h"
#include "ui/terminal/signals.h"

#include <poll.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

/* After a hang-up, an editor has this long to save what it can. */
#define LAST_WORDS_US G_TIME_SPAN_SECOND

typedef enum {
    LINE_BEFORE, /* +12 FILE, as for vi, nano, emacs and most others */
    LINE_AFTER,  /* FILE:12 */
    LINE_APART,  /* 12 FILE, after the option */
    LINE_NONE,
} LineSyntax;

typedef struct {
    const char *names; /* each between spaces */
    LineSyntax syntax;
    const char *line_option, *wait_option;
} EditorKind;

static const EditorKind kinds[] = {
    { " code code-insiders codium cursor ", LINE_AFTER, "--goto", "--wait" },
    { " subl sublime_text zed ", LINE_AFTER, NULL, "--wait" },
    { " hx helix ", LINE_AFTER, NULL, NULL },
    { " idea clion pycharm mate ", LINE_APART, "--line", "--wait" },
    { " kate ", LINE_APART, "--line", "--block" },
    { " gvim mvim ", LINE_BEFORE, NULL, "-f" },
    { " ed ", LINE_NONE, NULL, NULL },
};

static const EditorKind usual_kind = { .syntax = LINE_BEFORE };

char *editor_choose(GError **error)
{
    g_autoptr(GPtrArray) told_at_start = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(Settings) settings = settings_load(told_at_start);
    const char *const named[] = { settings->values[SETTING_EDITOR], g_getenv("VISUAL"),
                                  g_getenv("EDITOR") };
    for (size_t i = 0; i < G_N_ELEMENTS(named); i++)
        if (named[i] && slice_trim(slice_of(named[i])).len)
            return g_strdup(named[i]);

    static const char *const programs[] = { "editor", "vi", "nano" };
    for (size_t i = 0; i < G_N_ELEMENTS(programs); i++) {
        g_autofree char *found = g_find_program_in_path(programs[i]);
        if (found)
            return g_strdup(programs[i]);
    }
    error_set(error, ERROR_NOT_FOUND, "found no editor; set EDITOR to yours");
    return NULL;
}

/* Any word may name it, as in "env LANG=C code". */
static const EditorKind *kind_of(GStrv words)
{
    for (; *words; words++) {
        g_autofree char *name = g_path_get_basename(*words);
        g_autofree char *spaced = g_strconcat(" ", name, " ", NULL);
        for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
            if (strstr(kinds[i].names, spaced))
                return &kinds[i];
    }
    return &usual_kind;
}

GStrv editor_command(const char *editor, const char *path, uint32_t line, bool must_wait,
                     GError **error)
{
    /* So it starts with neither - nor +. */
    g_assert(g_path_is_absolute(path));

    g_auto(GStrv) own = NULL;
    if (!g_shell_parse_argv(editor, NULL, &own, error)) {
        g_prefix_error(error, "cannot parse the editor command '%s': ", editor);
        return NULL;
    }

    const EditorKind *kind = kind_of(own);
    g_autofree char *number = g_strdup_printf("%s%u", kind->syntax == LINE_BEFORE ? "+" : "", line);
    g_autofree char *place = g_strconcat(path, ":", number, NULL);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)own);
    if (must_wait && kind->wait_option)
        g_strv_builder_add(words, kind->wait_option);
    if (kind->line_option)
        g_strv_builder_add(words, kind->line_option);
    if (kind->syntax == LINE_BEFORE || kind->syntax == LINE_APART)
        g_strv_builder_add(words, number);
    g_strv_builder_add(words, kind->syntax == LINE_AFTER ? place : path);
    return g_strv_builder_end(words);
}

/* This works from the background too, where it would otherwise stop us. */
static void give_terminal(int terminal, pid_t group)
{
    sigset_t stopping, usual;
    sigemptyset(&stopping);
    sigaddset(&stopping, SIGTTOU);
    pthread_sigmask(SIG_BLOCK, &stopping, &usual);
    tcsetpgrp(terminal, group);
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
}

/* In a group of its own, its ^C reaches neither us nor the build that is piped to us. */
static void enter_foreground(void *unused G_GNUC_UNUSED)
{
    setpgid(0, 0);
    give_terminal(STDIN_FILENO, getpid());
}

static void suspend_with(pid_t editor, int terminal)
{
    give_terminal(terminal, getpgrp());
    signals_suspend(true);

    /* After bg this stops us again, until the terminal is ours to give. */
    if (!signals_ending())
        tcsetpgrp(terminal, editor);
    kill(-editor, SIGCONT);
}

static void hang_up(pid_t editor)
{
    kill(-editor, SIGHUP);
    kill(-editor, SIGCONT);

    /* It is left unreaped, so that its number still names its group. */
    gint64 deadline = g_get_monotonic_time() + LAST_WORDS_US;
    for (gint64 left = LAST_WORDS_US; left > 0; left = deadline - g_get_monotonic_time()) {
        siginfo_t ended = { 0 };
        if (waitid(P_PID, (id_t)editor, &ended, WEXITED | WNOHANG | WNOWAIT) < 0 || ended.si_pid)
            break;
        struct pollfd watch = { .fd = signals_descriptor(), .events = POLLIN };
        poll(&watch, 1, (int)(left / 1000) + 1);
        signals_drain();
    }
    kill(-editor, SIGKILL);
    waitpid(editor, NULL, 0);
}

/* Returns its status, as from wait(). */
static int attend(pid_t editor, int terminal)
{
    while (!signals_ending()) {
        int status = 0;
        if (!waitpid(editor, &status, WNOHANG | WUNTRACED)) {
            /* Watched for no event, the terminal still reports that it has gone. */
            struct pollfd watches[] = { { .fd = terminal },
                                        { .fd = signals_descriptor(), .events = POLLIN } };
            if (poll(watches, G_N_ELEMENTS(watches), -1) > 0 && watches[0].revents)
                raise(SIGHUP);
            signals_drain();
        } else if (WIFSTOPPED(status)) {
            suspend_with(editor, terminal);
        } else {
            return status;
        }
    }
    hang_up(editor);
    return 0;
}

bool editor_run(GStrv words, int terminal, GError **error)
{
    GPid editor;
    bool has_started = g_spawn_async_with_fds(
        NULL, words, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, enter_foreground, NULL,
        &editor, terminal, terminal, terminal, error);
    int status = has_started ? attend(editor, terminal) : 0;
    give_terminal(terminal, getpgrp());

    if (!has_started)
        g_prefix_error(error, "set EDITOR to an editor that is installed: ");
    else if (WIFSIGNALED(status))
        return error_set(error, ERROR_FAILED, "%s ended on a signal: %s", words[0],
                         g_strsignal(WTERMSIG(status)));
    else if (status)
        return error_set(error, ERROR_FAILED, "%s ended with status %d", words[0],
                         WEXITSTATUS(status));
    return has_started;
}

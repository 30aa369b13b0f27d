#include "cli/console.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <poll.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

static bool wants_utf8(void)
{
    static const char *const variables[] = { "LC_ALL", "LC_CTYPE", "LANG" };
    for (size_t i = 0; i < G_N_ELEMENTS(variables); i++) {
        const char *name = g_getenv(variables[i]);
        if (name && *name)
            return strcasestr(name, "utf-8") || strcasestr(name, "utf8");
    }
    return false;
}

void console_hold_closed_streams(void)
{
    /* Each is opened the wrong way round, so that using it fails as it would have. */
    for (int fd = STDIN_FILENO; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            open("/dev/null", (fd == STDIN_FILENO ? O_WRONLY : O_RDONLY) | O_CLOEXEC);
}

void console_take_locale(void)
{
    /* ssh brings the client's locale, which the server often lacks. */
    if (!setlocale(LC_CTYPE, "") && wants_utf8())
        setlocale(LC_CTYPE, "C.UTF-8");
}

Charset console_charset(void)
{
    return g_get_charset(NULL) ? CHARSET_UTF8 : CHARSET_ASCII;
}

bool console_is_terminal(int fd)
{
    const char *type = g_getenv("TERM");
    return isatty(fd) && type && *type && !g_str_equal(type, "dumb");
}

bool console_print(const GString *text, GError **error)
{
    if (fwrite(text->str, 1, text->len, stdout) == text->len && fflush(stdout) == 0)
        return true;
    return errno == EPIPE || error_from_errno(error, "cannot write to standard output");
}

void console_print_aside(const GString *text)
{
    fwrite(text->str, 1, text->len, stderr);
}

void console_complain(const char *message)
{
    g_autofree char *safe = text_safe(message, console_charset());
    fprintf(stderr, "culprit: %s\n", safe);
}

void console_show_progress(const Progress *progress, void *is_shown)
{
    g_autofree char *text = progress_describe(progress);
    fprintf(stderr, CLEAR_LINE "%s", text);
    *(bool *)is_shown = true;
}

void console_clear_progress(bool *is_shown)
{
    if (*is_shown)
        fputs(CLEAR_LINE, stderr);
    *is_shown = false;
}

void console_show_news(const char *line, void *is_progress_shown)
{
    console_clear_progress(is_progress_shown);
    console_complain(line);
}

bool console_is_piped(bool needs_data)
{
    const int patience_ms = 500;
    struct stat status;
    if (fstat(STDIN_FILENO, &status) != 0 || !(S_ISFIFO(status.st_mode) || S_ISREG(status.st_mode)))
        return false;

    if (!needs_data)
        return true;

    int ready = poll(&(struct pollfd){ STDIN_FILENO, POLLIN, 0 }, 1, patience_ms), waiting = 0;
    if (!ready)
        console_complain(
            "nothing has come through the pipe yet, so it is not read; give - to wait for it");
    return ready > 0 && ioctl(STDIN_FILENO, FIONREAD, &waiting) == 0 && waiting > 0;
}

#include "cli/console.h"

#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <poll.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"
#define CUT ".."
#define SHORTEST_CUT_WORD 12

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

/* The last column stays empty, since some terminals wrap as soon as it is filled. */
static size_t room_for_progress(void)
{
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col - 1u
                                                                       : SIZE_MAX;
}

void console_show_progress(const Progress *progress, void *is_shown)
{
    g_autofree char *text = progress_describe(progress);
    Slice shown = text_fit(slice_of(text), room_for_progress());
    fprintf(stderr, CLEAR_LINE "%.*s", (int)shown.len, shown.data);
    *(bool *)is_shown = true;
}

void console_clear_progress(bool *is_shown)
{
    if (*is_shown)
        fputs(CLEAR_LINE, stderr);
    *is_shown = false;
}

/* Takes up to @excess cells from the start of the longest word, which is usually a path. */
static void shorten_longest_word(GString *line, size_t excess)
{
    Slice longest = { line->str, 0 };
    for (Slice rest = slice_of_string(line); rest.len;) {
        Slice word = slice_cut(&rest, ' ');
        if (text_width(word) > text_width(longest))
            longest = word;
    }
    size_t width = text_width(longest);
    if (width <= SHORTEST_CUT_WORD + strlen(CUT))
        return;

    /* One more cell, in case the cut falls inside a wide character. */
    Slice start = text_fit(longest, MIN(excess + strlen(CUT) + 1, width - SHORTEST_CUT_WORD));
    gssize at = start.data - line->str;
    g_string_insert(g_string_erase(line, at, (gssize)start.len), at, CUT);
}

/* On a terminal it takes one row, so it does without the program's name. */
void console_show_news(const char *line, void *is_progress_shown)
{
    console_clear_progress(is_progress_shown);
    size_t room = room_for_progress();
    if (room == SIZE_MAX) {
        console_complain(line);
        return;
    }

    g_autoptr(GString) safe = g_string_new(NULL);
    text_append_safe(safe, slice_of(line), console_charset());
    size_t width = text_width(slice_of_string(safe));
    if (width > room)
        shorten_longest_word(safe, width - room);
    Slice shown = text_fit(slice_of_string(safe), room);
    fprintf(stderr, "%.*s\n", (int)shown.len, shown.data);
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
            "standard input is a pipe with no data yet, so it is ignored; give - to wait for it");
    return ready > 0 && ioctl(STDIN_FILENO, FIONREAD, &waiting) == 0 && waiting > 0;
}

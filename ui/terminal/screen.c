#include "ui/terminal/screen.h"

#include "ui/terminal/screen_looks.h"
#include "ui/terminal/screen_type.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <term.h>
#include <termios.h>
#include <unistd.h>

#define MARK_PASTES "\033[?2004h"
#define UNMARK_PASTES "\033[?2004l"

struct Screen {
    SCREEN *curses;
    Keyboard *keyboard;
    char *type;
    int colours;
    Looks looks;
    int cursor_y, cursor_x;   /* cursor_y is -1 when it is hidden */
    int divider_y, divider_x; /* divider_x is -1 when there is none */
};

/* What a signal's handler needs to put the terminal back. */
static struct {
    volatile sig_atomic_t is_needed;
    struct termios modes;
    char leave[256];
} rescue;

static void send_text(const char *text)
{
    for (ssize_t written = 0; *text && written >= 0; text += MAX(written, 0))
        written = write(STDOUT_FILENO, text, strlen(text));
}

static void on_fatal_signal(int number)
{
    if (rescue.is_needed) {
        tcsetattr(STDOUT_FILENO, TCSANOW, &rescue.modes);
        send_text(rescue.leave);
    }
    raise(number);
}

void screen_abandon(void)
{
    if (rescue.is_needed)
        tcsetattr(STDOUT_FILENO, TCSANOW, &rescue.modes);
    int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    dup2(nowhere, STDOUT_FILENO);
    close(nowhere);
}

static void prepare_rescue(void)
{
    const char *const steps[] = { exit_attribute_mode, cursor_normal, exit_ca_mode,
                                  screen_type_is_emulator() ? UNMARK_PASTES : NULL };
    rescue.leave[0] = '\0';
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        if (steps[i] && !strchr(steps[i], '$'))
            g_strlcat(rescue.leave, steps[i], sizeof rescue.leave);

    static const int numbers[] = { SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGTRAP };
    struct sigaction action = { .sa_handler = on_fatal_signal, .sa_flags = (int)SA_RESETHAND };
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction present;
        if (sigaction(numbers[i], NULL, &present) == 0 && present.sa_handler == SIG_DFL)
            sigaction(numbers[i], &action, NULL);
    }
}

/* ^C and ^Z become keys, so they do not hit a build that is piped to us. ^S and ^\ stay. */
static void take_terminal(void)
{
    struct termios modes = rescue.modes;
    modes.c_lflag &= ~(tcflag_t)(ICANON | ECHO | ECHONL | IEXTEN);
    modes.c_lflag |= ISIG;
    modes.c_iflag &= ~(tcflag_t)ICRNL;
    modes.c_oflag &= ~(tcflag_t)ONLCR;
    modes.c_cc[VINTR] = modes.c_cc[VSUSP] = _POSIX_VDISABLE;
    modes.c_cc[VMIN] = 1;
    modes.c_cc[VTIME] = 0;
    tcsetattr(STDOUT_FILENO, TCSADRAIN, &modes);
    def_prog_mode();
    rescue.is_needed = true;
    if (screen_type_is_emulator())
        send_text(MARK_PASTES);
}

Screen *screen_open(const Theme *theme, GError **error)
{
    g_autoptr(Keyboard) keyboard = keyboard_open(error);
    if (!keyboard)
        return NULL;

    /* The terminal knows its size, whatever an old LINES or COLUMNS says. */
    use_env(false);
    use_tioctl(true);
    tcgetattr(STDOUT_FILENO, &rescue.modes);
    g_autofree char *type = screen_type_choose();
    SCREEN *curses = newterm(type, stdout, stdin);
    if (!curses) {
        error_set(error, ERROR_FAILED, "unknown terminal '%s'; set TERM, or use --format text",
                  g_getenv("TERM"));
        return NULL;
    }

    Screen *screen = g_new0(Screen, 1);
    screen->curses = curses;
    screen->keyboard = g_steal_pointer(&keyboard);
    screen->type = g_steal_pointer(&type);
    screen->colours = looks_start_colours();
    screen_set_theme(screen, theme);
    idlok(stdscr, true);
    typeahead(-1);
    prepare_rescue();
    take_terminal();
    return screen;
}

void screen_leave(Screen *screen G_GNUC_UNUSED)
{
    if (!rescue.is_needed)
        return;
    if (screen_type_is_emulator())
        send_text(UNMARK_PASTES);
    if (isendwin())
        reset_shell_mode();
    else
        endwin();
    rescue.is_needed = false;
}

void screen_return(Screen *screen)
{
    take_terminal();
    screen_forget(screen);
}

void screen_close(Screen *screen)
{
    screen_leave(screen);
    delscreen(screen->curses);
    keyboard_close(screen->keyboard);
    g_free(screen->type);
    g_free(screen);
}

Keyboard *screen_keyboard(const Screen *screen)
{
    return screen->keyboard;
}

const char *screen_type(const Screen *screen)
{
    return screen->type;
}

void screen_set_theme(Screen *screen, const Theme *theme)
{
    screen->looks = looks_of_theme(theme, screen->colours);
    bkgdset(' ' | (screen->looks.usual[ROLE_TEXT] & A_COLOR));
    screen_forget(screen);
}

void screen_send(Screen *screen G_GNUC_UNUSED, const char *sequence)
{
    send_text(sequence);
}

Size screen_size(void)
{
    struct winsize size = { 0 };
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    return (Size){ size.ws_col, size.ws_row };
}

Size screen_begin(Screen *screen)
{
    Size size = screen_size();
    if (is_term_resized(size.height, size.width)) {
        resize_term(size.height, size.width);
        screen_forget(screen);
    }

    erase();
    screen->cursor_y = screen->divider_x = -1;
    return (Size){ COLS, LINES };
}

static bool has_line(int y, int x, chtype line)
{
    return x >= 0 && x < COLS && (mvinch(y, x) & (A_CHARTEXT | A_ALTCHARSET)) == line;
}

static void join_lines(const Screen *screen)
{
    int x = screen->divider_x;
    for (int y = 0; x >= 0 && y < LINES; y++) {
        bool has_left = has_line(y, x - 1, ACS_HLINE), has_right = has_line(y, x + 1, ACS_HLINE);
        if (!has_line(y, x, ACS_VLINE) || !(has_left || has_right))
            continue;

        chtype crossing = y == screen->divider_y ? ACS_TTEE : ACS_PLUS;
        chtype joint = has_left && has_right ? crossing : has_left ? ACS_RTEE : ACS_LTEE;
        mvaddch(y, x, joint | screen->looks.usual[ROLE_RULE]);
    }
}

void screen_show(Screen *screen)
{
    join_lines(screen);
    curs_set(screen->cursor_y >= 0);
    leaveok(stdscr, screen->cursor_y < 0);
    if (screen->cursor_y >= 0)
        move(screen->cursor_y, screen->cursor_x);
    refresh();
}

/* Terminals differ on whether the selector that asks for an emoji widens what it follows. */
static void put_text(Slice text)
{
    static const char selector[] = "\uFE0F";
    while (text.len) {
        const char *found = memmem(text.data, text.len, selector, strlen(selector));
        size_t length = found ? (size_t)(found - text.data) : text.len;
        if (length)
            addnstr(text.data, (int)length);
        text = slice_skip(text, length + (found ? strlen(selector) : 0));
    }
}

void screen_put(Screen *screen, int y, int x, const Row *row, int selected)
{
    bool is_selected = selected > 0;
    if (is_selected)
        mvhline(y, x, ' ' | screen->looks.usual[ROLE_SELECTED], selected);

    move(y, x);
    size_t start = 0;
    for (unsigned i = 0; i < row->runs->len; i++) {
        const RowRun *run = &g_array_index(row->runs, RowRun, i);
        attrset((int)(is_selected ? screen->looks.selected : screen->looks.usual)[run->role]);
        put_text((Slice){ row->text->str + start, run->end - start });
        start = run->end;
    }
    attrset(A_NORMAL);
}

void screen_rule(Screen *screen, int y, int x, int width)
{
    mvhline(y, x, (g_get_charset(NULL) ? ACS_HLINE : '-') | screen->looks.usual[ROLE_RULE], width);
}

void screen_divider(Screen *screen, int y, int x, int height)
{
    screen->divider_y = y;
    screen->divider_x = x;
    mvvline(y, x, (g_get_charset(NULL) ? ACS_VLINE : '|') | screen->looks.usual[ROLE_RULE], height);
}

void screen_place_cursor(Screen *screen, int y, int x)
{
    screen->cursor_y = y;
    screen->cursor_x = x;
}

void screen_forget(Screen *screen G_GNUC_UNUSED)
{
    clearok(curscr, true);
}

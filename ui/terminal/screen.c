#include "ui/terminal/screen.h"

#include <curses.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <term.h>
#include <termios.h>
#include <unistd.h>

/* A bit of terminfo's ncv. The Linux console has it, and its dark grey is lost on its black. */
#define DIM_IS_A_COLOUR 16

/* Nearly every terminal in use understands this much. */
#define FALLBACK_TYPE "vt100"

#define MARK_PASTES "\033[?2004h"
#define UNMARK_PASTES "\033[?2004l"

/* A theme as curses attributes, within what the terminal can show. */
typedef struct {
    attr_t usual[ROLE_COUNT], selected[ROLE_COUNT];
} Looks;

/* Says how many colours there are: 0 if there are too few, or the user wants none. */
static int looks_start_colours(void)
{
    const char *no_colour = g_getenv("NO_COLOR");
    if ((no_colour && *no_colour) || !has_colors() || start_color() != OK || COLORS < 8)
        return 0;
    use_default_colors();

    /* Past 256, a terminal takes a colour's number for its red, green and blue. */
    return COLORS > 256 ? 8 : COLORS;
}

static attr_t look_of(const Style *style, int pair)
{
    static const attr_t emphases[EMPHASIS_COUNT] = { A_BOLD, A_DIM, A_UNDERLINE, A_REVERSE };
    attr_t look = A_NORMAL;
    for (Emphasis emphasis = 0; emphasis < EMPHASIS_COUNT; emphasis++)
        look |= style->has[emphasis] ? emphases[emphasis] : 0;
    if (no_color_video > 0 && no_color_video & DIM_IS_A_COLOUR)
        look &= ~A_DIM;

    if ((style->foreground || style->background) &&
        init_pair((short)pair, (short)(style->foreground - 1), (short)(style->background - 1)) ==
            OK)
        look |= (attr_t)COLOR_PAIR(pair);
    return look;
}

/* A selection that is only a background goes behind each role's own colour. */
static Style style_when_selected(const Style *style, const Style *selected, const Style *text)
{
    if (selected->background == text->background || selected->foreground != text->foreground ||
        selected->has[EMPHASIS_REVERSE])
        return *selected;

    Style mixed = *style;
    mixed.background =
        style->background == text->background ? selected->background : style->background;
    for (Emphasis emphasis = 0; emphasis < EMPHASIS_COUNT; emphasis++)
        mixed.has[emphasis] |= selected->has[emphasis];
    return mixed;
}

/* Defines the colour pairs too. */
static Looks looks_of_theme(const Theme *theme, int colours)
{
    theme = colours ? theme : theme_plain();
    Style text = theme_style(theme, ROLE_TEXT, colours);
    Style selected = theme_style(theme, ROLE_SELECTED, colours);
    Looks looks;
    for (Role role = 0; role < ROLE_COUNT; role++) {
        Style style = theme_style(theme, role, colours);
        Style mixed = role == ROLE_MATCH ? style : style_when_selected(&style, &selected, &text);
        looks.usual[role] = look_of(&style, 1 + (int)role);
        looks.selected[role] = look_of(&mixed, 1 + ROLE_COUNT + (int)role);
    }
    return looks;
}

struct Screen {
    SCREEN *curses;
    FILE *input;
    Keyboard *keyboard;
    bool is_emulator;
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

static void prepare_rescue(const Screen *screen)
{
    const char *const steps[] = { exit_attribute_mode, cursor_normal, keypad_local, exit_ca_mode,
                                  screen->is_emulator ? UNMARK_PASTES : NULL };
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
static void take_terminal(const Screen *screen)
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
    if (screen->is_emulator)
        send_text(MARK_PASTES);
}

/* Keys come from the terminal even if standard input is a pipe. */
static FILE *open_input(void)
{
    FILE *input = fopen("/dev/tty", "r+e");
    return input || !isatty(STDIN_FILENO) ? input
                                          : fdopen(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), "r");
}

/* Whether terminfo knows @type and, if it does, whether that can put its cursor anywhere. */
static bool look_up(const char *type, bool *can_move)
{
    int found = 0;
    *can_move = false;
    if (setupterm(type, STDOUT_FILENO, &found) == OK) {
        *can_move = cursor_address != NULL;
        del_curterm(cur_term);
    }
    return found == 1;
}

bool screen_can_open(void)
{
    FILE *input = open_input();
    if (!input)
        return false;
    fclose(input);

    const char *type = g_getenv("TERM");
    bool can_move;
    return type && *type && (!look_up(type, &can_move) || can_move);
}

/* By terminfo's convention, xterm-kitty and screen.xterm are variants of what they start with. */
static char *known_start(const char *term)
{
    g_autofree char *type = g_strdup(term);
    for (size_t end = strlen(type); end > 0; end--) {
        if (type[end] && !strchr("-.", type[end]))
            continue;
        type[end] = '\0';
        bool can_move;
        if (look_up(type, &can_move) && can_move)
            return g_steal_pointer(&type);
    }
    return NULL;
}

Screen *screen_open(const Theme *theme, GError **error)
{
    const char *term = g_getenv("TERM");
    g_assert(term && !rescue.is_needed);
    FILE *input = open_input();
    if (!input) {
        error_from_errno(error, "cannot read keys from the terminal (--format text needs none)");
        return NULL;
    }

    /* The terminal knows its size, whatever an old LINES or COLUMNS says. */
    use_env(false);
    use_tioctl(true);
    tcgetattr(STDOUT_FILENO, &rescue.modes);
    g_autofree char *type = known_start(term);
    SCREEN *curses = newterm(type ? type : FALLBACK_TYPE, stdout, input);
    if (!curses) {
        fclose(input);
        error_set(error, ERROR_FAILED, "unknown terminal '%s'; set TERM, or use --format text",
                  term);
        return NULL;
    }

    Screen *screen = g_new(Screen, 1);
    *screen = (Screen){ curses, input, keyboard_new(), .colours = looks_start_colours() };

    /* An emulator has xterm's second screen, or is too new for this machine's terminfo. */
    screen->is_emulator =
        !type || (enter_ca_mode && strstr(enter_ca_mode, "\033[?") && !strstr(term, ".linux"));
    screen_set_theme(screen, theme);
    idlok(stdscr, true);
    typeahead(-1);
    prepare_rescue(screen);
    take_terminal(screen);
    return screen;
}

void screen_leave(Screen *screen)
{
    if (!rescue.is_needed)
        return;
    if (screen->is_emulator)
        send_text(UNMARK_PASTES);
    if (isendwin())
        reset_shell_mode();
    else
        endwin();
    rescue.is_needed = false;
}

void screen_return(Screen *screen)
{
    take_terminal(screen);
    screen_forget(screen);
}

void screen_close(Screen *screen)
{
    screen_leave(screen);
    keyboard_free(screen->keyboard);
    delscreen(screen->curses);
    fclose(screen->input);
    g_free(screen);
}

Keyboard *screen_keyboard(const Screen *screen)
{
    return screen->keyboard;
}

int screen_descriptor(const Screen *screen)
{
    return fileno(screen->input);
}

const char *screen_type(void)
{
    return termname();
}

void screen_set_theme(Screen *screen, const Theme *theme)
{
    screen->looks = looks_of_theme(theme, screen->colours);
    bkgdset(' ' | (screen->looks.usual[ROLE_TEXT] & A_COLOR));
    screen_forget(screen);
}

bool screen_send(const Screen *screen, const char *sequence)
{
    if (screen->is_emulator)
        send_text(sequence);
    return screen->is_emulator;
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
        chtype tee = has_left ? ACS_RTEE : ACS_LTEE;
        chtype joint = has_left && has_right ? crossing : tee;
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

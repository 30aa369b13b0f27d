#include "ui/screen.h"

#include <curses.h>
#include <signal.h>
#include <term.h>
#include <termios.h>
#include <unistd.h>

#define ESCAPE_DELAY_MS 50

/* Nearly every terminal in use understands this much. */
#define FALLBACK_TERMINAL "vt100"

struct Screen {
    SCREEN *curses;
    FILE *keyboard;
    int colours; /* 0 if there are none, or the user wants none */
    attr_t looks[ROLE_COUNT], selected_looks[ROLE_COUNT];
    int cursor_y, cursor_x;   /* cursor_y is -1 when it is hidden */
    int divider_y, divider_x; /* divider_x is -1 when there is none */
};

static const struct {
    int code;
    const char *name;
} key_names[] = {
    { KEY_UP, "Up" },       { KEY_DOWN, "Down" },   { KEY_LEFT, "Left" },
    { KEY_RIGHT, "Right" }, { KEY_PPAGE, "PgUp" },  { KEY_NPAGE, "PgDn" },
    { KEY_HOME, "Home" },   { KEY_END, "End" },     { KEY_BTAB, "Shift-Tab" },
    { KEY_F(1), "F1" },     { KEY_ENTER, "Enter" }, { KEY_BACKSPACE, "Backspace" },
    { KEY_DC, "Delete" },   { '\r', "Enter" },      { '\n', "Enter" },
    { '\t', "Tab" },        { '\033', "Esc" },      { '\177', "Backspace" },
    { '\b', "Backspace" },  { ' ', "Space" },
};

/* What the handler of a fatal signal needs to put the terminal back, set before it is installed. */
static struct {
    struct termios modes;
    char leave[256];
} rescue;

static void on_fatal_signal(int number)
{
    tcsetattr(STDOUT_FILENO, TCSANOW, &rescue.modes);
    G_GNUC_UNUSED ssize_t written = write(STDOUT_FILENO, rescue.leave, strlen(rescue.leave));
    raise(number);
}

static void prepare_rescue(void)
{
    const char *const steps[] = { exit_attribute_mode, cursor_normal, keypad_local, exit_ca_mode };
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

static FILE *open_keyboard(void)
{
    FILE *keyboard = fopen("/dev/tty", "re");
    return keyboard || !isatty(STDIN_FILENO) ? keyboard : fdopen(dup(STDIN_FILENO), "r");
}

bool screen_has_keyboard(void)
{
    FILE *keyboard = open_keyboard();
    return keyboard && fclose(keyboard) == 0;
}

static int count_colours(void)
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

void screen_set_theme(Screen *screen, const Theme *theme)
{
    theme = screen->colours ? theme : theme_plain();
    Style text = theme_style(theme, ROLE_TEXT, screen->colours);
    Style selected = theme_style(theme, ROLE_SELECTED, screen->colours);
    for (Role role = 0; role < ROLE_COUNT; role++) {
        Style style = theme_style(theme, role, screen->colours);
        Style mixed = role == ROLE_MATCH ? style : style_when_selected(&style, &selected, &text);
        screen->looks[role] = look_of(&style, 1 + (int)role);
        screen->selected_looks[role] = look_of(&mixed, 1 + ROLE_COUNT + (int)role);
    }
    bkgdset(' ' | (screen->looks[ROLE_TEXT] & A_COLOR));
    screen_forget(screen);
}

Screen *screen_open(const Theme *theme, GError **error)
{
    FILE *keyboard = open_keyboard();
    if (!keyboard) {
        error_from_errno(error, "cannot read keys from the terminal (--format text needs none)");
        return NULL;
    }

    tcgetattr(STDOUT_FILENO, &rescue.modes);
    SCREEN *curses = newterm(NULL, stdout, keyboard);
    curses = curses ? curses : newterm(FALLBACK_TERMINAL, stdout, keyboard);
    if (!curses) {
        fclose(keyboard);
        error_set(error, ERROR_FAILED, "unknown terminal '%s'; set TERM, or use --format text",
                  g_getenv("TERM"));
        return NULL;
    }

    Screen *screen = g_new0(Screen, 1);
    screen->curses = curses;
    screen->keyboard = keyboard;
    prepare_rescue();
    screen->colours = count_colours();
    screen_set_theme(screen, theme);
    cbreak();
    noecho();
    nonl();
    keypad(stdscr, true);
    nodelay(stdscr, true);
    idlok(stdscr, true);
    typeahead(-1);
    set_escdelay(ESCAPE_DELAY_MS);
    return screen;
}

void screen_close(Screen *screen)
{
    endwin();
    delscreen(screen->curses);
    fclose(screen->keyboard);
    g_free(screen);
}

int screen_keyboard(const Screen *screen)
{
    return fileno(screen->keyboard);
}

bool screen_read_key(Screen *screen G_GNUC_UNUSED, Key *key)
{
    wint_t code;
    int kind;
    do {
        kind = get_wch(&code);
    } while (kind == KEY_CODE_YES && code == KEY_RESIZE);
    if (kind == ERR)
        return false;

    bool is_function = kind == KEY_CODE_YES;
    *key = (Key){ .is_text = !is_function && !g_unichar_iscntrl(code) };
    if (key->is_text)
        g_unichar_to_utf8(code, key->name);
    else if (!is_function && code < ' ')
        g_snprintf(key->name, sizeof key->name, "^%c", code + '@');

    for (size_t i = 0; i < G_N_ELEMENTS(key_names); i++)
        if ((int)code == key_names[i].code && is_function == (key_names[i].code >= KEY_MIN))
            g_strlcpy(key->name, key_names[i].name, sizeof key->name);
    return true;
}

Size screen_begin(Screen *screen)
{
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
        mvaddch(y, x, joint | screen->looks[ROLE_RULE]);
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

void screen_put(Screen *screen, int y, int x, const Row *row, int selected)
{
    bool is_selected = selected > 0;
    if (is_selected)
        mvhline(y, x, ' ' | screen->looks[ROLE_SELECTED], selected);

    move(y, x);
    size_t start = 0;
    for (unsigned i = 0; i < row->runs->len; i++) {
        const RowRun *run = &g_array_index(row->runs, RowRun, i);
        attrset((int)(is_selected ? screen->selected_looks : screen->looks)[run->role]);
        if (run->end > start)
            addnstr(row->text->str + start, (int)(run->end - start));
        start = run->end;
    }
    attrset(A_NORMAL);
}

void screen_rule(Screen *screen, int y, int x, int width)
{
    mvhline(y, x, (g_get_charset(NULL) ? ACS_HLINE : '-') | screen->looks[ROLE_RULE], width);
}

void screen_divider(Screen *screen, int y, int x, int height)
{
    screen->divider_y = y;
    screen->divider_x = x;
    mvvline(y, x, (g_get_charset(NULL) ? ACS_VLINE : '|') | screen->looks[ROLE_RULE], height);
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

#include "ui/terminal/keyboard.h"

#include <curses.h>
#include <errno.h>

#define ESC '\033'

/* An ESC that nothing follows for this long is the key. A slow link may split a sequence. */
#define ESCAPE_DELAY_MS 50
#define SEQUENCE_DELAY_MS 500

/* A paste whose end was lost must not take the keyboard for good. */
#define LONGEST_PASTE_PAUSE_US (3 * G_TIME_SPAN_SECOND)

/* Our codes lie above those of curses. The modifiers are xterm's bits, added to a key's code. */
enum {
    PASTE_START = 1022,
    PASTE_END,
    HELD_SHIFT = 1024,
    HELD_ALT = 2 * HELD_SHIFT,
    HELD_CTRL = 4 * HELD_SHIFT,
};

struct Keyboard {
    WINDOW *pad; /* reading from a window would draw it */
    int next;    /* a code that has been read and not yet taken, or ERR */
    bool is_gone;
    gint64 paste_deadline; /* for more of the paste; 0 outside one */
    bool has_pasted;       /* this paste has given some text */
    bool owes_space;       /* for a line break or a tab in it, if more text follows */
};

/* Common terminals send ESC [ or ESC O and the letter, or ESC [, the number and a ~. */
static const struct {
    int code;
    const char *name;
    char letter;
    int number;
} named_keys[] = {
    { KEY_UP, "Up", 'A' },
    { KEY_DOWN, "Down", 'B' },
    { KEY_RIGHT, "Right", 'C' },
    { KEY_LEFT, "Left", 'D' },
    { KEY_HOME, "Home", 'H', 1 },
    { KEY_HOME, "Home", 0, 7 },
    { KEY_END, "End", 'F', 4 },
    { KEY_END, "End", 0, 8 },
    { KEY_IC, "Insert", 0, 2 },
    { KEY_DC, "Delete", 0, 3 },
    { KEY_PPAGE, "PgUp", 0, 5 },
    { KEY_NPAGE, "PgDn", 0, 6 },
    { KEY_F(1), "F1", 'P', 11 },
    { KEY_F(2), "F2", 'Q', 12 },
    { KEY_F(3), "F3", 'R', 13 },
    { KEY_F(4), "F4", 'S', 14 },
    { KEY_F(5), "F5", 0, 15 },
    { KEY_F(6), "F6", 0, 17 },
    { KEY_F(7), "F7", 0, 18 },
    { KEY_F(8), "F8", 0, 19 },
    { KEY_F(9), "F9", 0, 20 },
    { KEY_F(10), "F10", 0, 21 },
    { KEY_F(11), "F11", 0, 23 },
    { KEY_F(12), "F12", 0, 24 },
    { KEY_BTAB, "Shift-Tab", 'Z' },
    { KEY_ENTER, "Enter", 'M' },
    { '\r', "Enter" },
    { '\n', "Enter" },
    { '\t', "Tab" },
    { ' ', "Space" },
    { ESC, "Esc" },
    { '\b', "Backspace" },
    { '\177', "Backspace" },
    { KEY_BACKSPACE, "Backspace" },
};

G_GNUC_PRINTF(2, 3) static void define(int code, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *sequence = g_strdup_vprintf(format, args);
    va_end(args);
    define_key(sequence, code);
}

/* The manual promises these keys whatever TERM says, so terminfo's are not enough. */
static void define_common_keys(void)
{
    for (size_t i = 0; i < G_N_ELEMENTS(named_keys); i++) {
        int code = named_keys[i].code, number = named_keys[i].number;
        char letter = named_keys[i].letter;
        for (const char *kind = "[O"; letter && *kind; kind++)
            define(code, "\033%c%c", *kind, letter);
        for (int held = 1; letter && held < 8; held++)
            define(code + held * HELD_SHIFT, "\033[1;%d%c", held + 1, letter);
        for (int held = 0; number && held < 8; held++)
            define(code + held * HELD_SHIFT, held ? "\033[%d;%d~" : "\033[%d~", number, held + 1);
    }
    for (int i = 0; i < 5; i++)
        define(KEY_F(1 + i), "\033[[%c", 'A' + i); /* the Linux console's */
    define_key("\033\t", KEY_BTAB);
    for (int typed = '*'; typed <= '9'; typed++)
        define(typed, "\033O%c", typed + '@'); /* the number pad, in the mode that keypad() sets */
    define_key(NULL, KEY_MOUSE); /* only the start of a report, whose rest would act as keys */
    define_key("\033[200~", PASTE_START);
    define_key("\033[201~", PASTE_END);
}

Keyboard *keyboard_new(void)
{
    Keyboard keyboard = { .pad = newpad(1, 1), .next = ERR };
    g_assert(keyboard.pad);
    cbreak();
    noecho();
    nonl();
    keypad(keyboard.pad, true);
    set_escdelay(ESCAPE_DELAY_MS);
    define_common_keys();
    return g_memdup2(&keyboard, sizeof keyboard);
}

void keyboard_free(Keyboard *keyboard)
{
    delwin(keyboard->pad);
    g_free(keyboard);
}

bool keyboard_is_gone(const Keyboard *keyboard)
{
    return keyboard->is_gone;
}

static int peek(Keyboard *keyboard, int patience_ms)
{
    if (keyboard->next == ERR) {
        wtimeout(keyboard->pad, patience_ms);
        errno = 0;
        keyboard->next = wgetch(keyboard->pad);
        keyboard->is_gone = keyboard->next == ERR && errno == EIO;
    }
    return keyboard->next;
}

/* Takes the next code if it is from @least to @most; else it stays, and this returns ERR. */
static int take(Keyboard *keyboard, int patience_ms, int least, int most)
{
    int code = peek(keyboard, patience_ms);
    if (code < least || code > most)
        return ERR;
    keyboard->next = ERR;
    return code;
}

bool keyboard_has_key(Keyboard *keyboard)
{
    return peek(keyboard, 0) != ERR;
}

/*
 * Takes the rest of a sequence that curses does not know or gave up waiting for, so that it never
 * acts as its letters. Returns its code, or KEY_MAX if it has none.
 */
static int finish_sequence(Keyboard *keyboard, int kind)
{
    char bytes[32] = { ESC, (char)kind };
    size_t length = 2;
    for (int byte; (byte = take(keyboard, SEQUENCE_DELAY_MS, ' ', '~')) != ERR;) {
        if (length < sizeof bytes - 1)
            bytes[length++] = (char)byte;

        /* By ECMA-48 a byte from @ on is the last; but rxvt ends its shifted keys with a $. */
        if ((byte >= '@' && key_defined(bytes) >= 0) ||
            (byte == '$' && length <= strlen("\033[23$")))
            break;
    }
    return key_defined(bytes) > 0 ? key_defined(bytes) : KEY_MAX;
}

/* A terminal's late answer to another program's question ends with BEL or ESC \. */
static int skip_string(Keyboard *keyboard)
{
    for (int last = 0, code; (code = take(keyboard, SEQUENCE_DELAY_MS, 0, INT_MAX)) != ERR;
         last = code)
        if (code == '\a' || (last == ESC && code == '\\'))
            break;
    return KEY_MAX;
}

static int read_code(Keyboard *keyboard)
{
    int code = take(keyboard, 0, 0, INT_MAX);
    if (code != ESC || peek(keyboard, keyboard->paste_deadline ? SEQUENCE_DELAY_MS : 0) == ESC)
        return code;

    int second = take(keyboard, 0, 0, UCHAR_MAX);
    if (second == ERR)
        return ESC;
    if (!second || !strchr("[O]P_", second) || peek(keyboard, SEQUENCE_DELAY_MS) == ERR)
        return second + HELD_ALT;
    return strchr("[O", second) ? finish_sequence(keyboard, second) : skip_string(keyboard);
}

/* Keys are UTF-8 even with LANG=C, where get_wch() would drop them. */
static Key name_key(Keyboard *keyboard, int code)
{
    int plain = code % HELD_SHIFT;
    char own[8] = { (char)(plain <= UCHAR_MAX ? plain : 0) };
    for (int i = 1, byte; i < g_utf8_skip[(guchar)*own] &&
                          (byte = take(keyboard, SEQUENCE_DELAY_MS, 0x80, 0xbf)) != ERR;
         i++)
        own[i] = (char)byte;

    bool is_text = g_utf8_validate(own, -1, NULL) && !g_unichar_iscntrl(g_utf8_get_char(own));
    const char *name = is_text ? own : NULL;
    if (plain < ' ')
        name = unctrl((chtype)plain);
    for (size_t i = 0; i < G_N_ELEMENTS(named_keys); i++)
        if (named_keys[i].code == plain)
            name = named_keys[i].name;

    Key key = { .is_text = is_text && code == plain };
    if (name)
        g_snprintf(key.name, sizeof key.name, "%s%s%s%s", code & HELD_CTRL ? "Ctrl-" : "",
                   code & HELD_ALT ? "Alt-" : "", code & HELD_SHIFT ? "Shift-" : "", name);
    return key;
}

/* A paste gives one line of text: breaks and tabs become a space, and other controls nothing. */
bool keyboard_read(Keyboard *keyboard, Key *key)
{
    while (keyboard_has_key(keyboard)) {
        gint64 now = g_get_monotonic_time();
        bool is_pasting = now < keyboard->paste_deadline;
        keyboard->paste_deadline = is_pasting ? now + LONGEST_PASTE_PAUSE_US : 0;
        int next = keyboard->next;
        if (is_pasting && keyboard->owes_space && next >= ' ' && next <= UCHAR_MAX &&
            next != '\177') {
            keyboard->owes_space = false;
            *key = (Key){ "Space", .is_text = true, .is_pasted = true };
            return true;
        }

        int code = read_code(keyboard);
        if (code == PASTE_START || code == PASTE_END) {
            keyboard->paste_deadline = code == PASTE_START ? now + LONGEST_PASTE_PAUSE_US : 0;
            keyboard->has_pasted = keyboard->owes_space = false;
            continue;
        }
        *key = name_key(keyboard, code);
        key->is_pasted = is_pasting;
        keyboard->has_pasted |= key->is_text;
        if (!is_pasting || key->is_text)
            return true;
        keyboard->owes_space |= keyboard->has_pasted && code < ' ' && g_ascii_isspace(code);
    }
    return false;
}

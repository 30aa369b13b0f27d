#include "ui/terminal/keyboard.h"

#include "tests/unit/unit.h"

#include <curses.h>
#include <unistd.h>

static void type_in(int fd, const char *bytes)
{
    ck_assert_int_eq(write(fd, bytes, strlen(bytes)), (ssize_t)strlen(bytes));
}

/*
 * The names of the keys in @bytes with TERM=@type, apart by spaces, with a ? for one that has none.
 * What follows a | is sent only once curses has given up waiting for it.
 */
static char *names_on(const char *type, const char *bytes)
{
    int ends[2];
    ck_assert_int_eq(pipe(ends), 0);
    FILE *input = fdopen(ends[0], "r"), *output = fopen("/dev/null", "w");
    SCREEN *curses = newterm(type, output, input);
    ck_assert_ptr_nonnull(curses);
    meta(stdscr, true); /* as on a terminal, which passes all eight bits */
    Keyboard *keyboard = keyboard_new();
    g_auto(GStrv) parts = g_strsplit(bytes, "|", 2);
    type_in(ends[1], parts[0]);
    ck_assert(keyboard_has_key(keyboard));
    type_in(ends[1], parts[1] ? parts[1] : "");

    GString *names = g_string_new(NULL);
    for (Key key; keyboard_read(keyboard, &key);)
        g_string_append_printf(names, "%s%s%s", names->len ? " " : "", key.is_pasted ? "+" : "",
                               *key.name ? key.name : "?");
    keyboard_free(keyboard);
    endwin();
    delscreen(curses);
    fclose(input);
    fclose(output);
    close(ends[1]);
    return g_string_free(names, false);
}

static void check_names(const TextCase *c)
{
    const char *const types[] = { "vt100", "vt220", "linux", "screen", "xterm" };
    for (size_t i = 0; i < G_N_ELEMENTS(types); i++) {
        g_autofree char *names = names_on(types[i], c->given);
        ck_assert_str_eq(names, c->expected);
    }
}

TEST(every_common_terminal_has_the_same_names)
{
    const TextCase cases[] = {
        { "a \r\t\177\b\003é", "a Space Enter Tab Backspace Backspace ^C é" },
        { "\033[A\033OA\033[B\033OB\033[C\033OD", "Up Up Down Down Right Left" },
        { "\033[H\033OH\033[1~\033[7~", "Home Home Home Home" },
        { "\033[F\033OF\033[4~\033[8~", "End End End End" },
        { "\033OP\033[11~\033[[A\033[[E\033[15~\033[24~", "F1 F1 F1 F5 F5 F12" },
        { "\033[2~\033[3~\033[5~\033[6~\033OM", "Insert Delete PgUp PgDn Enter" },
        { "\033[Z\033\t", "Shift-Tab Shift-Tab" },
        { "\033[1;5C\033[3;2~\033[1;8A", "Ctrl-Right Shift-Delete Ctrl-Alt-Shift-Up" },
        { "\033[1;2P\033[15;5~\033[1;3D", "Shift-F1 Ctrl-F5 Alt-Left" },
        { "\033Oq\033Oy\033Om", "1 9 -" },
        { "\033", "Esc" },
        { "\033\033[A", "Esc Up" },
    };
    for (EACH(c, cases))
        check_names(c);
}

TEST(what_is_unknown_never_acts_as_its_letters)
{
    const TextCase cases[] = {
        { "\033Q\033é\033\r", "Alt-Q Alt-é Alt-Enter" },
        { "\033[99;99;99Qj", "? j" },
        { "\033[?64;1;2cj", "? j" },
        { "\033[12;40Rj", "? j" },
        { "\033[<0;3;4Mj", "? j" },
        { "\033[23$j", "? j" },
        { "\033[?1;2$yj", "? j" },
        { "\033]11;rgb:aa/cc/dd\aj\033P>xterm\033\\j", "? j ? j" },
        { "\033[1\033[A", "? Up" },
        { "\xff\xc2\x9bj", "? ? j" },
    };
    for (EACH(c, cases))
        check_names(c);
}

TEST(the_start_of_a_sequence_alone_is_an_alt_key)
{
    g_autofree char *names = names_on("xterm", "\033[");
    ck_assert_str_eq(names, "Alt-[");
}

TEST(a_paste_is_one_line_of_text)
{
    check_names(&(TextCase){ "j\033[200~\na\r\n\t\003\033[Aé\n\033[201~k", "j +a +Space +é k" });
}

/* An ESC that comes alone is the key, so a sequence is split only after its second byte. */
TEST(a_key_is_the_same_however_the_link_splits_it)
{
    const char *const keys[] = { "\033OA",    "\033[[B",        "\033[15;5~", "\033[200~a",
                                 "\033[9;9Q", "\033]1;q\033\\", "\033é",      "\u6f22" };
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        g_autofree char *whole = names_on("xterm", keys[i]);
        for (int come = *keys[i] == '\033' ? 2 : 1; keys[i][come]; come++) {
            g_autofree char *split = g_strdup_printf("%.*s|%s", come, keys[i], keys[i] + come);
            g_autofree char *names = names_on("xterm", split);
            ck_assert_str_eq(names, whole);
        }
    }
}

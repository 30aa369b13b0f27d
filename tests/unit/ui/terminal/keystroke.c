#include "ui/terminal/keystroke.h"

#include "tests/unit/unit.h"

/* The names of the keys in @bytes, apart by spaces, with a ? for one that has none. */
static char *names_in(const char *bytes)
{
    GString *names = g_string_new(NULL);
    Key key;
    for (Slice rest = slice_of(bytes); rest.len;) {
        rest = slice_skip(rest, keystroke_read(rest, true, &key));
        g_string_append_printf(names, "%s%s", names->len ? " " : "", *key.name ? key.name : "?");
    }
    return g_string_free(names, false);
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
        { "\033", "Esc" },
        { "\033\033[A", "Esc Up" },
    };
    for (EACH(c, cases)) {
        g_autofree char *names = names_in(c->given);
        ck_assert_str_eq(names, c->expected);
    }
}

TEST(what_is_unknown_never_acts_as_its_letters)
{
    const TextCase cases[] = {
        { "\033Q\033é\033\r\033[", "Alt-Q Alt-é Alt-Enter Alt-[" },
        { "\033[99;99;99Qj", "? j" },
        { "\033[?64;1;2cj", "? j" },
        { "\033[12;40Rj", "? j" },
        { "\033[<0;3;4Mj", "? j" },
        { "\033[23$j", "? j" },
        { "\033[?1;2$yj", "? j" },
        { "\033]11;rgb:aa/cc/dd\aj\033P>|xterm\033\\j", "? j ? j" },
        { "\033[1\033[A", "? Up" },
        { "\xff\xc2\x9bj", "? ? j" },
    };
    for (EACH(c, cases)) {
        g_autofree char *names = names_in(c->given);
        ck_assert_str_eq(names, c->expected);
    }
}

TEST(a_key_is_the_same_however_the_link_splits_it)
{
    static const char alphabet[] = "\033\033\033[[O]P15;~$A\\\a\xc3\xa9\xe6q";
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    for (int round = 0; round < 5000; round++) {
        char bytes[8];
        for (size_t i = 0; i < sizeof bytes; i++)
            bytes[i] = alphabet[g_rand_int_range(random, 0, sizeof alphabet - 1)];

        Key whole, early;
        size_t length = keystroke_read((Slice){ bytes, sizeof bytes }, true, &whole);
        ck_assert(length >= 1 && length <= sizeof bytes);
        for (size_t come = 1; come <= sizeof bytes; come++) {
            size_t taken = keystroke_read((Slice){ bytes, come }, false, &early);
            ck_assert(!taken || (taken == length && g_str_equal(early.name, whole.name)));
        }
    }
}

#include "ui/terminal/clipboard.h"

#include "tests/unit/unit.h"

#define BARE "\033]52;c;Zm9v\a"

TEST(the_request_is_wrapped_for_what_lies_between)
{
    static const char *const expected[] = {
        [MULTIPLEXER_NONE] = BARE,
        [MULTIPLEXER_TMUX] = BARE "\033Ptmux;\033" BARE "\033\\",
        [MULTIPLEXER_SCREEN] = "\033P" BARE "\033\\",
        [MULTIPLEXER_EITHER] = BARE "\033P" BARE "\033\\",
    };
    for (Multiplexer between = 0; between < G_N_ELEMENTS(expected); between++) {
        g_autofree char *request = clipboard_request(slice_of("foo"), between);
        ck_assert_str_eq(request, expected[between]);
    }
}

TEST(screen_never_gets_more_in_one_sequence_than_it_holds)
{
    g_autofree char *text = g_strnfill(CLIPBOARD_MOST_BYTES, 'x');
    g_autofree char *bare = clipboard_request(slice_of(text), MULTIPLEXER_NONE);
    g_autofree char *request = clipboard_request(slice_of(text), MULTIPLEXER_EITHER);
    g_auto(GStrv) pieces = g_strsplit(request, "\033\\", -1);
    g_autoptr(GString) passed_on = g_string_new(NULL);
    for (char **piece = pieces; **piece; piece++) {
        ck_assert(g_str_has_prefix(*piece, "\033P") && strlen(*piece) < 256);
        g_string_append(passed_on, *piece + 2);
    }
    ck_assert_str_eq(passed_on->str, bare);
}

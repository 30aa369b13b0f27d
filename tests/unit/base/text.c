#include "base/text.h"

#include "tests/unit/unit.h"

static void assert_shown_as(const char *text, Charset charset, const char *expected)
{
    g_autofree char *safe = text_safe(text, charset);
    ck_assert_str_eq(safe, expected);
}

TEST(controls_and_broken_bytes_are_spelled_out)
{
    assert_shown_as("\033]0;title\a\xff", CHARSET_UTF8, "^[]0;title^G<FF>");
}

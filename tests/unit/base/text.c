#include "base/text.h"

#include "tests/unit/unit.h"

TEST(controls_and_broken_bytes_are_spelled_out)
{
    assert_new_str_eq(text_safe("\033]0;title\a\xff", CHARSET_UTF8), "^[]0;title^G<FF>");
    assert_new_str_eq(text_safe("a\r\n\x7f", CHARSET_UTF8), "a^M^J^?");
    assert_new_str_eq(text_safe("cut \xe6\x97", CHARSET_UTF8), "cut <E6><97>");
}

TEST(invisible_and_reordering_characters_are_spelled_out)
{
    assert_new_str_eq(text_safe("\u202e\u200b\u2028\xc2\x9b", CHARSET_UTF8),
                      "<U+202E><U+200B><U+2028><U+009B>");
}

TEST(letters_past_ascii_are_kept_only_where_they_can_be_shown)
{
    assert_new_str_eq(text_safe("café", CHARSET_UTF8), "café");
    assert_new_str_eq(text_safe("café", CHARSET_ASCII), "caf<U+00E9>");
}

TEST(tab_stops_count_cells_from_where_the_text_starts)
{
    g_autoptr(GString) out = g_string_new("12 ");
    text_append_safe(out, slice_of("日\tab\tc"), CHARSET_UTF8);
    ck_assert_str_eq(out->str, "12 日      ab      c");
}

TEST(wide_characters_take_two_cells_and_accents_none)
{
    ck_assert_uint_eq(text_width(slice_of("a日e\u0301")), 4);
}

TEST(fitting_splits_no_character_and_drops_no_accent)
{
    assert_slice_eq(text_fit(slice_of("日本語"), 5), "日本");
    assert_slice_eq(text_fit(slice_of("e\u0301x"), 1), "e\u0301");
    assert_slice_eq(text_fit(slice_of("abc"), 0), "");
}

#include "logs/clean.h"

#include "tests/unit/unit.h"

static void assert_cleaned(Slice raw, const char *expected)
{
    g_autoptr(GString) scratch = g_string_new(NULL);
    assert_slice_eq(clean_line(raw, scratch), expected);
}

TEST(escape_sequences_are_removed)
{
    const TextCase cases[] = {
        { "\033[1;31merror\033[0m: x \033[K", "error: x" },
        { "\033]0;title\atext", "text" },
        { "\033]8;;file:a\033\\link\033]8;;\033\\", "link" },
        { "\033(Bplain", "plain" },
        { "cut\033[3", "cut" },
        { "cut\033", "cut" },
        { "\033]never closed", "never closed" },
    };
    for (EACH(c, cases))
        assert_cleaned(slice_of(c->given), c->expected);
}

TEST(a_redrawn_line_keeps_its_last_state)
{
    assert_cleaned(BYTES("10%\r50%\r100%\r\n"), "100%");
}

TEST(a_wiped_line_keeps_its_last_state_with_or_without_escapes)
{
    assert_cleaned(BYTES("100%\r    \r"), "100%");
    assert_cleaned(BYTES("100%\r\033[K"), "100%");
    assert_cleaned(BYTES("100%\r    \r\033[K"), "100%");
}

TEST(indentation_stays_and_trailing_space_goes)
{
    assert_cleaned(BYTES("\t at main \r"), "\t at main");
}

TEST(nuls_and_marks_go_and_stray_bytes_are_latin1)
{
    assert_cleaned(BYTES("\0\0\ufeffcaf\xe9 café"), "café café");
}

TEST(any_bytes_come_out_as_utf8_without_escapes)
{
    const char pool[] = "\033[]\\\a\r m1\xc3\xa9\xed\xa0\xf4\x90\xff";
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autoptr(GString) scratch = g_string_new(NULL);
    for (int trial = 0; trial < 5000; trial++) {
        char raw[12];
        for (EACH(byte, raw))
            *byte = pool[g_rand_int_range(random, 0, sizeof pool)];
        Slice text = clean_line((Slice){ raw, sizeof raw }, scratch);
        ck_assert(g_utf8_validate_len(text.data, text.len, NULL));
        ck_assert_ptr_null(memchr(text.data, '\033', text.len));
    }
}

TEST(an_escape_is_found_at_any_place_of_a_line_of_any_length)
{
    for (size_t length = 1; length < 50; length++) {
        g_autofree char *plain = g_strnfill(length, '~');
        for (size_t place = 0; place <= length; place++) {
            g_autoptr(GString) line = g_string_insert(g_string_new(plain), (gssize)place, "\033c");
            assert_cleaned(slice_of_string(line), plain);
        }
    }
}

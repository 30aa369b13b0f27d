#include "base/decode.h"

#include "base/unpack.h"
#include "tests/unit/unit.h"

static void assert_decodes(Slice bytes, Slice expected)
{
    g_autoptr(Input) input = unit_input(bytes);
    g_autoptr(GString) text = decode_all(input, NULL);
    ck_assert(text && slice_equal(slice_of_string(text), expected));
}

TEST(a_byte_order_mark_is_dropped_and_utf16_converted)
{
    assert_decodes(BYTES("\xef\xbb\xbfhi"), BYTES("hi"));
    assert_decodes(BYTES("\xff\xfeh\0\xe9\0"), BYTES("hé"));
    assert_decodes(BYTES("\xfe\xff\0h\0\xe9"), BYTES("hé"));
}

TEST(utf16_is_known_without_a_mark)
{
    assert_decodes(BYTES("o\0k\0\n\0"), BYTES("ok\n"));
    assert_decodes(BYTES("\0o\0k\0\n"), BYTES("ok\n"));
}

TEST(its_first_line_does_not_decide_whether_a_text_is_utf16)
{
    g_autoptr(GString) narrow = g_string_new(NULL);
    g_autoptr(GString) wide = g_string_new(NULL);
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 24; i++) {
        slice_append(narrow, BYTES("a.c\0"));
        slice_append(wide, BYTES("\x36\x04"));
        g_string_append(text, "\u0436");
    }
    for (int i = 0; i < 400; i++) {
        g_string_append(narrow, "ok\n");
        slice_append(wide, BYTES("o\0k\0\n\0"));
        g_string_append(text, "ok\n");
    }
    assert_decodes(slice_of_string(narrow), slice_of_string(narrow));
    assert_decodes(slice_of_string(wide), slice_of_string(text));
}

TEST(a_lone_surrogate_becomes_the_replacement_character)
{
    assert_decodes(BYTES("\xff\xfe\x00\xdcx\0"), BYTES("\ufffdx"));
}

TEST(a_surrogate_pair_may_be_split_across_blocks)
{
    /* After the two bytes of the mark, every multiple of four falls within a pair. */
    g_autoptr(GString) utf16 = g_string_new("\xff\xfe");
    g_autoptr(GString) utf8 = g_string_new(NULL);
    for (int i = 0; i < 100000; i++) {
        slice_append(utf16, BYTES("\x3d\xd8\x00\xde"));
        g_string_append_unichar(utf8, 0x1f600);
    }
    assert_decodes(slice_of_string(utf16), slice_of_string(utf8));
}

TEST(nuls_colours_and_latin1_pass_as_text)
{
    Slice text = BYTES("\0\0\0\0\033[1m\033[31mcaf\xe9\033[0m\r\n");
    assert_decodes(text, text);
}

TEST(a_binary_file_is_refused)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Input) input = unit_input(BYTES("\177ELF\2\1\1\0\0\0\0\0\0\0\0\0\3\0>\0\1\0\0\0"));
    ck_assert_ptr_null(decode_all(input, &error));
    assert_error_has(error, "sample is a binary file");
}

TEST(plain_input_is_not_copied)
{
    g_autoptr(Input) input = unit_input(BYTES("text\n"));
    g_autoptr(Input) plain = decode_to_plain(input, NULL, NULL);
    ck_assert_ptr_eq(plain, input);
}

TEST(a_truncated_archive_yields_its_start_and_a_notice)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 100000; i++)
        g_string_append_printf(text, "line %d\n", i);
    g_autoptr(GBytes) gzip = gzip_compress(slice_of_string(text), NULL);
    g_autoptr(Input) input =
        unit_input((Slice){ g_bytes_get_data(gzip, NULL), g_bytes_get_size(gzip) / 2 });

    g_autoptr(Job) job = job_new(NULL, NULL);
    g_autoptr(Input) plain = decode_to_plain(input, job, NULL);
    ck_assert_ptr_nonnull(plain);
    g_autoptr(GString) start = decode_all(plain, NULL);
    ck_assert(start->len > 0 && start->len < text->len && g_str_has_prefix(text->str, start->str));

    g_autoptr(GPtrArray) notices = job_take_notices(job);
    ck_assert_uint_eq(notices->len, 1);
    ck_assert(g_str_has_prefix(notices->pdata[0], "sample is truncated"));
}

TEST(carriage_returns_end_lines_where_no_line_feed_does)
{
    assert_decodes(BYTES("a\rb\r"), BYTES("a\nb\n"));
    assert_decodes(BYTES("a\rb\n"), BYTES("a\nb\n"));
    assert_decodes(BYTES("\xff\xfeh\0\r\0i\0"), BYTES("h\ni"));
    assert_decodes(BYTES("a\r\n"), BYTES("a\r\n"));
    assert_decodes(BYTES("a\rb\nc"), BYTES("a\rb\nc"));
}

TEST(a_long_progress_bar_is_one_line)
{
    g_autoptr(GString) text = g_string_new(NULL);
    while (text->len < 500000)
        g_string_append(text, "50%\r");
    g_string_append(text, "\ndone\n");
    assert_decodes(slice_of_string(text), slice_of_string(text));
}

TEST(utf32_is_known_by_its_mark)
{
    assert_decodes(BYTES("\xff\xfe\0\0h\0\0\0"), BYTES("h"));
}

TEST(bytes_that_their_charset_does_not_allow_are_windows_1252)
{
    assert_new_str_eq(decode_text(BYTES("Ren\xe9 \x93né\x94 \xe2\x82"), NULL), "René “né” â‚");
    assert_new_str_eq(decode_text(BYTES("\xc4\xc1"), "KOI8-R"), "да");
    assert_new_str_eq(decode_text(BYTES("Ren\xe9"), "utf-8"), "René");
    assert_new_str_eq(decode_text(BYTES("Ren\xe9"), "../unheard-of"), "René");
}

TEST(any_bytes_become_utf8_and_utf8_stays)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(11);
    for (int trial = 0; trial < 100; trial++) {
        char bytes[3000];
        for (EACH(byte, bytes))
            *byte = (char)g_rand_int_range(random, 1, 256);
        g_autofree char *text = decode_text((Slice){ bytes, sizeof bytes }, NULL);
        ck_assert(g_utf8_validate(text, -1, NULL) && strlen(text) >= sizeof bytes);
        assert_new_str_eq(decode_text(slice_of(text), "UTF-8"), text);
    }
}

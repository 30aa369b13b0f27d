#include "base/reader.h"

#include "tests/unit/unit.h"

/* Each line as "number@offset:text", then ~ if it was cut, and $ if it was ended. */
static char *describe_lines(const char *text, size_t max_line)
{
    g_autoptr(Input) input = unit_input(slice_of(text));
    g_autoptr(Reader) reader = reader_new(input, max_line, NULL);
    GString *out = g_string_new(NULL);
    for (Line line; reader_next(reader, &line);)
        g_string_append_printf(out, "%zu@%u:%.*s%s%s", line.number, (unsigned)line.offset,
                               (int)line.text.len, line.text.data, line.is_cut ? "~" : "",
                               line.is_ended ? "$" : "");
    ck_assert(reader_finish(reader, NULL));
    ck_assert_uint_eq(reader_offset(reader), strlen(text));
    return g_string_free(out, false);
}

TEST(only_line_feeds_end_lines)
{
    assert_new_str_eq(describe_lines("a\r\n\nb\rc", 80), "1@0:a\r$2@3:$3@4:b\rc");
}

TEST(an_empty_file_has_no_line)
{
    assert_new_str_eq(describe_lines("", 80), "");
}

TEST(offsets_count_the_byte_order_mark)
{
    assert_new_str_eq(describe_lines("\ufeffa\nb\n", 80), "1@3:a$2@5:b$");
}

TEST(a_line_past_the_limit_is_cut_and_the_next_is_whole)
{
    assert_new_str_eq(describe_lines("abc\nabcd\nz\n", 3), "1@0:abc$2@4:abc~$3@9:z$");

    g_autofree char *huge = g_strnfill(1000000, 'x');
    g_autofree char *text = g_strconcat(huge, "\nz\n", NULL);
    assert_new_str_eq(describe_lines(text, 3), "1@0:xxx~$2@1000001:z$");
}

TEST(lines_that_span_blocks_are_joined)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(GString) text = g_string_new(NULL);
    while (text->len < 1000000)
        g_string_append_printf(text, "%*zu\n", g_rand_int_range(random, 0, 9000), text->len);

    g_autoptr(Input) input = unit_input(slice_of_string(text));
    g_autoptr(Reader) reader = reader_new(input, 9000, NULL);
    Slice rest = slice_of_string(text);
    for (Line line; reader_next(reader, &line);)
        ck_assert(slice_equal(line.text, slice_cut(&rest, '\n')));
    ck_assert_uint_eq(rest.len, 0);
}

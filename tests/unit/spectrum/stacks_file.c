#include "spectrum/stacks_file.h"

#include "base/decode.h"
#include "base/limits.h"
#include "record/stacks_writer.h"
#include "tests/unit/unit.h"

#define FAIL "test\tfail\tt\n"

static Spectrum *parse(const char *text, GError **error)
{
    g_autoptr(Input) input = unit_input(slice_of(text));
    g_autoptr(Spectrum) spectrum = spectrum_new();
    return stacks_file_read(spectrum, input, NULL, error) ? g_steal_pointer(&spectrum) : NULL;
}

/* The frames, outermost first, each followed by a bar. */
static char *frames(const Spectrum *spectrum, uint32_t stack)
{
    GString *text = g_string_new(NULL);
    for (; stack != STACK_ROOT; stack = spectrum_node(spectrum, stack)->caller) {
        uint32_t function = spectrum_node(spectrum, stack)->function;
        g_string_prepend_c(text, '|');
        g_string_prepend(text, names_get(spectrum->functions, function).data);
    }
    return g_string_free(text, false);
}

static char *only_stack(const Spectrum *spectrum, unsigned test)
{
    const GArray *udcs = spectrum_test(spectrum, test)->udcs;
    ck_assert_uint_eq(udcs->len, 1);
    return frames(spectrum, g_array_index(udcs, uint32_t, 0));
}

TEST(comments_blank_lines_and_crlf_are_passed_over)
{
    g_autoptr(Spectrum) spectrum =
        parse("# culprit stacks 1\r\n\r\ntest\tpass\tone\r\n# note\r\np:f;p:g\r\n", NULL);
    ck_assert_uint_eq(spectrum->passed, 1);
    ck_assert_str_eq(spectrum_test(spectrum, 0)->name, "one");
    assert_new_str_eq(only_stack(spectrum, 0), "p:f|p:g|");
}

TEST(percent_codes_are_undone_and_a_bare_percent_stays)
{
    g_autoptr(Spectrum) spectrum =
        parse("test\tfail\ta%09b\nx%3By:f%2541;p:operator%;p:g%3b\n", NULL);
    ck_assert_str_eq(spectrum_test(spectrum, 0)->name, "a\tb");
    assert_new_str_eq(only_stack(spectrum, 0), "x;y:f%41|p:operator%|p:g;|");
}

TEST(a_crash_line_is_kept_apart_and_may_be_empty)
{
    g_autoptr(Spectrum) spectrum = parse(FAIL "p:f\ncrash\tp:f;p:g\n" FAIL "crash\t\n", NULL);
    assert_new_str_eq(only_stack(spectrum, 0), "p:f|");
    assert_new_str_eq(frames(spectrum, spectrum_test(spectrum, 0)->crash), "p:f|p:g|");
    ck_assert_uint_eq(spectrum_test(spectrum, 1)->crash, STACK_ROOT);
}

TEST(an_error_names_its_place_and_cause)
{
    const TextCase cases[] = {
        { "", "sample is empty" },
        { "# culprit stacks 1\n", "sample holds no test" },
        { "# culprit stacks 2\n", "sample:1: this is version 2" },
        { "p:f\n", "sample:1: expected test<TAB>" },
        { "test\tskip\tt\n", "sample:1: the test's result is 'skip'" },
        { "test fail t\n", "sample:1: the fields are separated by spaces" },
        { FAIL "p:f;main\n", "sample:2: 'main' is not a frame" },
        { FAIL "p:\n", "sample:2: 'p:' is not a frame" },
        { FAIL "p:f;p:g\np:f;\n", "sample:3: '' is not a frame" },
        { FAIL "p:f;sr", "sample:2: the file looks truncated" },
    };
    for (EACH(c, cases)) {
        g_autoptr(GError) error = NULL;
        ck_assert_ptr_null(parse(c->given, &error));
        assert_error_has(error, c->expected);
    }
}

TEST(a_line_past_the_limit_is_refused)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *name = g_strnfill(LIMIT_STACK_BYTES, 'f');
    g_autofree char *text = g_strconcat(FAIL "p:", name, "\n", NULL);
    ck_assert_ptr_null(parse(text, &error));
    assert_error_has(error, "sample:2: the line is longer");
}

TEST(a_stack_reads_the_same_whatever_came_before_it)
{
    /* Few frames, each the start of another, so that neighbours often begin alike. */
    const TextCase pool[] = { { "p:f", "p:f|" }, { "p:ff", "p:ff|" }, { "p:f%3B", "p:f;|" } };
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GPtrArray) expected = g_ptr_array_new_with_free_func(g_free);
    while (expected->len < 3000) {
        GString *stack = g_string_new(NULL);
        g_string_append(text, FAIL);
        for (int left = g_rand_int_range(random, 1, 6); left-- > 0;) {
            const TextCase *frame = &pool[g_rand_int_range(random, 0, G_N_ELEMENTS(pool))];
            g_string_append_printf(text, "%s%c", frame->given, left ? ';' : '\n');
            g_string_append(stack, frame->expected);
        }
        g_ptr_array_add(expected, g_string_free(stack, false));
    }

    g_autoptr(Spectrum) spectrum = parse(text->str, NULL);
    for (unsigned i = 0; i < expected->len; i++)
        assert_new_str_eq(only_stack(spectrum, i), expected->pdata[i]);
}

TEST(a_kind_holds_until_the_next_or_another_header)
{
    g_autoptr(Spectrum) spectrum = parse(
        FAIL "# recorded first-hits\r\n" FAIL "# recorded on Monday\n" FAIL "# recorded hits\n" FAIL
             "# recorded stacks\n" FAIL "# recorded hits\n# culprit stacks 1\n" FAIL,
        NULL);
    const StacksKind kinds[] = { STACKS_ALL,  STACKS_FIRST_HITS, STACKS_FIRST_HITS,
                                 STACKS_HITS, STACKS_ALL,        STACKS_ALL };
    for (unsigned i = 0; i < G_N_ELEMENTS(kinds); i++)
        ck_assert_int_eq(spectrum_test(spectrum, i)->kind, kinds[i]);
}

TEST(an_exit_line_without_a_stack_is_a_comment)
{
    g_autoptr(Spectrum) spectrum =
        parse("# exit\tp:early\n" FAIL "p:f\n# exit\tp:f;p:g\n" FAIL
              "# exit\tcode 3\n# exit\tp:h;oops\n# exit\tp:h;\n# exit\t\n",
              NULL);
    assert_new_str_eq(only_stack(spectrum, 0), "p:f|");
    assert_new_str_eq(frames(spectrum, spectrum_test(spectrum, 0)->exit), "p:f|p:g|");
    ck_assert_uint_eq(spectrum_test(spectrum, 1)->exit, STACK_ROOT);
    ck_assert_uint_eq(names_count(spectrum->functions), 2);
}

TEST(kinds_exits_and_the_order_of_hits_are_written_as_they_were_read)
{
    const char *text = "# culprit stacks 1\n" FAIL "p:a\np:z\n"
                       "# recorded first-hits\n" FAIL "p:z\np:m;p:b\np:a\ncrash\tp:a\n"
                       "# exit\tp:m;p:x%3B\n" FAIL "# recorded hits\n" FAIL "p:a\n"
                       "# recorded stacks\n" FAIL;
    g_autoptr(Spectrum) spectrum = parse(text, NULL);
    g_autoptr(Input) written = stacks_write(spectrum, NULL);
    g_autoptr(GString) again = decode_all(written, NULL);
    ck_assert_str_eq(again->str, text);
}

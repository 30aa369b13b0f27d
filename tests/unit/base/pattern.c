#include "base/pattern.h"

#include "tests/unit/unit.h"

static bool finds(const char *source, PatternCase letter_case, const char *subject)
{
    g_autoptr(Pattern) pattern = pattern_new(source, letter_case, NULL);
    return pattern_find(pattern, slice_of(subject), 0);
}

TEST(smart_case_ignores_case_until_the_pattern_has_a_capital)
{
    ck_assert(finds("error", PATTERN_SMART_CASE, "ERROR"));
    ck_assert(finds("err\\S+", PATTERN_SMART_CASE, "ERROR"));
    ck_assert(!finds("Error", PATTERN_SMART_CASE, "ERROR"));
    ck_assert(!finds("error", PATTERN_EXACT_CASE, "ERROR"));
}

TEST(a_bad_pattern_is_a_usage_error_that_quotes_it)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(pattern_new("main(", PATTERN_EXACT_CASE, &error));
    ck_assert(error_is(error, ERROR_USAGE));
    assert_error_has(error, "'main('");
}

TEST(a_runaway_search_gives_up_and_is_remembered)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(Pattern) pattern = pattern_builtin("^(a+)+$");
    g_autofree char *subject = g_strnfill(60, 'a');
    subject[59] = '!';

    ck_assert(pattern_check(pattern, NULL));
    ck_assert(!pattern_find(pattern, slice_of(subject), 0));
    ck_assert(pattern_find(pattern, slice_of("a"), 0));
    ck_assert(!pattern_check(pattern, &error));
    assert_error_has(error, "backtracks too much");
}

TEST(a_subject_may_hold_any_bytes)
{
    g_autoptr(Pattern) pattern = pattern_builtin("id=(\\d+)");
    ck_assert(pattern_find(pattern, BYTES("\xff\0 id=42"), 0));
    assert_slice_eq(pattern_capture(pattern), "42");
    ck_assert_ptr_null(pattern_group(pattern, 2).data);
}

TEST(replacing_takes_the_capture_or_else_the_whole_match)
{
    const struct {
        const char *source, *subject, *expected;
    } cases[] = {
        { "\\d+", "1 and 23", "# and #" }, { "id=(\\w+)", "id=a, id=b.", "id=#, id=#." },
        { "x(y)|z", "xy z", "x# #" },      { "b*", "abba", "a#a" },
        { "q", "none", "none" },
    };
    for (EACH(c, cases)) {
        g_autoptr(Pattern) pattern = pattern_builtin(c->source);
        g_autoptr(GString) out = g_string_new(NULL);
        pattern_replace(pattern, slice_of(c->subject), "#", out);
        ck_assert_str_eq(out->str, c->expected);
    }
}

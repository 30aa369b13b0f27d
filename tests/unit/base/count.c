#include "base/count.h"

#include "tests/unit/unit.h"

TEST(digits_are_grouped_by_threes_from_the_right)
{
    static const struct {
        size_t count;
        const char *text;
    } cases[] = { { 0, "0" }, { 999, "999" }, { 1000, "1,000" }, { 123456789, "123,456,789" } };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        CountText written = count_text(cases[i].count);
        ck_assert_str_eq(written.text, cases[i].text);
    }
}

TEST(a_share_of_lines_reads_as_one_would_say_it)
{
    static const struct {
        size_t part, whole;
        const char *text;
    } cases[] = { { 1, 1, "the only line" },
                  { 2, 2, "both lines" },
                  { 4, 4, "all 4 lines" },
                  { 1, 2, "1 of the 2 lines" } };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *written = count_of_lines(cases[i].part, cases[i].whole);
        ck_assert_str_eq(written, cases[i].text);
    }
}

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

#include "szz/assist_prompt.h"

#include "tests/unit/unit.h"

TEST(a_long_function_is_shown_around_its_focus)
{
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(ShownLine));
    for (uint32_t number = 1; number <= 9000; number++) {
        ShownLine line = { number, "count++;" };
        g_array_append_val(lines, line);
    }
    g_autofree char *prompt = prompt_for_lines("", "a.c", lines, 4999);

    uint32_t first = g_array_index(lines, ShownLine, 0).number;
    ck_assert_uint_le(strlen(prompt), MOST_PROMPT_BYTES);
    ck_assert_uint_eq(first + lines->len / 2, 5000);
    ck_assert_ptr_nonnull(strstr(prompt, "\n5000: count++;\n"));
}

#include "szz/assist_prompt.h"

#include "tests/unit/unit.h"

TEST(a_message_loses_what_could_name_the_origin)
{
    static const TextCase cases[] = {
        { "Fix it\n\nFixes: 2508e12abc34 (\"Add it\")\nAcked-by: A <a@example.invalid>", "Fix it" },
        { "Fix it\n\nFixes: 2508e12 (\"Add\nit\")\nCc: stable\nFixes: 2508e13 Add\n  it",
          "Fix it" },
        { "Broken by 2508e12 (Add f(x), 2020).", "Broken by ." },
        { "Since v1.0-3-g2508e12, \"Add\nit\" or \xe2\x80\x9c"
          "Add\xe2\x80\x9d.",
          "Since v1.0-3-,  or ." },
        { "Revert \"Revert \"Add it\"\"", "Revert" },
        { "net: fix f(x) for 65536 bytes", "net: fix f(x) for 65536 bytes" },
    };
    for (EACH(row, cases))
        assert_new_str_eq(prompt_blind_message(row->given), row->expected);
}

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

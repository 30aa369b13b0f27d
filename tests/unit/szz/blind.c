#include "szz/blind.h"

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
        assert_new_str_eq(message_blind_phrases(row->given), row->expected);
}

TEST(a_paragraph_that_makes_a_claim_counts_for_nothing)
{
    assert_new_str_eq(message_blind("Fix \"it\" now\n\nSince 2508e12 it\nhangs.\n\nWait.\nCc: x"),
                      "Fix   now\n\nWait.");
}

#include "szz/sentences.h"

#include "tests/unit/szz/hashes.h"

TEST(the_examples_of_rosa_et_al_are_judged_as_they_judge_them)
{
    static const TextCase cases[] = {
        { "fixes a search bug introduced by 2508e12", "2508e12" },
        { "Improving feature introduced in 2508e12 and fixed a bug", "" },
        { "Remove attempt to fix error introduced in 2f780609", "" },
        { "Add tests for the fix of the bug introduced in 2f780609", "" },
        { "This definitely fixes the bug I tried to fix in commit 26f3fe2", "" },
    };
    for (EACH(row, cases))
        assert_hashes_eq(sentences_find_hashes, row);
}

TEST(h1_drops_a_hash_that_starts_its_sentence_or_is_reverted)
{
    static const TextCase cases[] = {
        { "2508e12 introduced a bug, which this fixes", "" },
        { "Revert the fix for the bug introduced in 2508e12", "" },
        { "Fix a bug introduced in 2508e12 by reverting 26f3fe2", "2508e12" },
        { "Revert 26f3fe2, for a crash caused by 2508e12", "2508e12" },
        { "Reapply \"Fix a bug introduced in 2508e12\"", "" },
    };
    for (EACH(row, cases))
        assert_hashes_eq(sentences_find_hashes, row);
}

TEST(h2_needs_a_fix_or_a_bug_before_the_hash)
{
    static const TextCase cases[] = {
        { "The bug was introduced in\ncommit 2508e12, so fix it.", "2508e12" },
        { "Fix a crash (caused by commit: 2508e12)", "2508e12" },
        { "tests: Fix a test failure introduced by 2508e12", "2508e12" },
        { "Fix bugs introduced in 2508e12 (Add it.) and 26f3fe2", "2508e12 26f3fe2" },
        { "Fix the build\n\nThis was introduced in 2508e12.", "2508e12" },
        { "It does not start, a regression from 2508e12", "2508e12" },
        { "It had no tests, so it was broken by 2508e12", "2508e12" },
        { "The test failure was introduced in 2508e12", "2508e12" },
        { "Use the call introduced in 2508e12. It fixes a bug.", "" },
        { "Add a test for the bug introduced in 2508e12", "" },
        { "This does not fix the bug introduced in 2508e12", "" },
    };
    for (EACH(row, cases))
        assert_hashes_eq(sentences_find_hashes, row);
}

TEST(h3_needs_both_before_the_hash_and_no_stop_word)
{
    static const TextCase cases[] = {
        { "Fix bug in commit 2508e12, which was hasty", "2508e12" },
        { "Fix a leak on exit since 2508e12", "2508e12" },
        { "Fix the call in 2508e12, a bug", "" },
        { "Fix a bug as in 2508e12", "" },
        { "Seems to fix the bug in 2508e12", "" },
        { "Fix a leak. It has been tidy since 2508e12", "" },
        { "- Fix a leak\n- Drop what is unused since 2508e12", "" },
        { "Fix the bug by 2508e12", "" },
    };
    for (EACH(row, cases))
        assert_hashes_eq(sentences_find_hashes, row);
}

TEST(a_fix_is_told_by_its_subject_or_by_a_claim_in_its_body)
{
    static const char *const messages[] = {
        "Fix the length check",
        "fix(parser): accept an empty frame",
        "Check the length\n\nThis fixes a crash.",
        "Check the length\n\nFixes: #12",
    };
    for (EACH(message, messages))
        ck_assert_msg(sentences_tell_of_fix(slice_of(*message)), "%s", *message);
}

TEST(reverts_cosmetics_and_mere_mentions_are_no_fixes)
{
    static const char *const messages[] = {
        "",
        "Add a prefix to fixed-size frames",
        "Fix a typo",
        "Revert \"Fix a crash\"\n\nThis reverts commit 2508e12.",
        "Tidy up\n\nThe crash was fixed long ago.",
        "Cover frames\n\nAdd a test for the fix of the crash.",
    };
    for (EACH(message, messages))
        ck_assert_msg(!sentences_tell_of_fix(slice_of(*message)), "%s", *message);
}

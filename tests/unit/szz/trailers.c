#include "szz/trailers.h"

#include "tests/unit/szz/hashes.h"

TEST(a_trailer_has_many_forms)
{
    static const TextCase cases[] = {
        { "Fix it\n\nFixes: 2508e12abc34 (\"Add it\")\nAcked-by: A", "2508e12abc34" },
        { "Fixes: commit fda789fda", "fda789fda" },
        { "Fixes: fda798fda: Add it", "fda798fda" },
        { "Fixes: 7598e8700e9a(drm/i915/gvt:", "7598e8700e9a" },
        { "FIXES:2508E12", "2508E12" },
        { "    fixed : 2508e12.\r\n", "2508e12" },
        { "* Fixes: `2508e12`", "2508e12" },
        { "Fixes 2508e12 (\"Add it\")", "2508e12" },
        { "Fixes: (\"Add it\") 2508e12", "2508e12" },
        { "Introduced-by: 2508e12", "2508e12" },
        { "Fixes: https://example.org/o/n/commit/2508e12#diff-26f3fe2", "2508e12" },
        { "Fixes: <https://example.org/n.git/commit/?id=2508e12>", "2508e12" },
    };
    for (EACH(row, cases))
        assert_hashes_eq(trailers_find_hashes, row);
}

TEST(a_trailer_may_list_several_hashes_and_wrap)
{
    static const TextCase cases[] = {
        { "Fixes: 2508e12\nFixes: 26f3fe2", "2508e12 26f3fe2" },
        { "Fixes: #12, 2508e12 and 26f3fe2", "2508e12 26f3fe2" },
        { "Fixes: 2508e12 (\"Add\n f()\"),\n  26f3fe2 (Use f())", "2508e12 26f3fe2" },
        { "Fixes:\n - 2508e12\n - 26f3fe2", "2508e12 26f3fe2" },
        { "Fixes: 2508e12 (\"Add it\nFixes: 26f3fe2 (\"Use it\")", "2508e12 26f3fe2" },
    };
    for (EACH(row, cases))
        assert_hashes_eq(trailers_find_hashes, row);
}

TEST(a_hash_after_the_list_or_in_a_subject_is_not_declared)
{
    static const TextCase cases[] = {
        { "Fixes: 2508e12 (\"Revert 26f3fe2\")", "2508e12" },
        { "Fixes: 2508e12 Revert 26f3fe2", "2508e12" },
        { "Fixes: 2508e12\nUpstream: 26f3fe2", "2508e12" },
        { "Fixes: 2508e12\n\n26f3fe2 did the same.", "2508e12" },
    };
    for (EACH(row, cases))
        assert_hashes_eq(trailers_find_hashes, row);
}

TEST(other_numbers_are_no_hashes)
{
    static const TextCase cases[] = {
        { "Fixes: #1234567", "" },
        { "Fixes: rhbz 1999090", "" },
        { "Fixes: RHEL-1310701", "" },
        { "Fixes: http://bugs.example.org/show_bug.cgi?id=8718200", "" },
        { "Fixes: https://example.org/o/commitlint/issues/1234567", "" },
        { "Fixes: 07046e91-30a6-4862-9048-1a76b5a88a5b", "" },
        { "Fixes: 9233ce (\"Too short\")", "" },
        { "Fixes: 0123456789abcdef0123456789abcdef012345678", "" },
        { "Nothing here\nfixes 2508e12 yet", "" },
        { "Fixes:", "" },
    };
    for (EACH(row, cases))
        assert_hashes_eq(trailers_find_hashes, row);
}

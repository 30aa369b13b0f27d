#include "source/test_path.h"

#include "tests/unit/unit.h"

TEST(tests_and_frameworks_are_told_by_their_names)
{
    static const char *const tests[] = { "tests/a.c",
                                         "lib/test/util.h",
                                         "src/test_parse.c",
                                         "src/parse-test.c",
                                         "api_test/main.c",
                                         "ParseTest.cpp",
                                         "test1.c",
                                         "vendor/unity.c",
                                         "t/basic.c",
                                         "benches/sum.rs",
                                         "subprojects/Catch2-3.4.0/src/a.cpp",
                                         "extern/catch_amalgamated.cpp",
                                         "vendor/github.com/stretchr/testify/assert/a.go" };
    static const char *const products[] = { "src/testing.c",    "latest/a.c",       "contest.c",
                                            "src/check_disk.c", "src/attest_key.c", "t.c" };
    for (size_t i = 0; i < G_N_ELEMENTS(tests); i++)
        ck_assert_msg(path_is_test(tests[i]), "%s", tests[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(products); i++)
        ck_assert_msg(!path_is_test(products[i]), "%s", products[i]);
}

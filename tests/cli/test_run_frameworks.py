"""culprit run cuts a program into the cases of its framework."""
from support.native import AREA, CRASHED, HUNG, PERIMETER, NativeCase, Test

CHECK = """
#include <check.h>
#include <stdlib.h>
#include "shape.h"
START_TEST(square) { ck_assert_int_eq(area(3, 3), 9); } END_TEST
START_TEST(oblong) { ck_assert_int_eq(area(2, _i), 2 * _i); } END_TEST
START_TEST(fence) { ck_assert_int_eq(perimeter(2, 3), 10); } END_TEST
START_TEST(quits) { exit(volume(2)); } END_TEST
START_TEST(null) { peek(0); } END_TEST
START_TEST(hangs) { settle(); } END_TEST
int main(void)
{
    Suite *suite = suite_create("shape");
    TCase *all = tcase_create("all");
    suite_add_tcase(suite, all);
    tcase_set_timeout(all, 0);
    tcase_add_test(all, square);
    tcase_add_loop_test(all, oblong, 1, 3);
    tcase_add_test(all, fence);
    MORE
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    return srunner_ntests_failed(runner) > 0;
}
"""
CHECK_CASES = {
    "tests/t/square": Test("pass", AREA),
    "tests/t/oblong": Test("fail", AREA),
    "tests/t/oblong+": Test("pass", AREA),
    "tests/t/fence": Test("pass", PERIMETER),
}

CMOCKA = """
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <cmocka.h>
#include "shape.h"
static int prepare(void **state) { return perimeter(0, 0); }
static void square(void **state) { assert_int_equal(area(3, 3), 9); }
static void oblong(void **state) { assert_int_equal(area(2, 3), 6); }
static void null(void **state) { peek(0); }
static void later(void **state) { skip(); }
int main(void)
{
    const struct CMUnitTest all[] = {
        cmocka_unit_test(oblong), cmocka_unit_test(null), cmocka_unit_test(later),
        cmocka_unit_test_setup(square, prepare), cmocka_unit_test(square),
    };
    return cmocka_run_group_tests(all, NULL, NULL) != 0;
}
"""

GOOGLETEST = """
#include <gtest/gtest.h>
#include "shape.h"
struct Fenced : testing::Test { void SetUp() override { perimeter(1, 1); } };
struct Area : testing::TestWithParam<int> {};
TEST(Plain, Square) { EXPECT_EQ(area(3, 3), 9); }
TEST(Plain, Later) { GTEST_SKIP(); }
TEST_F(Fenced, Oblong) { EXPECT_EQ(area(2, 3), 6); }
TEST_P(Area, Of) { EXPECT_EQ(area(2, GetParam()), 2 * GetParam()); }
INSTANTIATE_TEST_SUITE_P(Low, Area, testing::Values(1, 2));
struct Last : testing::TestWithParam<int> {};
TEST_P(Last, Null) { peek(nullptr); }
INSTANTIATE_TEST_SUITE_P(Once, Last, testing::Values(0));
"""

# Debian has no Unity. This stand-in has only the names and the jump that a recording depends on.
UNITY = """
#include <setjmp.h>
static jmp_buf abort_frame;
static int failures;
void setUp(void);
void UnityTestResultsFailBegin(void) { failures++; }
void UnityAssert(int ok) { if (!ok) { UnityTestResultsFailBegin(); longjmp(abort_frame, 1); } }
void UnityIgnore(void) { longjmp(abort_frame, 1); }
void UnityConcludeTest(void) {}
int UnityEnd(void) { return failures; }
void UnityDefaultTestRun(void (*body)(void))
{
    if (!setjmp(abort_frame)) { setUp(); body(); }
    UnityConcludeTest();
}
"""
UNITY_TESTS = """
#include "../vendor/unity.c"
#include "shape.h"
void setUp(void) {}
static void square(void) { UnityAssert(area(3, 3) == 9); }
static void oblong(void) { UnityAssert(area(2, 3) == 6); }
static void later(void) { UnityIgnore(); }
static void fence(void) { UnityAssert(perimeter(2, 3) == 10); }
static void null(void) { peek(0); }
int main(void)
{
    void (*all[])(void) = { oblong, square, later, fence, MORE };
    for (unsigned i = 0; i < sizeof all / sizeof *all; i++)
        UnityDefaultTestRun(all[i]);
    return UnityEnd();
}
"""


class Frameworks(NativeCase):
    def record_check(self, more, *options):
        return self.record_program(
            CHECK.replace("MORE", more), *options, libraries="$(pkg-config --libs check)"
        )

    def test_check_with_a_crash_a_hang_and_an_expected_exit(self):
        more = "tcase_add_test(all, hangs); tcase_add_exit_test(all, quits, 8);"
        tests = self.record_check(more + "tcase_add_test(all, null);", "--timeout", "2")
        quits = Test("pass", {"volume;times", "volume;area;times"})
        self.assertEqual(
            tests,
            {**CHECK_CASES, "tests/t/quits": quits, "tests/t/null": CRASHED, "tests/t/hangs": HUNG},
        )
        self.assertIn("killed 1 process ", self.done.stderr)

    def test_check_when_it_is_silent_or_does_not_fork(self):
        self.record_check("")
        self.assertEqual(self.record("tests/t", CK_VERBOSITY="silent"), CHECK_CASES)
        for verbosity in ("normal", "silent"):
            tests = self.record("tests/t", CK_FORK="no", CK_VERBOSITY=verbosity)
            self.assertEqual(tests, CHECK_CASES)

    def test_cmocka(self):
        expected = {
            "tests/t/oblong": Test("fail", AREA),
            "tests/t/null": CRASHED,
            "tests/t/square": Test("pass", AREA | PERIMETER),
            "tests/t/square+": Test("pass", AREA),
        }
        self.assertEqual(self.record_program(CMOCKA, libraries="-lcmocka"), expected)
        self.assertIn("[  FAILED  ] oblong", self.done.stdout)
        self.assertEqual(self.record("tests/t >results.txt 2>&1"), expected)

        self.assertEqual(self.record("CMOCKA_MESSAGE_OUTPUT=xml tests/t"), expected)

        # With a file of XML it prints nothing, so its jumps tell the failures.
        tests = self.record("CMOCKA_MESSAGE_OUTPUT=xml CMOCKA_XML_FILE=r.xml tests/t; exit 1")
        for name in ("tests/t/oblong", "tests/t/null", "tests/t/square+"):
            self.assertEqual(tests[name], expected[name])

    def test_googletest_with_parameters_and_a_crash(self):
        expected = {
            "tests/t/Plain.Square": Test("pass", AREA),
            "tests/t/Fenced.Oblong": Test("fail", AREA | PERIMETER),
            "tests/t/Low/Area.Of/0": Test("fail", AREA),
            "tests/t/Low/Area.Of/1": Test("pass", AREA),
            "tests/t/Once/Last.Null/0": CRASHED,
        }
        for compiler in ("g++", "clang++"):
            with self.subTest(compiler):
                tests = self.record_program(
                    GOOGLETEST,
                    build=compiler,
                    name="t.cc",
                    libraries="-lgtest -lgtest_main -pthread",
                    status=139,
                )
                self.assertEqual(tests, expected)
        self.assertEqual(self.record("GTEST_COLOR=yes tests/t; exit 1"), expected)

        # Only the failures are printed, so a case that passes is named by its class.
        tests = self.record("GTEST_BRIEF=1 GTEST_FILTER='Plain.*:Fenced.*' tests/t")
        verdicts = {name: test.verdict for name, test in tests.items()}
        self.assertEqual(
            verdicts, {"tests/t/Plain_Square_Test": "pass", "tests/t/Fenced.Oblong": "fail"}
        )

    def test_unity_up_to_a_crash(self):
        self.write("vendor/unity.c", UNITY)
        expected = {
            "tests/t/oblong": Test("fail", AREA),
            "tests/t/square": Test("pass", AREA),
            "tests/t/fence": Test("pass", PERIMETER),
        }
        for build in ("cc", "cc -O2", "clang -O2"):
            tests = self.record_program(UNITY_TESTS.replace("MORE", ""), build=build)
            self.assertEqual(tests, expected)
        tests = self.record_program(UNITY_TESTS.replace("MORE", "null, square"), status=139)
        self.assertEqual(tests, {**expected, "tests/t/null": CRASHED})

    def test_a_program_that_fails_though_its_cases_pass_is_one_test(self):
        self.write("vendor/unity.c", UNITY)
        source = UNITY_TESTS.replace("oblong, square, later, fence, MORE", "square, fence")
        tests = self.record_program(source.replace("return UnityEnd()", "return 1"))
        self.assertEqual(tests, {"tests/t": Test("fail", AREA | PERIMETER)})
        self.assertIn("none of its 2 cases", self.done.stderr)

"""culprit run cuts a program into the cases of its framework."""
import json

from support.native import AREA, CRASHED, HUNG, PERIMETER, NativeCase, Test, program

# Of the tests and the framework. -O2 inlines their helpers, and turns last calls into jumps.
BUILDS = [f"{cc} {flags}" for cc in ("cc", "clang") for flags in ("-O0 -g", "-O2 -g", "-O2")]

# times() has only the stack of its first hit in a case.
FENCED_AREA = PERIMETER | {"area"}
AREA_THEN_FENCE = AREA | {"perimeter;plus"}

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
__attribute__((noinline)) static void check_fence(int side)
{
    assert_int_equal(perimeter(side, 1), 0);
}
static void fence(void **state) { check_fence(!state); }
int main(void)
{
    const struct CMUnitTest all[] = {
        cmocka_unit_test(oblong), cmocka_unit_test(null), cmocka_unit_test(later),
        cmocka_unit_test(fence),
        cmocka_unit_test_setup(square, prepare), cmocka_unit_test(square),
    };
    return cmocka_run_group_tests(all, NULL, NULL) != 0;
}
"""

CMOCKA_CASES = {
    "tests/t/oblong": Test("fail", AREA),
    "tests/t/null": CRASHED,
    "tests/t/fence": Test("fail", PERIMETER),
    "tests/t/square": Test("pass", AREA | PERIMETER),
    "tests/t/square+": Test("pass", AREA),
}

# Debian has no source of cmocka. This stand-in has only the function that a recording depends on.
BUILT_IN_CMOCKA = """
#include <setjmp.h>
#include <stdio.h>
#include "shape.h"
typedef void Step(void);
static jmp_buf out;
static int cmocka_run_one_test_or_fixture(const char *name, Step *test, Step *setup, Step *teardown)
{
    if (setjmp(out))
        return printf("[  FAILED  ] %s\\n", name);
    (test ? test : setup ? setup : teardown)();
    return test && !printf("[       OK ] %s\\n", name);
}
static void prepare(void) { perimeter(0, 0); }
static void finish(void) { volume(1); }
static void square(void) { area(3, 3); }
static void oblong(void) { if (area(2, 3) != 6) longjmp(out, 1); }
int main(void)
{
    cmocka_run_one_test_or_fixture("oblong", oblong, 0, 0);
    cmocka_run_one_test_or_fixture("oblong", 0, 0, finish);
    cmocka_run_one_test_or_fixture("square", 0, prepare, 0);
    cmocka_run_one_test_or_fixture("square", square, 0, 0);
    return 1;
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
TEST(Plain, Dies) { EXPECT_DEATH(peek(nullptr), ""); }
struct Last : testing::TestWithParam<int> {};
TEST_P(Last, Null) { peek(nullptr); }
INSTANTIATE_TEST_SUITE_P(Once, Last, testing::Values(0));
"""

DOCTEST_AND_CATCH = """
#include <cstdlib>
#include "shape.h"
TEST_CASE("a square, [whole]") { CHECK(area(3, 3) == 9); }
TEST_CASE("an oblong")
{
    PART("fenced") { CHECK(perimeter(2, 3) == 10); }
    PART("filled") { REQUIRE(area(2, 3) == 6); }
}
TEST_CASE("known" MAY_FAIL) { CHECK(area(1, 2) == 2); }
TEST_CASE("throws") { throw perimeter(1, 1); }
TEST_CASE("last")
{
    if (getenv("QUIT"))
        exit(area(2, 2));
    if (getenv("CRASH"))
        peek(nullptr);
}
"""
REPORTED_CASES = {
    "tests/t/a square, [whole]": Test("pass", AREA),
    "tests/t/an oblong": Test("fail", FENCED_AREA),
    "tests/t/throws": Test("fail", PERIMETER),
    "tests/t/last": Test("pass", set()),
}

# Debian has no Catch2 3. This stand-in has only the names and layouts that a recording depends on.
CATCH3 = """
#include <string>
#include "shape.h"
namespace Catch {
struct TestCaseInfo { std::string name; int height; };
struct TestCaseHandle { const TestCaseInfo *info; };
struct Totals { long assertions[4], passed, failed; };
struct TestCaseStats { const TestCaseInfo *info; Totals totals; };
struct ConsoleReporter { void testCaseEnded(const TestCaseStats &) {} };
struct RunContext { Totals runTest(const TestCaseHandle &); };
void throw_test_skip_exception() {}
Totals RunContext::runTest(const TestCaseHandle &test)
{
    bool passed = area(1, test.info->height) == test.info->height;
    ConsoleReporter().testCaseEnded({ test.info, { {}, passed, !passed } });
    return {};
}
}
int main()
{
    for (Catch::TestCaseInfo info : { Catch::TestCaseInfo{ "one", 1 }, { "two", 2 } })
        Catch::RunContext().runTest({ &info });
    return 1;
}
"""

# Debian has no Unity. This stand-in has only the names, the state and the jump that a recording
# depends on, and prints nothing.
UNITY = """
#include <setjmp.h>
#include <string.h>
struct {
    const char *file, *name;
#ifndef UNITY_EXCLUDE_DETAILS
    const char *details[2];
#endif
    unsigned long line, tests, failures, ignores, has_failed, is_ignored;
    jmp_buf abort_frame;
} Unity;
typedef void Step(void);
void setUp(void);
static void UnityTestResultsFailBegin(void) { Unity.has_failed = 1; }
void UnityAssert(int ok)
{
    if (!ok) { UnityTestResultsFailBegin(); longjmp(Unity.abort_frame, 1); }
}
void UnityIgnore(void) { Unity.is_ignored = 1; longjmp(Unity.abort_frame, 1); }
void UnityConcludeTest(void)
{
    Unity.failures += Unity.has_failed;
    Unity.ignores += Unity.is_ignored;
    Unity.has_failed = Unity.is_ignored = 0;
}
int UnityEnd(void) { return Unity.failures; }
#define RUN(setup) \\
    Unity.name = name, Unity.line = 7, Unity.tests++; \\
    if (!setjmp(Unity.abort_frame)) { setup(); body(); } \\
    UnityConcludeTest();
void UnityDefaultTestRun(Step *body, const char *name) { RUN(setUp) }
static void run_test(Step *body, const char *name) { RUN(setUp) }
void UnityTestRunner(Step *setup, Step *body, Step *teardown, const char *name)
{
    if (!strstr(name, "fence")) { RUN(setup) }
}
#define PLAIN(body) UnityDefaultTestRun(body, #body);
#define GENERATED(body) run_test(body, #body "(1)");
#define FIXTURE(body) UnityTestRunner(setUp, body, 0, "TEST(shape, " #body ")");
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
int main(void) { CASES return UnityEnd(); }
"""


def unity_tests(**runners):
    calls = [f"{runner}({name})" for runner, names in runners.items() for name in names.split()]
    return UNITY_TESTS.replace("CASES", " ".join(calls))


HARNESS = """
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>
#include "shape.h"
int failures;
#define CHECK(condition) if (!(condition)) failures += printf("%d FAILED\\n", __LINE__) > 0
#define RUN(test) printf("%s: %s\\n", #test, test() ? (failures++, "failed") : "ok")
#define FORK(test) if (!fork()) _exit(test()); wait(&status); failures += status != 0
LINKAGE int test_side(int side) { return perimeter(side, side) != 4 * side; }
LINKAGE int test_fence(void) { return test_side(2); }
LINKAGE int test_square(void) { return area(3, 3) != 9; }
LINKAGE int test_oblong(void) { return area(2, 3) != 6; }
LINKAGE void test_checked(void) { CHECK(area(2, 3) == 6); }
LINKAGE void test_quits(void) { exit(area(1, 1)); }
LINKAGE void test_null(void) { peek(0); }
int main(void) { int status; BODY; return failures > 0; }
"""
HARNESS_CASES = {
    "tests/t/test_fence": Test("pass", PERIMETER),
    "tests/t/test_oblong": Test("fail", AREA),
    "tests/t/test_square": Test("pass", AREA),
}


def harness(body, linkage="__attribute__((noinline))"):
    return HARNESS.replace("BODY", body).replace("LINKAGE", linkage)


class Frameworks(NativeCase):
    def record_check(self, more, *options, **how):
        return self.record_program(
            CHECK.replace("MORE", more), *options, libraries="$(pkg-config --libs check)", **how
        )

    def test_check_however_it_is_built(self):
        for build in [*BUILDS, "g++ -O2"]:
            with self.subTest(build):
                tests = self.record_check("tcase_add_test(all, null);", build=build)
                self.assertEqual(tests, {**CHECK_CASES, "tests/t/null": CRASHED})
                tests = self.record("tests/t", CK_FORK="no", status=139)
                self.assertEqual(tests, {**CHECK_CASES, "tests/t/null": CRASHED})

    def test_check_with_a_crash_a_hang_and_an_expected_exit(self):
        more = "tcase_add_test(all, hangs); tcase_add_exit_test(all, quits, 8);"
        tests = self.record_check(more + "tcase_add_test(all, null);", "--timeout", "2")
        quits = Test("pass", {"volume;area;times"})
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

    def test_check_cases_that_a_script_expects_to_fail_are_no_failures(self):
        def failures(*lines):
            self.write("tests/all.sh", list(lines))
            tests = self.record("sh tests/all.sh")
            failed = [name for name in tests if tests[name].verdict == "fail"]
            self.assertEqual(self.json("report")["failing_tests"], failed)
            return failed

        self.record_check("")
        self.write("tests/example.c", CHECK.replace("MORE", "").replace(") > 0", ") < 0"))
        self.write("tests/null.c", program("peek(0)"))
        self.shell("for t in example null; do cc -Isrc -o tests/$t tests/$t.c shape.o"
                   " $(pkg-config --libs check); done")
        self.write("tests/refusal.sh", "! tests/t >/dev/null")
        self.assertEqual(failures("sh tests/refusal.sh", "tests/null; exit 1"), ["tests/null"])
        self.assertEqual(failures("said=$(tests/t)", "tests/null; exit 1"), ["tests/null"])
        for quoting in "echo Got:; cat out", "diff /dev/null out", "diff -u /dev/null out":
            script = ["tests/example >out", quoting, "exit 1"]
            self.assertEqual(failures(*script), ["tests/all.sh"], quoting)

        for failing in "tests/t", "tests/t >/dev/null || exit 1", "tests/example; exit 1":
            self.write("tests/all.sh", failing)
            self.assertEqual(self.record("sh tests/all.sh")["tests/all.sh/oblong"].verdict, "fail")

    def test_cmocka(self):
        expected = CMOCKA_CASES
        for build in BUILDS:
            with self.subTest(build):
                tests = self.record_program(CMOCKA, build=build, libraries="-lcmocka")
                self.assertEqual(tests, expected)
        self.assertIn("[  FAILED  ] oblong", self.done.stdout)
        self.assertEqual(self.record("tests/t >results.txt 2>&1"), expected)

        self.assertEqual(self.record("CMOCKA_MESSAGE_OUTPUT=xml tests/t"), expected)

        # With a file of XML it prints nothing, so its jumps tell the failures.
        tests = self.record("CMOCKA_MESSAGE_OUTPUT=xml CMOCKA_XML_FILE=r.xml tests/t; exit 1")
        for name in ("tests/t/oblong", "tests/t/null", "tests/t/square+"):
            self.assertEqual(tests[name], expected[name])

    def test_cmocka_built_in(self):
        expected = {
            "tests/t/oblong": Test("fail", AREA | {"volume"}),
            "tests/t/square": Test("pass", AREA | PERIMETER),
        }
        for build in BUILDS:
            with self.subTest(build):
                self.assertEqual(self.record_program(BUILT_IN_CMOCKA, build=build), expected)

    def test_googletest_with_parameters_a_death_test_and_a_crash(self):
        expected = {
            "tests/t/Plain.Square": Test("pass", AREA),
            "tests/t/Fenced.Oblong": Test("fail", FENCED_AREA),
            "tests/t/Low/Area.Of/0": Test("fail", AREA),
            "tests/t/Low/Area.Of/1": Test("pass", AREA),
            "tests/t/Plain.Dies": Test("pass", CRASHED.stacks),
            "tests/t/Once/Last.Null/0": CRASHED,
        }
        for compiler in ("g++ -O2", "clang++ -g"):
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
        restarted = self.record("GTEST_DEATH_TEST_STYLE=threadsafe tests/t; exit 1")
        self.assertEqual(restarted, expected)

        # Only the failures are printed, so a case that passes is named by its class.
        tests = self.record("GTEST_BRIEF=1 GTEST_FILTER='Plain.*:Fenced.*:-*Dies' tests/t")
        verdicts = {name: test.verdict for name, test in tests.items()}
        self.assertEqual(
            verdicts, {"tests/t/Plain_Square_Test": "pass", "tests/t/Fenced.Oblong": "fail"}
        )

    def assert_reported(self, source, *options, status, **how):
        """The cases have the names of the output, and are the same whatever is printed."""
        tests = self.record_program(source, name="t.cc", status=status, **how)
        self.assertEqual(tests, REPORTED_CASES)
        answer = json.loads(self.text("run", "--format", "json", "--", "tests/t", status=status))
        self.assertEqual([each["name"] for each in answer["failures"]], ["an oblong", "throws"])
        for option in options:
            tests = self.record(f"tests/t {option}", status=status)
            tests = {name.replace(f" {option}", ""): test for name, test in tests.items()}
            self.assertEqual(tests, REPORTED_CASES)
        tests = self.record("tests/t", status=139, CRASH="1")
        self.assertEqual(tests, {**REPORTED_CASES, "tests/t/last": CRASHED})
        tests = self.record("tests/t", status=4, QUIT="1")
        self.assertEqual(tests, {**REPORTED_CASES, "tests/t/last": Test("fail", AREA)})

    def test_doctest_which_takes_the_tracer_for_a_debugger(self):
        source = "#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n#include <doctest/doctest.h>\n"
        source += DOCTEST_AND_CATCH.replace("MAY_FAIL", "* doctest::may_fail()")
        build = "clang++ -DPART=SUBCASE"
        self.assert_reported(source, "-r=junit", "-r=xml,console", build=build, status=1)
        self.record("strip tests/t && tests/t")
        self.assertIn("Status: FAILURE", self.done.stdout)

    def test_catch2(self):
        source = "#include <catch2/catch.hpp>\n"
        source += DOCTEST_AND_CATCH.replace("MAY_FAIL", ', "[!mayfail]"')
        how = {"build": "g++ -g -DPART=SECTION", "libraries": "-lCatch2WithMain"}
        self.assert_reported(source, "--reporter=junit", "--break", status=2, **how)

    def test_catch2_version_3(self):
        expected = {"tests/t/one": Test("pass", AREA), "tests/t/two": Test("fail", AREA)}
        self.assertEqual(self.record_program(CATCH3, build="g++", name="t.cc"), expected)

    def test_unity_up_to_a_crash_under_each_of_its_runners(self):
        self.write("vendor/unity.c", UNITY)
        names = "oblong square later fence"
        source = unity_tests(GENERATED=names, FIXTURE=names, PLAIN=names + " null square")
        expected = {"tests/t/fence": Test("pass", PERIMETER), "tests/t/null": CRASHED}
        expected["tests/t/fence(1)"] = Test("pass", PERIMETER)
        for form in ("{}", "{}(1)", "TEST(shape, {})"):
            expected["tests/t/" + form.format("oblong")] = Test("fail", AREA)
            expected["tests/t/" + form.format("square")] = Test("pass", AREA)
        for build in [*BUILDS, "cc -O2 -DUNITY_EXCLUDE_DETAILS", "cc -O3 -flto"]:
            with self.subTest(build):
                self.assertEqual(self.record_program(source, build=build, status=139), expected)

    def test_a_program_that_fails_though_its_cases_pass_is_one_test(self):
        self.write("vendor/unity.c", UNITY)
        source = unity_tests(PLAIN="square fence").replace("return UnityEnd()", "return 1")
        self.assertEqual(self.record_program(source), {"tests/t": Test("fail", AREA | PERIMETER)})
        self.assertIn("none of its 2 cases", self.done.stderr)


class NamedCases(NativeCase):
    def record_named(self, source, **how):
        return self.record_program(source, "--case", "test_*", **how)

    def test_failures_by_name_by_a_macro_and_by_a_crash(self):
        body = (
            "RUN(test_fence); RUN(test_oblong); test_checked(); RUN(test_square); fflush(stdout);"
            "test_null()"
        )
        expected = {
            **HARNESS_CASES,
            "tests/t/test_checked": Test("fail", AREA),
            "tests/t/test_null": CRASHED,
        }
        sources = {build: harness(body) for build in [*BUILDS, "g++"]}
        for build in ("cc -g -O2 -D_FORTIFY_SOURCE=2", "clang -g -O2 -w"):
            sources[build] = harness(body, "static inline __attribute__((always_inline))")
        for build, source in sources.items():
            with self.subTest(build):
                self.assertEqual(self.record_named(source, build=build, status=139), expected)

    def test_failures_by_a_status(self):
        body = "FORK(test_fence); FORK(test_oblong); FORK(test_square)"
        self.assertEqual(self.record_named(harness(body)), HARNESS_CASES)
        self.assertEqual(
            self.record_named(harness("test_square(); test_square(); test_quits()")),
            {
                "tests/t/test_square": Test("pass", AREA),
                "tests/t/test_square+": Test("pass", AREA),
                "tests/t/test_quits": Test("fail", AREA),
            },
        )

    def test_a_silent_failure_blames_no_case(self):
        whole = {"tests/t": Test("fail", AREA | PERIMETER)}
        source = harness("failures = test_oblong(); test_fence(); test_square(); exit(failures)")
        self.assertEqual(self.record_named(source), whole)
        self.assert_advised("none of its 3 cases")
        self.assertNotIn("--case", self.done.stderr)

        self.assertEqual(self.record("tests/t"), {"tests/t": Test("fail", AREA_THEN_FENCE)})
        self.assert_advised("--case 'test_*' would treat 4 of its functions")

        source = harness('test_fence(); if (test_oblong()) puts("not ok 1")')
        self.assertEqual(self.record_named(source, status=0), whole)

    def test_each_pattern_counts_or_is_reported(self):
        patterns = ["--case", "*_fence", "--case", "*_oblong", "--case", "check_*"]
        tests = self.record_program(harness("RUN(test_fence); RUN(test_oblong)"), *patterns)
        self.assertEqual(list(tests), ["tests/t/test_fence", "tests/t/test_oblong"])
        self.assert_advised("--case 'check_*' matched no function")
        self.assertEqual(self.done.stderr.count("matched no function"), 1)

    def test_full_stacks_refuses_it(self):
        words = ["run", "--full-stacks", "--case", "test_*", "--", "true"]
        self.assert_refused(words, "--case needs breakpoints", status=2)

"""The frameworks for C and C++, each built once and run for real; and Unity, from its lines."""
from support.runners import RunnerCase

LONG = "thrown: " + "on and " * 14 + "on"


class Frameworks(RunnerCase):
    def build(self, name, lines, libraries=""):
        self.write(name, lines)
        self.shell(f"{'cc' if name.endswith('.c') else 'c++'} -w {name} {libraries} -o t")

    def assert_says(self, answer, name, words, line, signature="assertion"):
        self.assert_failure(answer, name, line=line, signature=signature)
        self.assertIn(words, answer["failures"][name]["message"])

    def test_googletest(self):
        self.build(
            "t.cc",
            [
                "#include <gtest/gtest.h>",
                "TEST(S, Bad) { EXPECT_EQ(2 + 2, 5); }",
                "TEST(S, BadNot) {}",
                "TEST(S, Skip) { GTEST_SKIP(); }",
                "TEST(S, Throws) { throw 1; }",
                'struct F : testing::Test { static void SetUpTestSuite() { FAIL() << "no db"; } };',
                "TEST_F(F, Needs) {}",
                'TEST(Z, Last) { if (getenv("CRASH")) abort(); }',
            ],
            "-lgtest -lgtest_main -pthread",
        )
        self.write("Makefile", "check:\n\t./t\n")
        answer = self.run_tests("make", "check", status=2)
        self.assert_counts(answer, passed=2, failed=3, skipped=2)
        self.assert_says(answer, "S.Bad", "2 + 2 Which is: 4 5", 2)
        self.assert_says(answer, "F", "no db", 6)
        self.assert_failure(answer, "S.Throws", signature="exception")
        self.assert_selects(answer, status=2)

        brief = self.run_tests("./t", "--gtest_brief=1", "--gtest_filter=S.*")
        self.assert_counts(brief, passed=1, failed=2, skipped=1)
        self.assert_says(brief, "S.Bad", "Which is: 4", 2)
        self.assert_selects(brief)
        crashed = self.run_tests("./t", status=-6, CRASH="1")
        self.assert_failure(crashed, "Z.Last", signature="SIGABRT in Z_Last_Test::TestBody")

    def test_catch2(self):
        self.build(
            "t.cc",
            [
                "#include <catch2/catch.hpp>",
                'TEST_CASE("bad, [1]") { int a = 4; SECTION("s") { CHECK(a == 5); } }',
                'TEST_CASE("bad") { WARN("only a warning"); }',
                'TEST_CASE("known", "[!mayfail]") { CHECK(false); }',
                f'TEST_CASE("{LONG}") {{ throw 1; }}',
                'TEST_CASE("last") { if (getenv("CRASH")) abort(); }',
            ],
            "-lCatch2WithMain",
        )
        answer = self.run_tests("./t", "-d", "no", "*", status=2)
        self.assert_counts(answer, passed=2, failed=2, skipped=1)
        self.assert_says(answer, "bad, [1]", "4 == 5", 2)
        self.assert_failure(answer, LONG, signature="exception")
        self.assert_selects(answer, status=2)
        crashed = self.run_tests("./t", status=-6, CRASH="1")
        self.assert_failure(crashed, "last", signature="SIGABRT")

    def test_catch2_version_3_with_a_skip(self):
        def block(name, *lines):
            return ["-" * 79, name, "-" * 79, "t.cc:1", "." * 79, "", *lines, ""]

        answer = self.read_output(
            [
                "t is a Catch2 v3.4.0 host application.",
                *block("later", "t.cc:2: SKIPPED:"),
                *block("bad", "t.cc:3: FAILED:", "  CHECK( a==5 )", "with expansion:", "  4 == 5"),
                "=" * 79,
                "test cases: 4 | 2 passed | 1 failed | 1 skipped",
                "assertions: 3 | 2 passed | 1 failed",
            ]
        )
        self.assert_counts(answer, passed=2, failed=1, skipped=1)
        self.assert_says(answer, "bad", "4 == 5", 3)

    def test_doctest(self):
        self.build(
            "t.cc",
            [
                "#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN",
                "#include <doctest/doctest.h>",
                'TEST_CASE("bad, one") { int a = 4; SUBCASE("s") { CHECK(a == 5); } }',
                'TEST_CASE("Bad, One") { WARN(false); }',
                'TEST_CASE("known" * doctest::may_fail()) { CHECK(false); }',
                'TEST_CASE("mended" * doctest::should_fail()) {}',
                'SCENARIO("told") { GIVEN("g") { throw 1; } }',
                'TEST_CASE("last") { if (getenv("CRASH")) abort(); }',
            ],
        )
        answer = self.run_tests("./t")
        self.assert_counts(answer, passed=2, failed=3, skipped=1)
        self.assert_says(answer, "bad, one", "4 == 5", 3)
        self.assert_failure(answer, "mended", signature="unexpected pass")
        self.assert_failure(answer, "Scenario: told", signature="exception")
        self.assert_selects(answer)
        crashed = self.run_tests("./t", status=-6, CRASH="1")
        self.assert_failure(crashed, "last", signature="SIGABRT")

    def test_check(self):
        self.build(
            "t.c",
            [
                "#include <check.h>",
                "START_TEST(good) {} END_TEST",
                "START_TEST(bad) { ck_assert_int_eq(2 + 2, 5); } END_TEST",
                "START_TEST(null) { *(volatile int *)0 = 1; } END_TEST",
                'int main(void) { Suite *s = suite_create("s"); TCase *c = tcase_create("c");',
                "tcase_add_test(c, good); tcase_add_test(c, bad); tcase_add_test(c, null);",
                "suite_add_tcase(s, c); srunner_run_all(srunner_create(s), CK_NORMAL); return 1; }",
            ],
            "$(pkg-config --libs check)",
        )
        answer = self.run_tests("./t")
        self.assert_counts(answer, passed=1, failed=2)
        self.assert_says(answer, "bad", "2 + 2 == 4", 3)
        self.assert_failure(answer, "null", signature="SIGSEGV in null_fn", path="t.c")

    def test_cmocka(self):
        self.build(
            "t.c",
            [
                *(f"#include <{name}.h>" for name in "stdarg stddef stdint setjmp cmocka".split()),
                "void good(void **s) {} void later(void **s) { skip(); }",
                "void bad(void **s) { assert_int_equal(4, 5); }",
                "void null(void **s) { *(volatile int *)0 = 1; }",
                "#define T cmocka_unit_test",
                "int main(void) { struct CMUnitTest t[] = { T(good), T(later), T(bad), T(null) };",
                "return cmocka_run_group_tests(t, 0, 0); }",
            ],
            "-lcmocka",
        )
        answer = self.run_tests("./t", status=2)
        self.assert_counts(answer, passed=1, failed=2, skipped=1)
        self.assert_says(answer, "bad", "4 != ", 7)
        self.assert_failure(answer, "null", signature="SIGSEGV", runner="cmocka")

    def test_unity(self):
        answer = self.read_output(
            [
                "test/t.c:4:good:PASS",
                "../test/t.c:9:bad:FAIL: Expected 5 Was 4",
                "test/t.c:12:later:IGNORE",
                "3 Tests 1 Failures 1 Ignored",
            ]
        )
        self.assert_counts(answer, passed=1, failed=1, skipped=1)
        self.assert_failure(answer, "bad", message="Expected 5 Was 4", path="../test/t.c", line=9)

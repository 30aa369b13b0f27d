"""culprit run finds the tests of each runner, with their names and verdicts."""
from support.native import AREA, CRASHED, PERIMETER, NativeCase, Test, program

PROGRAMS = {
    "square": "area(3, 3) == 9",
    "oblong": "area(2, 3) == 6",
    "fence": "perimeter(2, 3) == 10",
    "null": "peek(0)",
}
EXPECTED = {
    "square": Test("pass", AREA),
    "oblong": Test("fail", AREA),
    "fence": Test("pass", PERIMETER),
    "null": CRASHED,
}
# At -O2 without -g, nothing tells of the static functions that were inlined.
OPTIMISED = {
    "square": Test("pass", {"area"}),
    "oblong": Test("fail", {"area"}),
    "fence": Test("pass", {"perimeter"}),
    "null": Test("fail", {"peek"}, "peek"),
}
BUILD_ALL = "for t in tests/*.c; do cc -Isrc -o ${t%.c} $t src/shape.c; done; "


def tap(*points):
    prints = "".join(
        f'printf("%sok {number}{rest}\\n", {condition} ? "" : "not ");'
        for number, (condition, rest) in enumerate(points, 1)
    )
    return (
        '#include <stdio.h>\n#include "shape.h"\n'
        f'int main(void) {{ puts("1..{len(points)}"); {prints} return 0; }}\n'
    )


class Runners(NativeCase):
    def setUp(self):
        super().setUp()
        for name, condition in PROGRAMS.items():
            self.write(f"tests/{name}.c", program(condition))

    def named(self, form, tests=EXPECTED):
        return {form.format(name): test for name, test in tests.items()}

    def test_automake_in_parallel_and_optimised_without_g(self):
        self.write("tests/skipped.c", "int main(void) { return 77; }\n")
        self.write("tests/known.c", program("area(1, 2) == 2"))
        self.write("tests/points.c", tap(("area(1, 2) == 2", "")))
        names = [*PROGRAMS, "skipped", "known"]
        self.write(
            "configure.ac",
            "AC_INIT([shape], [1])\nAM_INIT_AUTOMAKE([foreign subdir-objects])\nAC_PROG_CC\n"
            "AC_PROG_RANLIB\nAC_REQUIRE_AUX_FILE([tap-driver.sh])\nCFLAGS=-O2\n"
            "AC_CHECK_SIZEOF([long])\nAC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n",
        )
        self.write(
            "Makefile.am",
            [
                "AM_CPPFLAGS = -I$(srcdir)/src",
                "noinst_LIBRARIES = libshape.a",
                "libshape_a_SOURCES = src/shape.c",
                "LDADD = libshape.a",
                "check_PROGRAMS = points.tap " + " ".join(f"tests/{name}" for name in names),
                "points_tap_SOURCES = tests/points.c",
                "TEST_EXTENSIONS = .tap",
                "TAP_LOG_DRIVER = env AM_TAP_AWK=awk $(SHELL) $(top_srcdir)/tap-driver.sh",
                "TESTS = $(check_PROGRAMS)",
                "XFAIL_TESTS = tests/known",
            ],
        )
        self.shell("autoreconf -i")
        tests = self.record("mkdir out && cd out && ../configure && make -j4 check", status=2)
        expected = {**self.named("tests/{}", OPTIMISED), "points.tap": OPTIMISED["oblong"]}
        self.assertEqual(tests, expected)

    def write_cmake(self, tests=EXPECTED):
        self.write(
            "CMakeLists.txt",
            [
                "cmake_minimum_required(VERSION 3.10)",
                "project(shape C)",
                "enable_testing()",
                "add_library(shape SHARED src/shape.c)",
                "include_directories(src)",
                f"foreach(name {' '.join(PROGRAMS)})",
                "  add_executable(${name} tests/${name}.c)",
                "  target_link_libraries(${name} shape)",
                '  add_test(NAME the-${name} COMMAND ${name} "two words")',
                "endforeach()",
                "add_test(NAME inverted COMMAND square once)",
                "set_tests_properties(inverted PROPERTIES WILL_FAIL ON)",
            ],
        )
        return {**self.named("the-{}", tests), "inverted": tests["oblong"]}

    def test_ctest_in_parallel_in_a_tree_that_was_built_earlier(self):
        expected = self.write_cmake(OPTIMISED)
        self.shell("cmake -B out -DCMAKE_BUILD_TYPE=Release; cmake --build out -j2")
        self.assertEqual(self.record("ctest --test-dir out -j4", status=8), expected)

    def test_ctest_leaves_out_skips_and_earlier_attempts(self):
        self.write_cmake()
        self.write("again.sh", "test -e tried && exec ./square; touch tried; ./square; exit 1")
        with open(self.folder / "CMakeLists.txt", "a") as more:
            more.write(
                "add_test(NAME the-skip COMMAND oblong skip)\n"
                "set_tests_properties(the-skip PROPERTIES SKIP_RETURN_CODE 1)\n"
                "add_test(NAME the-retry COMMAND sh ../again.sh)\n"
            )
        self.shell("cmake -B out")
        for flag in ("", "-Q"):
            ctest = f"ctest --test-dir out --repeat until-pass:2 -R 'skip|retry|oblong' {flag}"
            tests = self.record(f"rm -f out/tried; make -C out square oblong; {ctest}", status=8)
            verdicts = {name: test.verdict for name, test in tests.items()}
            self.assertEqual(verdicts, {"the-oblong": "fail", "the-retry": "pass"})

    def test_ctest_with_clang_behind_a_warm_ccache(self):
        expected = self.write_cmake()
        self.shell(
            "CC=clang cmake -B out -DCMAKE_C_COMPILER_LAUNCHER=ccache -DCMAKE_C_FLAGS=-Werror\n"
            "make -j2 -C out; make -C out clean"
        )
        self.assertEqual(self.record("make -j2 -C out all && make -C out test", status=2), expected)

    def test_meson(self):
        self.write(
            "meson.build",
            [
                "project('shape', 'c')",
                "shape = library('shape', 'src/shape.c')",
                f"foreach name : {list(PROGRAMS)}",
                "  test(name, executable(name, 'tests' / name + '.c', link_with: shape,",
                "                        include_directories: 'src'))",
                "endforeach",
            ],
        )
        tests = self.record("meson setup out && meson test -C out", status=2)
        self.assertEqual(tests, EXPECTED)

    def test_plain_programs_of_a_makefile_without_its_generator(self):
        self.write("gen.c", "int main(void) { return 0; }\n")
        self.write(
            "Makefile",
            [
                "check: " + " ".join(f"run-{name}" for name in PROGRAMS),
                "made: gen.c ; cc -o gen gen.c && ./gen && touch made",
                "run-%: made ; cc -Isrc -o tests/$* tests/$*.c src/shape.c && tests/$*",
            ],
        )
        self.assertEqual(self.record("make -k -j4 check", status=2), self.named("tests/{}"))

    def test_plain_programs_of_a_loop_that_removes_them(self):
        script = (
            "for t in tests/*.c; do cc -Isrc -o ${t%.c} $t src/shape.c; ${t%.c}; rm ${t%.c}; done"
        )
        self.assertEqual(self.record(script, status=0), self.named("tests/{}"))

    def test_a_script_that_runs_the_product_is_the_test(self):
        self.write(
            "src/main.c",
            '#include <stdio.h>\n#include "shape.h"\n'
            'int main(int n, char **w) { printf("%d\\n", area(n, 2)); return n == 3; }\n',
        )
        self.write("tests/one.sh", ["./shape | grep -x 2"])
        self.write("tests/two.sh", ["./shape a b; ./shape a | grep -x 4"])
        tests = self.record("cc -g -o shape src/*.c; sh tests/one.sh; sh tests/two.sh", status=0)
        stacks = {"src/main.c:main;area;times"}
        self.assertEqual(
            tests, {"tests/one.sh": Test("fail", stacks), "tests/two.sh": Test("pass", stacks)}
        )

    def test_a_script_may_expect_a_program_to_fail(self):
        self.write("tests/refusals.sh", ["! tests/oblong"])
        self.write("driver", ['sh tests/all.sh || echo :test-result: FAIL >"$4"'])
        self.write("tests/all.sh", ["sh tests/refusals.sh; tests/fence; tests/null"])
        tests = self.record(BUILD_ALL + "sh driver --test-name all --trs-file all.trs", status=0)
        self.assertEqual(
            tests,
            {
                "tests/oblong": Test("pass", AREA),
                "tests/fence": EXPECTED["fence"],
                "tests/null": CRASHED,
            },
        )

    def test_a_recipe_may_expect_its_program_to_fail(self):
        self.write("Makefile", ["check: ; ! tests/oblong"])
        tests = self.record(BUILD_ALL + "make check", status=0)
        self.assertEqual(tests, {"tests/oblong": Test("pass", AREA)})

    def write_tap(self):
        self.shell("rm tests/*.c")
        self.write("tests/a.c", tap(("area(1, 1) == 1", ""), ("area(1, 2) == 2", " # TODO soon")))
        self.write("tests/b.c", tap(("area(1, 1) == 1", ""), ("area(1, 2) == 2", " - oblong")))
        return {"tests/a": Test("pass", AREA), "tests/b": Test("fail", AREA)}

    def test_tap_from_programs_that_exit_with_0(self):
        expected = self.write_tap()
        self.assertEqual(self.record(BUILD_ALL + "tests/a; tests/b", status=0), expected)
        self.assertEqual(self.record("tests/b >b.tap & tests/a >a.tap; wait", status=0), expected)

    def test_tap_under_prove_in_parallel(self):
        expected = self.write_tap()
        self.assertEqual(self.record(BUILD_ALL + "prove -j2 -e '' tests/a tests/b"), expected)

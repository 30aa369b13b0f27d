"""culprit why, on C projects that CMake, meson or make has already built."""
import json
import shutil
import subprocess
import unittest

from support.suite import SuiteCase, findings

GOOD, BAD = "int two(void) { return 2; }\n", "int two(void) { return 3; }\n"
UNDECLARED = "int two(void) { return deux; }\n"
CHECK = "int two(void);\nint main(void) { return two() != 2; }\n"


def needs(program):
    return unittest.skipUnless(shutil.which(program), f"{program} is not installed")


class Built(SuiteCase):
    def bury(self, files, fault, build):
        """Makes src/two.c @fault among other commits, and builds the newest."""
        git = self.repo()
        git.commit({".gitignore": "build\n", "src/two.c": GOOD, "check.c": CHECK, **files})
        git.commit({"notes": "before\n"})
        self.bad = git.commit({"src/two.c": fault}, "Tidy up")
        git.commit({"notes": "after\n"})
        subprocess.run(build, shell=True, cwd=self.folder, env=self.env, capture_output=True)

    def prove(self, *command, status):
        done = self.run_culprit("why", "--format", "json", "--", *command, status=status)
        self.assertNotIn("no stacks", done.stderr)
        verdict = json.loads(done.stdout)
        change, = findings(verdict, "change")
        self.assertEqual([change[key] for key in ["certainty", "path", "function"]],
                         ["proven", "src/two.c", "two"])
        self.assertEqual(self.json()["bisect"]["first_bad"], self.bad)
        return verdict


@needs("cmake")
class CMake(Built):
    START = "cmake_minimum_required(VERSION 3.15)\nproject(two C)\nenable_testing()\n"

    def prove_with(self, lists, files=None):
        self.bury({"CMakeLists.txt": self.START + lists, **(files or {})}, BAD,
                  "cmake -S . -B build && cmake --build build")
        self.prove("ctest", "--test-dir", "build", status=8)

    def test_only_the_failing_test_s_program_is_built(self):
        self.prove_with("""
            add_executable(check check.c src/two.c)
            add_test(NAME two COMMAND check)
            add_executable(other check.c src/two.c)
            add_custom_command(TARGET other POST_BUILD COMMAND sh -c "echo >> ~/ran" VERBATIM)
        """)
        self.assertEqual(self.runs(), 1)

    def test_a_target_may_have_another_name_than_its_program(self):
        self.prove_with("""
            add_executable(check check.c src/two.c)
            set_target_properties(check PROPERTIES OUTPUT_NAME renamed)
            add_test(NAME two COMMAND check)
        """)

    def test_a_test_may_run_a_program_that_it_does_not_depend_on(self):
        starter = '#include <stdlib.h>\nint main(void) { return system("./check") != 0; }\n'
        self.prove_with("""
            add_executable(check check.c src/two.c)
            add_executable(starter starter.c)
            add_test(NAME two COMMAND starter)
        """, {"starter.c": starter})


HARNESS = """#include <stdio.h>
int one(void), two(void), failed;
static void say(const char *name, int is_right)
{
    printf("%s: %s\\n", is_right ? "PASS" : "FAIL", name);
    failed |= !is_right;
}
static void test_one(void) { if (one() != 1) failed = puts("FAILED to count one"); }
static void test_two(void) { if (two() != 2) failed = puts("FAILED to count two"); }
int main(int count, char **words)
{
    if (count > 1) say("first", one() == 1), say("second", two() == 2);
    else test_one(), test_two();
    return failed != 0;
}
"""


class HomeMadeHarness(SuiteCase):
    def setUp(self):
        super().setUp()
        sources = {"t.c": HARNESS, "lib.c": "int one(void) { return 0; }\n" + BAD}
        self.repo().commit({".gitignore": "t\nu\n", **sources})
        subprocess.run("cc -g -o t t.c lib.c; cp t u", shell=True, cwd=self.folder, check=True)

    def record(self, *words):
        return self.run_culprit("run", *words, status=1).stderr

    def test_its_own_names_and_the_recording_s_are_both_accepted(self):
        self.assertIn("Failed    first", self.record("./t", "named"))
        done = self.run_culprit("suspects", "--test", "second", "--format", "json")
        program, = json.loads(done.stdout)["failing_tests"]
        self.assertIn("no stacks of its own", done.stderr)
        self.assertEqual(self.json("commits", "--test", "second")["ranked"], 1)
        self.assertEqual(self.json("report", "--test", program)["failing_tests"],
                         ["first", "second"])

        self.record("sh", "-c", "./t named; ./u named")
        self.assert_refused(["suspects", "--test", "second"], "may be within t named, u named")
        self.assert_refused(["report", "--test", "u named"], "give one of first, second")

    def test_a_function_is_a_test_under_the_case_of_an_earlier_run(self):
        self.record("./t")
        for command in "suspects", "report":
            self.assert_refused([command, "--test", "test_one"], "--case")
        self.assertIn("t/test_one", self.record("--case", "test_*", "./t"))
        done = self.run_culprit("why", "--test", "t/test_one", "--", "./t", status=1)
        self.assertIn("t/test_one cannot be run or judged alone", done.stderr)
        self.assertIn("covers only t/test_one", " ".join(done.stdout.split()))


class HunkOrder(SuiteCase):
    def test_a_function_that_shares_words_with_the_test_is_tried_first(self):
        def source(value):
            names = ["one", "other", "third", "print_string_ptr", "last"]
            return "".join(f"int {name}(void)\n{{\n    return {value};\n}}\n" for name in names)

        git = self.repo()
        git.commit({"lib.c": source(0), "check.sh": """
            echo 1..1
            grep -A2 print_string_ptr lib.c | grep -q 0 && echo ok 1 - print_string && exit
            echo not ok 1 - print_string; exit 1
        """})
        git.commit({"lib.c": source(1)})
        progress = self.run_culprit("why", "--", "sh", "check.sh", status=1).stderr
        self.assertRegex(progress[progress.index("hunks left"):], r"^.* lib.c:15 passes")


class CompileErrors(Built):
    def assert_placed(self, verdict):
        error, = findings(verdict, "test")
        self.assertEqual([error["path"], error["line"]], ["src/two.c", 1])

    @needs("meson")
    def test_meson_s_status_of_125_does_not_skip(self):
        build = "project('two', 'c')\ntest('two', executable('check', 'check.c', 'src/two.c'))\n"
        self.bury({"meson.build": build}, UNDECLARED, "meson setup build")
        self.assert_placed(self.prove("meson", "test", "-C", "build", status=125))

    def test_the_file_is_found_in_the_folder_that_make_entered(self):
        self.bury({"Makefile": "all:\n\t$(MAKE) -C src\n",
                   "src/Makefile": "all:\n\t$(CC) -fsyntax-only two.c\n"}, UNDECLARED, "make")
        self.assert_placed(self.prove("make", status=2))


@needs("c++")
class Overloads(SuiteCase):
    def test_the_verdict_names_the_overload_and_the_line_that_failed(self):
        source = """#include <stdint.h>
            int twice(int n) { return 2 * n; }
            int twice(unsigned n) { return %d * n; }
            int twice(uint64_t n) { return 2 * n; }
        """
        check = """#include <stdio.h>
            int twice(int), twice(unsigned), twice(unsigned long);
            int main() {
                bool fails = twice(1u) != 2;
                puts(twice(1) == twice(1ul) ? "[pass] an error is not found" : "");
                puts(fails ? "[fail] unsigned" : "");
                return fails;
            }
        """
        self.repo().commit({".gitignore": "t\n", "twice.cc": source % 2, "tests/t.cc": check})
        self.write("twice.cc", source % 3)
        command = ("sh", "-c", "c++ -g -o t twice.cc tests/t.cc && ./t")
        verdict = self.ask("why", command=command, status=1)
        self.assertIn("twice.cc:twice(unsigned int)", findings(verdict, "function")[0].values())
        for kind in ("test", "log"):
            self.assertIn("[fail] unsigned", findings(verdict, kind)[0].values())

"""Tests are selected in the last command of a shell's script."""
import shlex

from support.runners import RunnerCase

PYTEST_OUTPUT = [
    "=== short test summary info ===",
    "FAILED t.py::test_a[it's $x] - assert 0",
    "1 failed, 1 passed in 0.01s",
]
ID = shlex.quote("t.py::test_a[it's $x]")
AUTOMAKE_OUTPUT = ["PASS: a.sh", "FAIL: b.sh", "Testsuite summary"]


class Scripts(RunnerCase):
    def setUp(self):
        super().setUp()
        self.repo()

    def pretend(self, program, output):
        """The program notes its words, and fails with this output."""
        self.write("output.txt", output)
        noted = f'printf "%s\\n" "$@" >{self.folder}/words'
        self.write(f"bin/{program}", ["#!/bin/sh", noted, f"cat {self.folder}/output.txt; exit 1"])
        (self.folder / "bin" / program).chmod(0o755)
        self.env["PATH"] = f"{self.folder}/bin:{self.env['PATH']}"

    def narrowed(self, script, shell=("sh", "-c")):
        return self.run_tests(*shell, script)["only_failing"]

    def test_the_runner_gets_the_names_and_the_shell_still_expands_the_rest(self):
        self.pretend("pytest", PYTEST_OUTPUT)
        for script in (
            "true && pytest -n 2 tests",
            "N=2; pytest tests/*.py -k 'a or b' -n $N",
            'true\nA="b c" pytest 2>&1 -n "$(echo ")" >/dev/null; echo 2)" </dev/null # && x\n',
            "(cd bin && exec pytest \\\n -n $((1 + 1)));",
            "sh -ec 'true; pytest -n `echo 2`'",
        ):
            self.run_tests("sh", "-c", self.narrowed(script))
            words = (self.folder / "words").read_text().splitlines()
            self.assertEqual(words, ["t.py::test_a[it's $x]", "-n", "2"], script)

    def test_a_shell_may_have_options_and_a_wrapper(self):
        self.pretend("pytest", PYTEST_OUTPUT)
        for shell in (("bash", "-euo", "pipefail", "-c"), ("env", "A=1", "/bin/sh", "-ec")):
            *words, script = shlex.split(self.narrowed("A=2 && pytest t.py 2>&1", shell))
            self.assertEqual(words, list(shell))
            self.assertEqual(shlex.split(script), shlex.split(f"A=2 && pytest {ID} 2>&1"))

    def test_any_other_script_is_left_as_it_is(self):
        self.pretend("pytest", PYTEST_OUTPUT)
        for script in ("pytest $FLAGS", "pytest; exit 1", "pytest <<END\npytest\nEND"):
            setting, *words = shlex.split(self.narrowed(script))
            self.assertRegex(setting, "^PYTEST_ADDOPTS=")
            self.assertEqual(words, ["sh", "-c", script])
        self.assertIsNone(self.narrowed("PYTEST_ADDOPTS=-x pytest; exit 1"))

    def test_a_later_make_is_not_taken_for_the_one_that_tests(self):
        self.pretend("make", AUTOMAKE_OUTPUT)
        self.assertEqual(self.narrowed("make check TESTS=x"), "sh -c 'make check TESTS=b.sh'")
        script = "make check && make install"
        self.assertEqual(self.narrowed(script), f"MAKEFLAGS=TESTS=b.sh sh -c '{script}'")
        self.assertIsNone(self.narrowed("make check TESTS='a.sh b.sh' && make install"))

    def test_a_row_looks_in_the_folder_that_the_script_went_to(self):
        self.write(
            "CMakeLists.txt",
            [
                "cmake_minimum_required(VERSION 3.10)",
                "project(shapes NONE)",
                "enable_testing()",
                "add_test(square true)",
                "add_test(circle false)",
            ],
        )
        self.shell("cmake -G 'Unix Makefiles' -B b")
        self.assert_selects(self.run_tests("sh", "-c", "(cd /) && cd b && make test", status=2), 2)
        self.assert_selects(self.run_tests("sh", "-c", "cd b && ctest", status=8), 8)

"""The results of cargo test and nextest."""
import os
from pathlib import Path

from support.runners import RunnerCase

LIBRARY = [
    "pub fn at(l: &[i32], i: usize) -> i32 { l[i] }",
    '#[test] fn area() { assert!(at(&[4], 0) == 6, "got {}", 4) }',
    "#[test] fn area_of_square() {}",
    "#[test] fn index() { at(&[], 3); }",
    "#[test] #[should_panic] fn calm() {}",
    "#[test] #[ignore] fn slow() {}",
]


class Cargo(RunnerCase):
    def setUp(self):
        super().setUp()
        self.env["RUSTUP_HOME"] = os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup"))
        self.write("Cargo.toml", ["[package]", 'name = "shape"', 'version = "0.1.0"'])

    def test_unit_tests_and_their_selection(self):
        self.write("src/lib.rs", LIBRARY)
        for options in (["-q"], ["--", "--nocapture", "--test-threads", "1"]):
            answer = self.run_tests("cargo", "test", "--lib", *options, status=101)
            self.assert_counts(answer, passed=1, failed=3, skipped=1)
            self.assert_failure(answer, "area", message="got 4", path="src/lib.rs", line=2)
            self.assert_failure(answer, "index", signature="index out of bounds in lib.rs", line=1)
            self.assertIn("calm", answer["failures"])
            self.assert_selects(answer, status=101)

    def test_a_compile_error(self):
        self.write("src/lib.rs", "pub fn f() -> i32 { x }\n")
        answer = self.run_tests("cargo", "test", "--lib", status=101)
        signature = "cannot find value `x` in this scope in lib.rs"
        self.assert_failure(answer, "the build", signature=signature, path="src/lib.rs", line=1)

    def test_a_panic_in_a_macro_arises_in_the_function_that_uses_it(self):
        for line in 9, 2:
            lines = ["running 1 test", "test area ... FAILED", "", "failures:", ""]
            lines += ["---- area stdout ----", "thread 'area' panicked at src/lib.rs:9:5:"]
            lines += ["assertion failed: near", "stack backtrace:", "   0: shape::check"]
            lines += [f"             at ./src/lib.rs:{line}:5", "", "failures:", "    area", ""]
            answer = self.read_output(lines + ["test result: FAILED. 0 passed; 1 failed"])
            self.assert_failure(answer, "area", signature="assertion in shape::check", line=9)

    def test_old_panics_namesakes_documentation_and_a_crash(self):
        answer = self.read_output(
            [
                "running 1 test",
                "test works ... FAILED",
                "",
                "failures:",
                "",
                "---- works stdout ----",
                "thread 'works' panicked at 'assertion failed: `(left == right)`",
                "  left: `4`,",
                " right: `6`', tests/a.rs:7:5",
                "",
                "failures:",
                "    works",
                "",
                "test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured",
                "running 2 tests",
                "test works ... ok",
                "test dies ... error: test failed, to rerun pass `--test b`",
                "  process didn't exit successfully: `b-0123456789abcdef` (signal: 11, SIGSEGV)",
                "   Doc-tests shape",
                "running 1 test",
                "test src/lib.rs - at (line 12) ... FAILED",
                "",
                "failures:",
                "    src/lib.rs - at (line 12)",
                "",
                "test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured",
            ]
        )
        self.assert_counts(answer, passed=1, failed=3)
        message = "assertion failed: `(left == right)` left: `4`, right: `6`"
        self.assert_failure(answer, "works", message=message, path="tests/a.rs", line=7)
        self.assert_failure(answer, "dies", signature="SIGSEGV")
        self.assertIn("src/lib.rs - at", answer["failures"])


class Nextest(RunnerCase):
    def test_the_last_try_counts_and_the_quoted_harness_does_not(self):
        self.write(
            "output.txt",
            [
                "    Starting 4 tests across 2 binaries (1 test skipped)",
                "  TRY 1 FAIL [   0.010s] shape::it flaky",
                "  TRY 2 PASS [   0.010s] shape::it flaky",
                "        PASS [   0.010s] (2/4) shape square",
                "        SLOW [> 60.000s] shape hangs",
                "     TIMEOUT [  60.010s] shape hangs",
                "        FAIL [   0.010s] (4/4) shape area",
                "--- STDOUT:              shape area ---",
                "running 1 test",
                "test area ... FAILED",
                "--- STDERR:              shape area ---",
                "thread 'area' panicked at src/lib.rs:2:5:",
                "got 4",
                "------------",
                "     Summary [  60.030s] 4 tests run: 2 passed (1 flaky), 2 failed, 1 skipped",
                "   FLAKY 2/2 [   0.010s] shape::it flaky",
                "        FAIL [   0.010s] (4/4) shape area",
            ],
        )
        command = ("sh", "-c", "cat output.txt; exit 100", "nextest", "run", "-E", "all()")
        answer = self.run_tests(*command, status=100)
        self.assert_counts(answer, passed=2, failed=2, skipped=1)
        self.assert_failure(answer, "shape area", message="got 4", path="src/lib.rs", line=2)
        self.assert_failure(answer, "shape hangs", signature="timeout")
        self.assertEqual(
            answer["only_failing"].partition(" nextest run ")[2],
            "--no-fail-fast -E "
            "'binary_id(=shape) & test(=hangs) | binary_id(=shape) & test(=area)'",
        )

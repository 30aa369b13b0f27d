"""The results of any program that speaks TAP."""
from support.runners import RunnerCase


class Tap(RunnerCase):
    def test_points_directives_and_diagnostics(self):
        answer = self.read_output(
            [
                "1..4",
                "ok 1 - square",
                "not ok 2 - oblong",
                "# tests/shape.c:9: expected 6, got 4",
                "ok 3 - circle # SKIP no pi",
                "not ok 4 - cube # TODO",
            ]
        )
        self.assert_counts(answer, passed=1, failed=1, skipped=2)
        self.assert_failure(answer, "oblong", runner="TAP", path="tests/shape.c", line=9)

    def test_subtests_repeated_names_and_yaml(self):
        answer = self.read_output(
            [
                "TAP version 14",
                "# Subtest: outer",
                "    not ok 1 - inner",
                "      ---",
                "      message: 'too small'",
                "      wanted: 5",
                "      found: 4",
                "      at:",
                "        file: t/a.js",
                "        line: 7",
                "      printed: |",
                "        not ok 9 - only text",
                "      ...",
                "    1..1",
                "not ok 1 - outer # time=3ms",
                "not ok 2 - same",
                "ok 3 - same",
                "    not ok 1 - excused",
                "not ok 4 - later # TODO",
                "1..4",
            ]
        )
        self.assert_counts(answer, passed=1, failed=2, skipped=1)
        self.assert_failure(answer, "same")
        self.assert_failure(
            answer, "outer/inner", message="too small: got 4, expected 5", path="t/a.js", line=7
        )

    def test_a_broken_plan(self):
        answer = self.read_output(["1..3", "ok 1"])
        self.assert_failure(answer, "the plan", message="planned 3 tests, but ran 1")
        answer = self.read_output(["1..3", "ok 1", "Bail out! no database"])
        self.assert_failure(answer, "the plan", message="Bail out! no database")

    def test_prove(self):
        self.write("t/a.t", ["use Test::More;", "is(4, 5, 'sum');", "done_testing;"])
        self.write("t/dies.t", ['print "1..2\\nok 1\\n";', "die 'no database';"])
        self.write("t/good.t", 'print "1..1\\nok 1 # TODO\\n";')
        self.write("t/short.t", 'print "1..2\\nok 1\\n";')
        self.write("t/skip.t", 'print "1..0 # SKIP no\\n";')
        for flags, name in (([], "t/a.t"), (["-v", "--merge"], "t/a.t/sum")):
            answer = self.run_tests("prove", *flags, "-I", "lib", "t")
            self.assert_counts(answer, passed=1, failed=3, skipped=1)
            self.assert_failure(answer, name, message="got 4, expected 5", path="t/a.t", line=2)
            self.assert_failure(answer, "t/dies.t", message="no database at t/dies.t line 2.")
            self.assertIn("Bad plan", answer["failures"]["t/short.t"]["message"])
        self.assert_selects(answer)

    def test_bats_to_a_pipe_and_as_on_a_terminal(self):
        tests = {"c d": "true", "c (d)": "[ 1 = 2 ]", "later": "skip"}
        self.write("x.bats", [f'@test "{name}" {{\n{body}\n}}' for name, body in tests.items()])
        for flag in ("--pretty", "--tap"):
            answer = self.run_tests("bats", flag, "x.bats", TERM="xterm")
            self.assert_counts(answer, passed=1, failed=1, skipped=1)
            self.assert_failure(answer, "c (d)", message="`[ 1 = 2 ]' failed", line=5)
        self.assert_selects(answer)

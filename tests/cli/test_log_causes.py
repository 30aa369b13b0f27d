"""What the cause order puts first, what else it reports, and how it is measured."""
import json
import subprocess
import sys

from support.case import CULPRIT, PATIENCE, SOURCE, Case
from support.samples import CAUSE, CAUSE_LINE, FAILING_LOG, PASSING_LOG
from support.savings import ENCODINGS

# The line with the cause is marked by a star.
FAILURES = {
    "make": """cc -Werror -c error.c
src/a.c:3:5: warning: unused variable 'x'
*src/a.c:9:1: error: expected ';' before '}' token
src/a.c:12:1: error: expected declaration
make: *** [Makefile:4: a.o] Error 1""",
    "ninja": """[3/9] Linking CXX executable till
FAILED: till
*main.cc:(.text+0x1c): undefined reference to `total()'
collect2: error: ld returned 1 exit status
ninja: build stopped: subcommand failed.""",
    "maven": """[INFO] BUILD FAILURE
[ERROR] COMPILATION ERROR :
*[ERROR] /w/src/Till.java:[12,5] cannot find symbol
[ERROR] Re-run Maven using the -X switch to enable full debug logging.""",
    "gradle": """> Task :test FAILED
java.lang.IllegalStateException: no till
\tat org.shop.Till.open(Till.java:12)
*Caused by: java.io.IOException: Disk quota exceeded
\tat org.shop.Disk.write(Disk.java:40)
BUILD FAILED in 3s""",
    "ctest": """2/3 Test #2: totals ...........***Failed    0.01 sec
*tests/totals.c:18: expected 0, got 4
67% tests passed, 1 tests failed out of 3""",
    "go": """=== RUN   TestAdd
*    add_test.go:9: got 3, want 4
--- FAIL: TestAdd (0.00s)
FAIL""",
    "pytest": """tests/test_till.py .F.
=========== FAILURES ===========
*E       AssertionError: assert 3 == 4
===== 1 failed, 2 passed in 0.12s =====""",
    "ticks": """  ✓ throws an error for an invalid type (1 ms)
test_missing_key (t.Till) ... skipped 'cannot run here'
t.py::test_fatal_error XFAIL (not found) [ 50%]
* FAIL  src/a.test.ts > Till > adds""",
    "linter": """checking error messages
*src/till.py:12:80: E501 line too long (93 > 79 characters)
done in 2s""",
    "progress": """testing invalid formats
OK
*./prog: utf8.lua:192: invalid UTF-8 code
stack traceback:
\tutf8.lua:192: in main chunk""",
}


class Causes(Case):
    def rank(self, failed, *args, passed=PASSING_LOG):
        return self.json(
            "log", self.write("bad", failed), *args, "--passed", self.write("ok", passed)
        )

    def test_the_first_specific_error_of_a_build_leads_with_or_without_a_passing_run(self):
        for tool, output in FAILURES.items():
            lines = PASSING_LOG + output.splitlines()
            [cause] = [number for number, line in enumerate(lines, 1) if line.startswith("*")]
            with self.subTest(tool):
                answer = self.rank([line.removeprefix("*") for line in lines])
                self.assertEqual(answer["lines"][0]["line"], cause)
                self.assertEqual(self.json("log", "bad")["lines"][0]["line"], cause)

    def test_an_error_in_the_step_that_failed_beats_one_in_a_step_that_passed(self):
        log = [
            "##[group]Run make deps",
            "##[endgroup]",
            "error: cannot reach the first mirror",
            "##[group]Run make check",
            "##[endgroup]",
            "error: cannot balance the till",
            "##[error]Process completed with exit code 2.",
        ]
        first = self.json("log", self.write("bad", log))["lines"][0]
        self.assertEqual(first["line"], 6)
        self.assertIn("it is in the step that failed", first["reasons"])

    def test_an_error_that_is_repeated_counts_once(self):
        again, other = "a.c:3:1: error: 'x' undeclared", "b.c:9:2: error: too few arguments"
        lines = self.json("log", self.write("bad", [again] * 5 + [other]), "--top", 2)["lines"]
        self.assertCountEqual([line["text"] for line in lines], [again, other])

    def test_the_fit_gives_points_to_what_the_labelled_lines_have(self):
        for project in ("ant", "bee", "cow"):
            log = [f"cannot feed {project}", "up", "on", "at", f"see https://{project}.example/"]
            self.write(f"cases/{project}-1/fail.log", log)
            self.write(f"cases/{project}-1/truth.json", '{"lines": [5]}')

        script = [sys.executable, "-B", SOURCE / "src/tools/fit_logs.py", "--culprit", CULPRIT]
        printed = subprocess.check_output(
            [*script, "cases", "--write", "points.c"],
            cwd=self.folder,
            env=self.env,
            text=True,
            timeout=PATIENCE,
        )
        self.assertRegex(printed, r"Fitted to all.*\n +cases, alone +3 +\S+ +1.000 +1.000")
        self.assertIn("Fitted to other projects", printed)
        points = (self.folder / "points.c").read_text()
        self.assertRegex(points, r"\[TRAIT_URL\] = (?!0.00)\d")
        self.assertRegex(points, r"\[TRAIT_FRAME\] = -")

    def test_without_a_passing_run_it_says_that_it_guesses(self):
        done = self.run_culprit("log", self.write("bad", FAILING_LOG), "--format", "text")
        self.assertRegex(done.stdout + done.stderr, "guess.* from error words")

    def test_an_error_that_passing_runs_have_is_no_cause(self):
        noise = ["error: cannot reach the mirror"]
        answer = self.rank(noise + FAILING_LOG, passed=noise + PASSING_LOG)
        self.assertEqual(answer["lines"][0]["text"], CAUSE)

    def test_a_quiet_line_comes_before_a_flood(self):
        flood = [f"pool has {number} spare slots" for number in range(200)]
        quiet = [line.replace(CAUSE, "switching to the standby") for line in FAILING_LOG]
        [first] = self.rank(flood + quiet, "--top", 1)["lines"]
        self.assertEqual(first["line"], len(flood) + CAUSE_LINE)
        self.assertIn("passing runs have the lines around it", first["reasons"])

    def test_the_inside_of_a_dump_is_set_aside(self):
        dump = ["state = {", "  failed: true,", "}"]
        answer = self.rank(PASSING_LOG + dump, "--order", "time")
        self.assertEqual([line["text"] for line in answer["lines"]], dump[:1])

    def test_a_trace_is_one_block_with_its_cause_and_places(self):
        answer = self.rank(PASSING_LOG + FAILURES["gradle"].replace("*", "").splitlines())
        [crash] = answer["crashes"]
        self.assertEqual(crash["cause"], "java.io.IOException: Disk quota exceeded")
        self.assertEqual(
            (crash["places"][0]["path"], crash["places"][0]["line"]), ("Disk.java", 40)
        )
        self.assertLessEqual({42, 43, 44, 45}, set(answer["segments"][0]["lines"]))

    def test_a_warning_of_maven_is_no_diagnostic(self):
        line = "/w/Till.java:[3,9] Auditor is an odd name"
        for level, count in (("WARNING", 0), ("ERROR", 1)):
            self.assertEqual(len(self.rank([f"[{level}] {line}"])["crashes"]), count)

    def test_what_every_passing_run_has_is_missed_at_its_place(self):
        steps = ["opening", "loading keys", "serving"]
        self.write("ok2", steps)
        self.write("ok", steps + ["only here"])
        answer = self.json("log", self.write("bad", steps[::2]), "--passed", "ok", "ok2")
        self.assertEqual(
            [(line["text"], line["after_line"]) for line in answer["missing"]],
            [("loading keys", 1)],
        )

    def test_eval_counts_what_each_order_makes_one_read(self):
        self.write("cases/one/fail.log", ["hello there", "hello there", "bye"] + FAILING_LOG)
        self.write("cases/one/pass-1.log", PASSING_LOG)
        self.write("cases/one/truth.json", f'{{"lines": [{CAUSE_LINE + 3}]}}')
        cases = self.json("eval", "log", "cases")["cases"]
        self.assertEqual(
            [(c["order"], c["templates"], c["lines"], c["line_reduction"]) for c in cases],
            [("cause", 1, 1, 75), ("context", 1, 1, 75), ("time", 3, 4, 0)],
        )

        self.write("cases/one/truth.json", '{"lines": [999]}')
        self.assertIn("names line 999", self.run_culprit("eval", "log", "cases", status=1).stderr)

    def test_eval_names_a_folder_without_cases(self):
        self.write("cases/log", "x\n")
        self.assert_refused(["eval", "log", "cases"], "truth.json")

    def test_eval_reads_cases_however_they_were_saved(self):
        truth = json.dumps({"lines": [CAUSE_LINE]}, indent=1).split("\n")
        files = {"Fail.log": FAILING_LOG, "PASS.txt": PASSING_LOG, "truth.json": truth}
        for encoding, encode in ENCODINGS.items():
            for number, ending in enumerate(("\r\n", "\r")):
                for name, lines in files.items():
                    self.write(f"cases/{encoding} {number}/{name}", encode(ending.join(lines)))
        orders = self.json("eval", "log", "cases")["orders"]
        self.assertEqual([order["top1"] for order in orders], [2 * len(ENCODINGS)] * 3)

    def test_eval_says_what_is_wrong_with_a_truth(self):
        self.write("cases/fail.log", FAILING_LOG)
        for truth, words in (
            ('{"lines":\n[1,]}', "truth.json:2: this is not JSON"),
            ('{"lines": [1], "lines": [2]}', "duplicate"),
            ("[" * 100_000, "maximum parsing depth"),
            ('{"lines": []}', "names no line"),
            ('{"lines": [1, "2"]}', "not a whole number"),
        ):
            self.write("cases/truth.json", truth)
            self.assertIn(words, self.run_culprit("eval", "log", "cases", status=1).stderr)

    def test_a_trace_within_a_record_is_a_crash_of_that_line(self):
        java = "a.Bad: x\n\tat a.B.c(B.java:1)\nCaused by: a.Worse: y\n\tat a.D.e(D.java:2)"
        python = 'Traceback (most recent call last):\n  File "a.py", line 3, in f\nKeyError: 1'
        node = "TypeError: z\n    at pay (/s/a.js:4:2)"
        in_java = ("java", "a.Worse: y", "D.java", 2)
        in_python = ("python", "KeyError: 1", "a.py", 3)
        for fields, expected in (
            ({"message": "no", "stack_trace": java}, in_java),
            ({"message": "no", "error.stack_trace": java.replace("\n", "\r\n")}, in_java),
            ({"log": f"09:00:00.000 ERROR no\n{java}\n", "id": 2**64}, in_java),
            ({"exc_info": python, "msg": "no"}, in_python),
            ({"event": "no", "exception": python.split("\n")}, in_python),
            ({"msg": "no", "err": {"stack": node}}, ("node", "TypeError: z", "/s/a.js", 4)),
        ):
            with self.subTest(fields=fields):
                answer = self.json("log", self.write("bad", ["error: 1", json.dumps(fields), "up"]))
                [crash] = answer["crashes"]
                place = crash["places"][0]
                self.assertEqual(
                    (crash["kind"], crash["cause"], place["path"], place["line"]), expected
                )
                self.assertEqual((crash["first_line"], crash["last_line"]), (2, 2))
                self.assertRegex(answer["lines"][0]["message"], f"^no.*{crash['cause']}")

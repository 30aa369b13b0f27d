"""A run's failures are kept, grouped and chosen from, whether or not stacks were recorded."""
from support.case import Case

TAP = [
    "1..4",
    "ok 1 - square",
    "not ok 2 - oblong",
    "  KeyError: 'height'",
    "not ok 3 - strip",
    "  KeyError: 'width'",
    "not ok 4 - circle",
    "# shape.c:2: ValueError: the radius is -1, expected 1",
]
UNREAD = "no test could be read from what"
JUNIT = """<?xml version="1.0"?>
<testsuite name="shapes">
  <testcase classname="shapes" name="square"/>
  <testcase classname="shapes" name="circle">
    <failure message="expected 3 but was 4" type="AssertionError">shape.c:2: wrong area</failure>
  </testcase>
</testsuite>
"""


def of_kind(report, kind):
    return [finding for finding in report["findings"] if finding["kind"] == kind]


class Failures(Case):
    def setUp(self):
        super().setUp()
        self.repo().commit({"shape.c": "int a;\nint b;\n"})
        self.write("out.log", TAP)

    def record(self, script="cat out.log; exit 1", status=1):
        return self.run_culprit("run", "--", "sh", "-c", script, status=status)

    def test_the_verdict_has_a_finding_for_each_group_the_largest_first(self):
        self.record()
        (self.folder / "out.log").unlink()
        report = self.json("report")
        self.assertEqual(report["failing_tests"], ["oblong", "strip", "circle"])
        self.assertIn("3 of 4 tests failed", of_kind(report, "failure")[0]["why"])
        first, second = of_kind(report, "test")
        self.assertEqual((first["group"], first["tests"]), (1, ["oblong", "strip"]))
        self.assertEqual((second["group"], second["path"], second["line"]), (2, "shape.c", 2))
        self.assertIn("the radius is -1, expected 1", second["title"])

    def test_every_command_that_uses_a_failure_takes_one_test(self):
        self.record()
        one = self.json("report", "--test", "circle")
        self.assertEqual(one["failing_tests"], ["circle"])
        outcome = one["findings"][0]["why"]
        self.assertIn("3 of 4 tests failed; this verdict covers only circle", outcome)
        lines = self.json("log", "--test", "strip")["lines"]
        self.assertEqual([line["file"] for line in lines], ["output of strip"])
        self.assertEqual(len(self.json("commits", "--test", "circle")["commits"]), 1)
        for command in ("report", "commits", "log", "similar"):
            done = self.run_culprit(command, "--test", "square", status=1)
            self.assertIn("called 'square'; these failed: oblong, strip, circle", done.stderr)
        self.assertEqual(len(self.json("report")["failing_tests"]), 3)

    def test_a_test_is_chosen_by_the_end_of_its_name_with_all_its_cases(self):
        names = [
            "ex.org/m.TestX/sub",
            "ex.org/m.TestX/other",
            "ex.org/m.TestXY/sub",
            "a.py::test_a",
            "a.py::test_b[1]",
            "a.py::test_b[x/test_a/y]",
            "a.py::test_c",
            "b.py::test_c[1]",
            "shop.Till.pay(int)[1]",
            "sum[1]",
            "big sum[1]",
        ]
        self.write("out.log", [f"1..{len(names)}", *(f"not ok - {name}" for name in names)])
        self.record()
        for ending, places in {
            "TestX/sub": [0],
            "TestX": [0, 1],
            "test_a": [3],
            "test_b": [4, 5],
            "test_b[1]": [4],
            "b.py::test_c": [7],
            "pay": [8],
            "sum": [9],
        }.items():
            chosen = self.json("report", "--test", ending)["failing_tests"]
            self.assertEqual(chosen, [names[place] for place in places], ending)
        for ending, error in {
            "sub": "'sub' could be ex.org/m.TestX/sub, ex.org/m.TestXY/sub;",
            "test_c": "'test_c' could be a.py::test_c, b.py::test_c;",
            "st_a": "no failing test is called 'st_a'",
            "test_": "no failing test is called 'test_'",
        }.items():
            self.assertIn(error, self.run_culprit("report", "--test", ending, status=1).stderr)

    def test_suspects_takes_the_same_endings(self):
        tests = {"a.py::test_a[1]": "one", "a.py::test_a[2]": "two", "a.py::test_b": "three"}
        tests["b.py::test_b"] = "four"
        lines = [f"test\tfail\t{name}\nshape.c:{function}" for name, function in tests.items()]
        self.write("s", ["# culprit stacks 1", *lines, "test\tpass\tother", "shape.c:five"])
        whole = ("--test", "a.py::test_a[1]", "--test", "a.py::test_a[2]")
        ranked = self.json("suspects", "s", "--test", "test_a")["suspects"]
        self.assertEqual(ranked, self.json("suspects", "s", *whole)["suspects"])
        self.assertNotEqual(ranked, self.json("suspects", "s")["suspects"])
        done = self.run_culprit("suspects", "s", "--test", "test_b", status=1)
        self.assertIn("could be a.py::test_b, b.py::test_b", done.stderr)

    def test_the_recorded_cases_of_a_program_that_passed_are_counted(self):
        self.write("shape.py", "def area(side): return side * side\n")
        for name, sides in (("good", (0, 2)), ("bad", (3,))):
            cases = [f" def test_{n}(s): s.assertEqual(shape.area({n}), {2 * n})" for n in sides]
            head = ["import shape, unittest", "class Area(unittest.TestCase):"]
            self.write(f"test_{name}.py", [*head, *cases, "unittest.main()"])
        self.write("out.log", ["1..2", "ok 1 - good", "not ok 2 - bad"])
        self.record("for t in test_*.py; do python3 $t 2>/dev/null; done; cat out.log; exit 1")
        self.assertEqual(self.json("report")["tests"], {"passed": 2, "failed": 1, "skipped": 0})

    def test_a_saved_log_alone_gives_the_same_failures_with_or_without_a_session(self):
        self.record()
        recorded = self.json("report")["failures"]
        self.write("ci.log", [f"2025-01-02T03:04:05.1234567Z {line}\r" for line in TAP])
        self.assertEqual(self.json("report", "ci.log")["failures"], recorded)
        self.assertEqual(self.json("report", "ci.log", "--no-session")["failures"], recorded)
        self.assertIn("The run was read from files", self.text("report", "ci.log", "--no-session"))

    def test_a_junit_file_alone(self):
        self.write("results.xml", JUNIT)
        report = self.json("report", "results.xml")
        self.assertEqual(report["tests"], {"passed": 1, "failed": 1, "skipped": 0})
        self.assertIn("expected 3 but was 4", of_kind(report, "test")[0]["title"])
        self.assertEqual(self.json("report")["failures"], report["failures"])
        self.assertEqual(len(self.json("commits", "results.xml")["commits"]), 1)

    def test_a_build_that_fails_has_the_first_diagnostic_as_its_signature(self):
        self.write("shape.c", "int a;\nint b = c;\nint d = e;\n")
        self.record("cc -c shape.c")
        [failure] = self.json("report")["failures"]
        self.assertEqual((failure["scope"], failure["path"]), ("build", "shape.c"))
        self.assertEqual(failure["line"], 2)
        self.assertRegex(failure["signature"], r"^.c. undeclared.* in shape\.c$")

    def test_a_command_that_names_no_test_has_its_message_in_the_verdict_once(self):
        for message in "python3: No module named pytest", "error: the moon is wrong":
            self.record(f"cat {self.write('said', [message])}; exit 1")
            titles = [finding["title"] for finding in self.json("report")["findings"]]
            self.assertEqual(titles.count(message), 1)

    def test_a_command_that_succeeds_is_green_whatever_it_prints(self):
        self.record("cat out.log", status=0)
        self.assertEqual(self.json("report")["outcome"], "green")

    def test_output_of_no_known_form_is_kept(self):
        done = self.record("echo the moon is wrong; exit 3", status=3)
        self.assertEqual(done.stderr.count(UNREAD), 1)
        self.assertEqual(self.json("log")["lines"][0]["message"], "the moon is wrong")
        [failure] = self.json("report")["failures"]
        self.assertEqual((failure["scope"], failure["output"]), ("command", "the moon is wrong\n"))

    def test_a_runner_whose_output_cannot_be_read_is_named(self):
        self.write("out.log", ["=== test session starts ===", "the moon is wrong"])
        done = self.record()
        [line] = [line for line in done.stderr.splitlines() if UNREAD in line]
        self.assertRegex(line, "pytest ran, but .*; the log is kept$")
        self.assertIn("the moon is wrong", self.json("report")["failures"][0]["output"])

    def test_output_that_was_read_is_not_said_to_be_unread(self):
        self.assertNotIn(UNREAD, self.record().stderr)
        self.assertNotIn(UNREAD, self.record("echo fine", status=0).stderr)

    def test_a_runner_that_is_not_installed_is_the_error(self):
        for script, status, message in (
            ("python3 -m no_runner", 1, "No module named no_runner"),
            ("no-runner", 127, "not found"),
        ):
            self.record(script, status)
            self.assertIn(message, self.json("report")["failures"][0]["message"])

    def test_a_secret_of_the_environment_in_a_report_file_is_not_kept(self):
        self.write("results.in", JUNIT.replace("wrong area", "sesame-4711"))
        self.env["DEPLOY_TOKEN"] = "sesame-4711"
        self.env["CULPRIT_SESSION"] = str(self.home / "s.db")
        self.record("cp results.in results.xml; exit 1")
        self.assertEqual(self.json("report")["tests"]["failed"], 1)
        self.assertNotIn(b"sesame-4711", (self.home / "s.db").read_bytes())

    def test_an_export_has_the_failures_without_their_secrets(self):
        token = "ghp_" + "a1B2" * 9
        self.write("out.log", ["1..1", "not ok 1 - login", f"# error: bad token {token}"])
        self.record()
        self.text("session", "export", self.home / "copy.db")
        self.assertNotIn(token.encode(), (self.home / "copy.db").read_bytes())
        report = self.json("report", "--session", self.home / "copy.db")
        self.assertIn("bad token", report["failures"][0]["message"])

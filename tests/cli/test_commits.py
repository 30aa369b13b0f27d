"""culprit commits ranks the commits that may have broken the tests."""
import json
import re
import sqlite3
import subprocess
import sys

from support.case import PATIENCE, SOURCE, SYSTEM_PYTHON, Case

STACKS = "test\tfail\tsums\na.c:add\ntest\tpass\tscales\na.c:scale\n"


def source(add="a + b", scale="a * 2", indent="    "):
    def function(name, body):
        return [f"int {name}(int a, int b)", "{", f"{indent}return {body};", "}"]

    return {"a.c": function("add", add) + function("scale", scale)}


class Commits(Case):
    def setUp(self):
        super().setUp()
        self.git = self.repo()
        self.git.commit({".gitignore": "s\nlog\n"}, "Start")
        self.good = self.git.commit(source(), "Calculate")
        self.write("s", STACKS)

    def ranked(self, *args):
        return [entry["commit"] for entry in self.json("commits", *args)["commits"]]

    def mark(self, kind, subject, name):
        with sqlite3.connect(self.env["CULPRIT_SESSION"]) as db:
            row = (kind == "confirmed", subject, name)
            db.execute("INSERT INTO marks VALUES (NULL, ?, ?, ?, '', 'user', 1, NULL)", row)

    def test_the_writer_of_the_suspect_is_first_and_a_reformat_is_dropped(self):
        bad = self.git.commit(source(add="a - b"), "One")
        other = self.git.commit(source(add="a - b", scale="a * 3"), "Two")
        self.git.commit(source(add="a - b", scale="a * 3", indent="\t/* now */ "), "Three")
        answer = self.json("commits", "s", "--good", self.good)
        self.assertEqual([entry["commit"] for entry in answer["commits"]], [bad, other])
        reason = answer["commits"][0]["reasons"][0]
        self.assertEqual(reason, "changed add, run by every failing test and no passing one")
        self.assertEqual(answer["cosmetic"], 1)
        self.assertAlmostEqual(sum(entry["score"] for entry in answer["commits"]), 1)
        self.assertEqual(len(self.ranked("s")), 4)

    def test_the_hunk_and_its_function_are_placed_at_the_bad_end(self):
        bad = self.git.commit(source(add="a - b", scale="a * 3"))
        moved = ["/* Sums. */", "", *source(add="a - b", scale="a * 3")["a.c"]]
        self.git.commit({"a.c": moved})
        answer = self.json("commits", "s", "--good", self.good)
        hunk, function = answer["hunks"][0], answer["functions"][0]
        self.assertEqual((hunk["commit"], hunk["line"], hunk["function"]), (bad, 5, "add"))
        self.assertEqual(hunk["in_commit"]["new_start"], 3)
        self.assertEqual(hunk["diff"], "-    return a + b;\n+    return a - b;\n")
        self.assertEqual((function["name"], function["line"]), ("a.c:add", 5))
        self.assertEqual(set(answer["certainty"].values()), {"likely"})
        self.assertIn("but no failing test ran scale", answer["hunks"][1]["reasons"])

    def test_a_document_is_last_whatever_its_message(self):
        unrun = self.git.commit(source(scale="a * 3"), "Tidy")
        for number in range(8):
            self.git.commit({"NOTES.md": str(number)}, "Notes")
        self.git.commit({"README.md": "x"}, "Correct the sums")
        self.assertEqual(self.ranked("s", "--good", self.good)[0], unrun)

    def test_a_table_counts_if_a_function_that_ran_names_it(self):
        def tables(used, unused):
            lines = ["int used[] = {", f"    {used},", "};", "int idle[] = {", f"  {unused},", "};"]
            return {"a.c": lines + source(add="used[a]")["a.c"]}

        good = self.git.commit(tables(1, 1))
        bad = self.git.commit(tables(2, 1))
        self.git.commit(tables(2, 2))
        hunk = self.json("commits", "s", "--good", good)["hunks"][0]
        self.assertEqual((hunk["commit"], hunk["line"], hunk["function"]), (bad, 2, None))
        self.assertIn("changed used, used by add", hunk["reasons"][0])

    def test_a_recording_counts_with_its_output_and_with_the_green_run(self):
        def module(shape="text", word="'ok'"):
            return [
                "def trim(text):\n    return text.strip()",
                f"def shape(text):\n    return {shape}",
                f"def word():\n    return {word}",
            ]

        test = [
            "import m, unittest",
            "class T(unittest.TestCase):",
            "    def test_one(self): self.assertEqual(m.shape(' ') + m.word(), ' ok')",
        ]
        command = ["run", sys.executable, "-B", "-m", "unittest", "test_m"]
        self.git.commit({"m.py": module(), "test_m.py": test})
        self.run_culprit(*command)
        self.git.commit({"m.py": module("trim(text)")})
        self.git.commit({"m.py": module("trim(text)", "'fine'")})
        self.run_culprit(*command, status=1)
        reasons = {each["name"]: each["reasons"] for each in self.json("commits")["functions"]}
        self.assertIn("shape now calls trim", " ".join(reasons["m.py:shape"]))
        self.assertIn("""added "fine", which is in the failure's message""", reasons["m.py:word"])

    def test_with_no_passing_test_and_no_good_commit_no_function_is_named(self):
        self.write("s", "test\tfail\tboth\na.c:add\na.c:scale\n")
        self.assertEqual(self.json("commits", "s")["functions"], [])

    def test_with_no_good_commit_uncommitted_changes_and_the_branch_come_first(self):
        self.git.git("checkout", "-q", "-b", "work")
        own = self.git.commit(source(add="b + a"))
        ranked = self.json("commits", "s")["commits"]
        self.assertEqual([entry["commit"] for entry in ranked[:2]], [own, self.good])
        self.assertIn("but it is in main too", " ".join(ranked[1]["reasons"]))
        self.write("a.c", source(add="b - a")["a.c"])
        self.assertIsNone(self.ranked("s")[0])

    def test_the_first_commit_is_not_blamed_for_having_written_the_tests(self):
        harness = [
            'static void test_sums(void)\n{\n    CHECK(add(1, 2) == 3);\n}',
            "int main(void)\n{\n    test_sums();\n    return failures;\n}",
        ]
        self.write("s", "test\tfail\tt/sums\nt.c:main;a.c:add\ntest\tpass\tt/scales\na.c:scale\n")
        self.write("log", ["./t", "FAIL t.c:3: wrong", "make: *** [Makefile:2: check] Error 1"])
        self.git.git("checkout", "-q", "--orphan", "whole")
        self.git.git("branch", "-q", "-D", "main")
        self.git.commit({"t.c": harness, "Makefile": "check: t\n\t./t\n"}, "Begin")
        bad = self.git.commit(source(add="a - b"))
        self.git.commit({"README": "x"})
        for evidence in "log", "s":
            answer = self.json("commits", evidence)
            self.assertEqual(answer["commits"][0]["commit"], bad, evidence)
            self.assertNotIn("t.c", [function["path"] for function in answer["functions"]])

    def test_a_file_is_a_test_if_most_of_its_code_is(self):
        main = "int main(void)\n{\n    test_sums();\n}"
        test = "void test_sums(void)\n{\n    CHECK(%d);\n}"
        self.write("s", "test\tfail\tt\nt.c:main\n")
        for product, is_test in ([], True), (source()["a.c"], False):
            self.git.commit({"t.c": [*product, test % 1, main]})
            self.git.commit({"t.c": [*product, test % 2, main]})
            part, = self.json("commits", "s", "--good", "HEAD~", "--features")["parts"]
            self.assertEqual("failing_test_file" in part["features"], is_test)

    def test_the_fit_moves_a_weight_towards_what_the_cases_show(self):
        self.git.commit(source(add="a - b"))
        unrun = self.git.commit(source(add="a - b", scale="a * 3"))
        answer = self.json("commits", "s", "--good", self.good, "--features")
        self.write("answer.json", json.dumps(answer))
        case = {"answer": "answer.json", "set": "made", "commit": unrun}
        self.write("cases.json", json.dumps([{**case, "project": name} for name in "ab" * 20]))
        script = [SYSTEM_PYTHON, "-B", SOURCE / "src/tools/fit_changes.py", "cases.json"]
        text = subprocess.check_output(script, cwd=self.folder, text=True, timeout=PATIENCE)
        now, fitted = map(float, re.search(r"^not_run +(\S+) +(\S+)$", text, re.M).groups())
        self.assertGreater(fitted, now + 0.5)
        self.assertRegex(text, r"the other projects\n.*\n +commit +made +40 +1\.00")

    def test_indenting_python_is_no_reformat(self):
        self.git.commit({"p.py": "if a:\n    b()\nc()\n"})
        indented = self.git.commit({"p.py": "if a:\n    b()\n    c()\n"})
        self.assertEqual(self.ranked("--good", "HEAD~"), [indented])

    def test_uncommitted_changes_are_a_candidate(self):
        self.git.commit(source(scale="a * 3"))
        self.write("a.c", source(add="a - b", scale="a * 3")["a.c"])
        self.assertIsNone(self.ranked("s", "--good", self.good)[0])
        self.assertNotIn(None, self.ranked("s", "--bad", "HEAD"))

    def test_a_compile_error_points_to_its_line_and_to_its_name(self):
        self.git.commit({"b.h": "int limit_of;\n"})
        renamed = self.git.commit({"b.h": "int limit;\n"}, "Shorten")
        written = self.git.commit(source(scale="a * "), "Scale")
        self.git.commit({"README": "x"})
        self.write("log", f"{self.folder}/a.c:7:16: error: expected expression before ';' token\n")
        self.assertEqual(self.ranked("log", "--good", self.good)[0], written)
        self.write("log", "/usr/bin/ld: c.o: undefined reference to `limit_of'\n")
        first = self.json("commits", "log", "--good", f"{renamed}~")["commits"][0]
        self.assertEqual(first["commit"], renamed)
        self.assertIn("removed limit_of, which the log names", first["reasons"])

    def test_a_build_file_or_a_test_can_be_the_culprit(self):
        flags = self.git.commit({"Makefile": "CFLAGS = -bad\n"})
        test = self.git.commit({"tests/sums.c": "int wanted = 5;\n"})
        self.git.commit({"README": "x"})
        self.assertEqual(self.ranked("s", "--good", self.good)[0], test)
        self.write("log", "cc: error: unrecognized option\n")
        self.assertEqual(self.ranked("log", "--good", self.good)[0], flags)

    def test_the_last_green_run_of_the_command_is_the_good_end(self):
        command = ["run", "sh", "-c", "grep -q 'a + b' a.c || { echo a.c:3: error: no; exit 1; }"]
        self.run_culprit(*command)
        bad = self.git.commit(source(add="a - b"))
        other = self.git.commit({"README": "x"})
        self.run_culprit("run", "true")
        self.run_culprit(*command, status=1)
        self.git.commit({"README": "after the run"})
        self.assertEqual(self.ranked(), [bad, other])
        self.assertEqual(self.json("commits")["good"], self.good)

    def test_marks_count_only_when_asked(self):
        adder = self.git.commit(source(add="a - b"))
        scaler = self.git.commit(source(add="a - b", scale="a * 3"))
        self.env["CULPRIT_SESSION"] = str(self.home / "session")
        question = ["s", "--good", self.good]
        self.assertEqual(self.ranked(*question), [adder, scaler])

        self.mark("confirmed", "function", "a.c:scale")
        self.assertEqual(self.ranked(*question), [adder, scaler])
        self.assertEqual(self.ranked(*question, "--marks"), [scaler, adder])
        self.mark("ruled out", "commit", scaler)
        self.assertEqual(self.ranked(*question, "--marks"), [adder])

    def test_a_failure_of_another_project_gets_no_commit_in_the_verdict(self):
        def kinds():
            return [finding["kind"] for finding in self.json("report")["findings"]]

        self.text("suspects", "s")
        self.assertIn("commit", kinds())
        for command, name, text in [
            ("suspects", "s", STACKS.replace("a.c", "other.c")),
            ("log", "log", "other.c:3:1: error: expected a brace\n"),
        ]:
            self.env["CULPRIT_SESSION"] = str(self.home / f"{command}.db")
            self.text(command, self.write(name, text))
            answer = self.json("commits")
            self.assertTrue(answer["unrelated"])
            self.assertIn("such as other.c", answer["remarks"][0])
            self.assertNotIn("commit", kinds())
            self.assertIn("nothing ties this failure", self.text("report"))

    def kinds(self, *operands):
        """What each file was taken for."""
        self.text("commits", *operands, "--session", self.home / "kinds.db")
        with sqlite3.connect(self.home / "kinds.db") as db:
            newest = "SELECT kind FROM evidence WHERE run = (SELECT max(id) FROM runs) ORDER BY id"
            return [kind for kind, in db.execute(newest)]

    def test_a_log_that_starts_like_coverage_is_a_log(self):
        bad = self.git.commit(source(add="a - b"))
        self.git.commit(source(add="a - b", scale="a * 3"))
        error = "a.c:3: error: add returned 1"
        for text in [
            [error],
            [error, "make: *** [check] Error 2"],
            ["expected 3; got 1", "\x1b[1;31mFAIL\x1b[0m 1", error],
            ["ERROR;sums;status 1", error],
            *([start, error] for start in ["Build#12", "name", "1 0", "TN: 4", "Test\tResult"]),
            ["TEST FAIL sums", error],
        ]:
            with self.subTest(text):
                self.assertEqual(self.ranked(self.write("../logs/a", text))[0], bad)

        log = self.write("../fail/build.log", ["expected 3; got 1", error])
        self.assertIn("add returned 1", self.text("report", log))
        self.assertEqual(self.ranked("../logs")[0], bad)
        self.assertEqual(self.kinds("s", log), ["stacks", "failed log"])

    def test_folded_stacks_with_verdicts_are_no_log(self):
        passed = self.write("../f/pass/scales", ["a.c:scale 1"])
        failed = self.write("../f/fail/sums", ["a.c:main;a.c:add 1"])
        log = self.write("log", ["make: *** [check] Error 2"])
        self.assertEqual(self.kinds("../f"), ["stacks"] * 2)
        self.assertEqual(self.kinds(passed, failed, log), ["stacks", "stacks", "failed log"])

    def test_what_is_missing_is_said(self):
        self.assertIn("no failure is recorded", self.text("commits"))
        self.assertIn("flaky", self.text("commits", "s", "--good", "HEAD"))
        self.assert_refused(["commits", "s", "--good", "absent"], "absent")
        self.assert_refused(["-C", self.home, "commits"], "repository")

        self.git.git("checkout", "-q", "-b", "side", "HEAD~")
        self.git.commit({"side": "x"})
        self.git.git("checkout", "-q", "main")
        self.assertEqual(self.ranked("s", "--good", "side"), [self.good])
        self.assertIn("not an ancestor", self.text("commits", "s", "--good", "side"))

        self.git.git("clone", "-q", "--depth=1", f"file://{self.folder}", str(self.home / "thin"))
        self.assertIn("--unshallow", self.text("-C", "../thin", "commits", self.folder / "s"))
        next_step = self.json("-C", "../thin", "report")["findings"][-1]
        self.assertRegex(next_step["command"], r"\Agit .*fetch --unshallow\Z")

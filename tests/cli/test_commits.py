"""culprit commits ranks the commits that may have broken the tests."""
import sqlite3

from support.case import Case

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
        self.assertIn("wrote 1 of the 4 lines of add, suspect 1", answer["commits"][0]["reasons"])
        self.assertEqual(answer["cosmetic"], 1)
        self.assertAlmostEqual(sum(entry["score"] for entry in answer["commits"]), 1)
        self.assertEqual(len(self.ranked("s")), 4)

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

    def test_what_is_missing_is_said(self):
        self.assertIn("only age ranks", self.text("commits"))
        self.assertIn("flaky", self.text("commits", "s", "--good", "HEAD"))
        self.assert_refused(["commits", "s", "--good", "absent"], "absent")
        self.assert_refused(["-C", self.home, "commits"], "repository")

        self.git.git("checkout", "-q", "-b", "side", "HEAD~")
        self.git.commit({"side": "x"})
        self.git.git("checkout", "-q", "main")
        self.assertEqual(self.ranked("s", "--good", "side"), [self.good])
        self.assertIn("no ancestor", self.text("commits", "s", "--good", "side"))

        self.git.git("clone", "-q", "--depth=1", f"file://{self.folder}", str(self.home / "thin"))
        self.assertIn("--unshallow", self.text("-C", "../thin", "commits", self.folder / "s"))
        next_step = self.json("-C", "../thin", "report")["findings"][-1]
        self.assertRegex(next_step["command"], r"\Agit .*fetch --unshallow\Z")

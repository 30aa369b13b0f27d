"""The Verdict pane, the suspect commits, marks, and the links between the panes."""
from support.samples import STACKS
from support.terminal import TerminalCase

NEXT = ["int next(void)", "{", "    return 0;", "}"]
LOG = ["building", "p.c:4: error: parse() ran past the end", "done"]


def parse(limit, indent="    "):
    return ["int parse(void)", "{", f"{indent}int limit = {limit};", f"{indent}return next();", "}"]


class Demo(TerminalCase):
    def test_a_log_that_a_preview_opened_outlasts_a_change_of_the_verdict(self):
        self.start_demo(size=(132, 40))
        self.press("M", "Enter", "a")
        self.type("a new row")
        self.press("j", "k")
        self.see("a new row", "240 lines|familiar")
        self.quit()

    def test_it_opens_on_a_whole_verdict_whose_rows_lead_to_their_evidence(self):
        self.start_demo()
        self.see(
            r"\[5 Verdict\]",
            r"^> Failed +log nightly-43.log",
            r"^  Log +tests/option.c",
            r"^  Function +\[(guess\?|likely)\] src/option.c:option_",
            r"^  Commit +\[(guess\?|likely)\] \w{7} Support options",
        )
        for keys, evidence in (
            ("j", "2 passing runs"),
            ("Gk", r"^> +\d .* option_"),
            ("j", r"^> +1 .* Support options"),
        ):
            self.press(*keys, "Enter")
            self.see(evidence)
            self.press("q")
            self.see("Verdict on run 3")

        self.see(r"^  Function .*\n> Commit ", "by suspicion", "^> @@ ")
        self.press("t")
        self.see(r"Fix \w{7} Support options")
        self.press("q", "1")
        self.see(r"^> \w{7} +\d+ int option_next\(", r" L  option_find")
        self.press("2")
        self.see("Which commit: 4 suspects since", r"^> +1 .* Support options")
        self.press("o")
        self.see(r"Fix \w{7}", r"^> +1 .* Support options", "skipped .*: move, white space")
        self.press("3")
        self.see("2 passing runs", "overruns", r"^> +\d+ \+ ")
        self.press("4")
        self.see("Similar to the failure of run 3", r"^> +1 +\w{7} +commit")
        self.quit()


class Sharing(TerminalCase):
    def test_the_workbench_ranks_each_kind_of_evidence_once(self):
        script = "exec python3 -B -m unittest test_p\n"
        tests = [
            "import unittest, p",
            "class T(unittest.TestCase):",
            "    def test_parse(self): self.assertEqual(p.parse(), 8)",
            "    def test_other(self): p.other()",
        ]
        code = "def other():\n    pass\ndef parse():\n    return {}\n"
        repo = self.repo()
        repo.commit({"check.sh": script, "test_p.py": tests, "p.py": code.format(8)}, "Start")
        self.text("run", "--", "sh", "check.sh")
        repo.commit({"p.py": code.format(9)}, "Raise the limit")
        self.text("run", "--", "sh", "check.sh", status=1)

        counts = self.home / "counts"
        self.start(before=f"export CULPRIT_COUNTS_FILE={counts};", size=(132, 40))
        self.see(r"Function +\[likely\] p.py:parse", r"Commit +\[likely\] \w{7} Raise the limit")
        for _ in ("function", "commit", "log line"):
            self.press("j", "Enter", "q")
        self.press("1", "2", "3", "4")
        self.quit()
        self.assertEqual(counts.read_text(), "suspects 1\ncommits 1\nlog 1\nsimilar 1\n")


class Links(TerminalCase):
    def setUp(self):
        super().setUp()
        repo = self.repo()
        repo.commit({".gitignore": ["s", "log"], "p.c": parse(8) + NEXT}, "Start")
        self.bad = repo.commit({"p.c": parse(9) + NEXT}, "Raise the limit")
        repo.commit({"p.c": parse(9, "\t") + NEXT}, "Use tabs")
        repo.commit({"other.c": ["int other;"]}, "Add a variable")
        self.write("s", STACKS)
        self.write("log", LOG)

    def marks(self):
        return [(mark["subject"], mark["name"]) for mark in self.json("report")["marks"]]

    def test_a_suspect_commit_leads_to_its_lines_and_its_diff(self):
        self.start("commits", "s", "--good", "HEAD~3")
        self.see(
            rf"^> +1 +{self.bad[:7]} .* Raise the limit",
            "1 cosmetic left out",
            "wrote 1 of the 5 lines of parse",
            rf"^> {self.bad[:7]} +3 +int limit = 9;",
        )
        self.press("d")
        self.see(r"^> +3 \+ +int limit = 9;", r"- +int limit = 8;")

    def test_undo_brings_back_a_bisection_s_mark_with_its_command(self):
        self.text("suspects", "s")
        self.text("bisect", "--good", "HEAD~3", "--", "grep", "-q", "= 8", "p.c")
        before = self.json("report")["findings"]
        self.start()
        self.press("5", "j", "j", "c", "u")
        self.quit()
        self.assertEqual(self.json("report")["findings"], before)

    def test_uncommitted_changes_are_a_row_that_takes_no_mark(self):
        self.write("p.c", parse(10, "\t") + NEXT)
        self.start("commits", "s", "--good", "HEAD")
        self.see(r"^> +1 +edited .* Uncommitted changes", r"^> edited +3 +int limit = 10;")
        self.press("c")
        self.see("c needs a function, a commit")
        self.press("d")
        self.see(r"^> +3 \+\s+int limit = 10;")

    def test_a_remark_shows_at_first_and_again_under_why(self):
        self.start("commits", "s")
        self.see("no good commit is known")
        self.press("w")
        self.see("Why this rank", "no good commit is known")

    def test_a_suspect_leads_to_its_commits_and_its_log_lines(self):
        self.text("log", "log")
        self.start("suspects", "s")
        self.see(r"^> +1 .* L  parse", r"^ +\d.*\d +next")
        self.press("t")
        screen = self.see("Who wrote parse", r"1 .* 0.20 .* Raise the limit", r"2 .* 0.80 .* Start")
        self.assertNotIn("Use tabs", screen)
        self.press("q", "L")
        self.see("Where the log names parse", r"^> +2 +p.c:4: error", "building")

    def test_a_mark_is_stored_at_once_and_reorders_only_when_asked(self):
        self.start("commits", "s", "--good", "HEAD~3")
        self.see(r"^> +1 .* Raise the limit")
        self.press("x")
        self.see(r"^>x +1 .* Raise the limit", "Ruled out: ")
        self.assertEqual(self.marks(), [("commit", self.bad)])
        self.press("U")
        self.see("with your marks", r"^> +1 .* Add a variable")
        self.press("U")
        self.see(r"^>x +1 .* Raise the limit")
        self.press("c")
        self.see(r"^>c +1 ")
        self.press("c")
        self.see("No longer marked", r"^> +1 .* Raise the limit")
        self.assertEqual(self.marks(), [])

    def test_marks_and_notes_show_beneath_the_verdict_and_in_the_other_panes(self):
        self.text("log", "log")
        self.text("suspects", "s")
        self.text("note", "ask about the limit")
        self.start()
        self.see(r"^> +1 .* parse")
        self.press("5")
        self.see(r"^  Function +\[likely\] p.c:parse")
        self.press("1", "c", "3")
        self.see(r"^> +1 .* 2 .* ran past")
        self.press("x", "5")
        self.see(r"^ c Function +\[likely\] p.c:parse", r"^ x Log ")
        self.press("G")
        self.see(r"Confirmed parse in p.c\n.*Ruled out log:2\n>  Note +ask about the limit")

    def test_a_pinned_line_shows_in_the_verdict_above_its_source(self):
        self.text("suspects", "s")
        self.start("blame", "p.c")
        self.press("j", "j", "m", "5", "G")
        self.see(r"^>m Pinned +.*p.c:3", r"^>m \w{7} +3 +int limit = 9;", "Enter source")

    def test_a_source_line_leads_to_the_log_lines_that_name_its_function(self):
        self.text("log", "log")
        self.start("blame", "p.c")
        self.press("j", "L")
        self.see("Where the log names parse", r"^> +2 +p.c:4: error")

    def test_without_a_session_a_mark_is_refused(self):
        self.start("suspects", "s", "--no-session")
        self.see(r"^> +1 .* parse")
        self.press("c")
        self.see("Marks need a session")

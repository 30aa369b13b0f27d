"""Trying a change, proving and running again, without leaving the workbench."""
import shutil

from support.faults import query
from support.terminal import TerminalCase

TEST = [
    "import unittest, p",
    "class T(unittest.TestCase):",
    "    def test_parse(self): print('NOISE'); self.assertEqual(p.parse(), 8)",
    "    def test_other(self): p.other()",
]
COMMAND = ["--", "python3", "-B", "-m", "unittest"]
GAP = [""] * 9


def module(limit=8, other=1, space=""):
    spaced = ["def spaced():", f"    return 1 +{space} 1"]
    unrelated = ["def other():", f"    return {other}"]
    return [*spaced, *GAP, *unrelated, *GAP, "def parse():", f"    return {limit}"]


class Red(TerminalCase):
    def setUp(self):
        super().setUp()
        self.git = self.repo()
        self.git.commit({"test_p.py": TEST, "p.py": module(), "q.py": "n = 1"}, "Start")
        self.text("run", *COMMAND)
        self.bad = self.git.commit({"p.py": module(9, 2, " ")}, "Raise the limit")
        self.innocent = self.git.commit({"q.py": "n = 2"}, "Count to two")
        self.text("run", *COMMAND, status=1)

    def blamed(self):
        """The certainty of each finding that rests on an experiment."""
        rows = [row for row in self.json("report")["findings"] if row.get("group")]
        return {row["kind"]: row["certainty"] for row in rows if row["kind"] != "test"}

    def test_the_verdict_counts_a_long_hunk_whole_and_keeps_its_commit_in_sight(self):
        body = [f"    n = {number}" for number in range(19)] + ["    return n"]
        self.git.commit({"p.py": module(9, 2, " ")[:-1] + body}, "Count up")
        self.text("run", *COMMAND, status=1)
        self.start(size=(132, 40))
        self.see(r"15 more +\+ n = ")
        self.press("1")
        self.assertNotIn("15 more", self.see(r"^. +Commit +\[", "C: changed"))
        self.press("5", "j", "j", "x", "R")
        self.see(r"Ruled out p.py:\d+ of ")

    def test_the_suspects_open_on_the_function_of_the_verdict(self):
        callee = ["def limit():", "    return 8"]
        code = ["def other():", "    return wide()", "def parse():", "    return wide() + limit()"]
        for number in (0, 1):
            self.git.commit({"p.py": [*code, *callee, "def wide():", f"    return {number}"]})
            self.text("run", *COMMAND, status=number)
        self.start()
        self.see(r"Function .*p.py:wide")
        self.press("1")
        self.see(r"^> +[2-9].*wide")

    def test_a_suspect_opens_on_its_likeliest_hunk_and_tries_tell_its_hunks_apart(self):
        written = (self.folder / "p.py").stat().st_mtime_ns
        self.start(size=(100, 29))
        self.press("1")
        self.see(r"^> +1 .*C parse", "C: changed since")
        self.press("2", "d")
        screen = self.see("1 cosmetic folded", r"(?s)\+ +return 9.*\+ +return 2")
        self.assertNotIn("1 +  1", screen)
        self.press("f", "G")
        self.see(r"(?s)\+ +return 2.*\+ +return 1 \+  1")
        self.press("o", "g")
        self.see(r"(?s)\+ +return 1 \+  1.*\+ +return 2")

        self.type("/return 2")
        self.press("X")
        self.see("Without p.py:13 it still fails the same way")
        self.assertEqual(self.blamed(), {})
        self.type("/return 9")
        self.press("X")
        self.assertNotIn("NOISE", self.see("Without p.py:24 the failure is gone"))
        self.assertEqual(self.blamed(), {"change": "likely", "commit": "likely"})
        self.press("5")
        self.see(r"Change +\[likely\] p.py:24", r"Ruled out p.py:13 ", "Next +P proves")
        self.assertEqual((self.folder / "p.py").stat().st_mtime_ns, written)

    def test_it_rules_a_commit_out_proves_the_cause_and_sees_the_mending(self):
        self.start()
        self.press("2", "j")
        self.see(r"^> +2 .* Count to two")
        self.press("X")
        self.see(f"Without {self.innocent[:7]} it still fails the same way")
        marks = self.json("report")["marks"]
        self.assertEqual([mark["name"] for mark in marks], [self.innocent])

        self.press("P")
        self.see(r"\[5 Verdict\]", r"Change +\[PROVEN\] p.py:24", r"Next +Fix it; then ! runs")
        self.write("p.py", module())
        self.press("!")
        self.see("Verdict on run 3", "Run 3 passed")
        self.press("X")
        self.see("Run 3 did not fail")


class Commands(TerminalCase):
    def record(self, script):
        self.repo().commit({"a": "1"}, "Start")
        self.session = self.home / "mine"
        options = ["--session", self.session, "--timeout=900"]
        self.text("run", *options, "--", "sh", "-c", script, status=1)

    def test_a_copied_session_s_command_runs_only_once_it_is_agreed_to(self):
        trace = self.home / "trace"
        self.record(f"echo ran >> {trace}; false")
        self.start("--session", shutil.copy(self.session, self.home / "theirs"))
        for key in "P", "!":
            self.press(key)
            self.see(r"Run this command\?", "sh -c 'echo ran", "Enter run it")
            self.press("Escape")
        self.settle()
        self.assertEqual(trace.read_text(), "ran\n")
        self.press("!", "Enter")
        self.see("Run 2 failed")
        self.assertEqual(trace.read_text(), "ran\nran\n")
        titles = query(self.home / "theirs", "SELECT DISTINCT command FROM runs")
        self.assertEqual(len(titles), 1, "it is recorded with the same options")

    def test_a_run_can_be_stopped_and_an_empty_pane_knows_of_the_last(self):
        flag = self.home / "slow"
        self.record(f"test -e {flag} && sleep 600; false")
        flag.touch()
        self.start("--session", self.session, size=(132, 40), is_busy=True)
        self.see(r"── 1 Suspects ─+ empty ─.*\n── 2 ")
        self.press("1")
        self.see("Run 1 failed, but left no call stacks")
        self.press("!")
        self.see("z stops")
        self.press("P")
        self.see("running already")
        self.press("z")
        self.see("Stopped the tests")
        self.quit()

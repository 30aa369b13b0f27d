"""The workbench, opened on what culprit run has kept."""
import sqlite3
from contextlib import closing

from support.samples import CAUSE, FAILING_LOG, PASSING_LOG
from support.terminal import TerminalCase


class Recordings(TerminalCase):
    def record(self, log, status):
        self.write("log", log)
        self.text("run", "--", "sh", "-c", "cat log; exit $S", status=status, S=str(status))

    def test_the_log_pane_fills_itself_and_says_when_its_run_is_not_the_latest(self):
        self.record(PASSING_LOG, 0)
        self.record(FAILING_LOG, 1)
        self.record(PASSING_LOG, 0)
        self.start()
        self.see(r"\[5 Verdict\]", r"^> Passed")
        self.press("3")
        self.see(r"\[3 Log\]", "1 passing run", CAUSE, "latest run, 3, was green")

    def test_it_opens_where_it_was_left_until_there_is_a_new_recording(self):
        self.record(FAILING_LOG, 1)
        self.start()
        self.see("Verdict on run 1", r"^  Missing +No commit: this is not a git repository")
        self.press("3")
        self.quit()
        self.start()
        self.see(r"\[3 Log\]")
        self.quit()
        self.record(FAILING_LOG, 1)
        self.start()
        self.see("Verdict on run 2")

    def test_the_machine_is_named_before_the_log_and_leads_to_its_line(self):
        self.record("step one\ncp: error writing 'out': No space left on device\nlast words\n", 1)
        self.start()
        self.see(r"(?s)^> Failed.*^  Machine.*^  Next")
        self.press("j", "Enter")
        self.see("Line 2 of", r"^> +2 +cp: error writing", "last words")

    def test_a_note_keeps_the_run_on_the_screen_though_newer_ones_have_come(self):
        self.record(FAILING_LOG, 1)
        self.start()
        self.see("Verdict on run 1")
        self.press("3")
        self.see(r"\[3 Log\]", CAUSE)
        self.record("second\n", 1)
        self.record("third\n", 1)
        self.press("a")
        self.press("x", "Enter")
        self.see("Note 1 saved")
        [path] = (self.home / ".local/state/culprit").glob("*.session")
        with closing(sqlite3.connect(path)) as db:
            self.assertEqual(db.execute("SELECT id FROM runs WHERE cited").fetchall(), [(1,), (3,)])

    def test_reloading_the_recent_fixes_goes_to_the_suspect_commits_of_a_new_red_run(self):
        git = self.repo()
        git.commit({"a.c": ["int a;"], ".gitignore": ["log"]}, "Fix a crash")
        self.record(PASSING_LOG, 0)
        self.start()
        self.press("2", "R")
        self.settle()
        self.see("Recent fixes")
        git.commit({"a.c": ["int b;"]}, "Rename it")
        self.record(FAILING_LOG, 1)
        self.press("R")
        self.see("Which commit", r"^> +1 .*Rename it")
        self.press("o")
        self.see("Recent fixes")
        self.press("R")
        self.settle()
        self.see("Recent fixes")

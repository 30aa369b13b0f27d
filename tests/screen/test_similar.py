"""The Similar pane, and the key that leads to it from the others."""
import json
import shutil

from support.samples import CAUSE, FAILING_LOG, PASSING_LOG, STACKS
from support.terminal import TerminalCase

REPORT = ["Checksum overflow on jumbo frames"]
ISSUES = [
    {"number": 7, "title": "Checksum overflow with jumbo frames", "state": "open"},
    {"number": 8, "title": "Jumbo frames \x1b]0;x\x07 dropped", "state": "closed"},
]


class Similar(TerminalCase):
    def history(self, folder=None):
        repo = self.repo(folder)
        repo.commit({"sum.c": ["int sum;"], "disk.c": ["open();"]}, "Begin")
        self.bug = repo.commit({"sum.c": ["short checksum;"]}, "Save memory")
        self.fix = repo.commit(
            {"sum.c": ["long checksum;"]}, "Fix checksum overflow on jumbo frames"
        )
        self.disk = repo.commit({"disk.c": ["retry();"]}, "Fix: retry when the disk went away")
        self.parse = repo.commit({"p.c": ["int parse();"]}, "Fix an overflow in parse")
        return repo

    def test_reloading_finds_a_fix_that_was_committed_since(self):
        repo = self.history()
        self.start("similar", self.write("nightly-" * 12 + "report.txt", REPORT))
        self.see(r"Similar to \.\.\.\S+report.txt: .*jumbo", rf"^> +1  {self.fix[:7]}")
        self.press("Enter")
        later = repo.commit(
            {"sum.c": ["size_t checksum;"]}, "Fix the jumbo checksum overflow again"
        )
        self.press("R")
        self.see(rf"^. +\d  {later[:7]}  commit")

    def test_a_local_fix_shows_its_state_terms_diff_factors_and_origin(self):
        self.history()
        self.start("similar", self.write("report.txt", REPORT))
        self.see(
            r"\A[^%]*\Z",
            r"\[4 Similar\]",
            r"Similar to report.txt: .*jumbo",
            rf"^> +1  {self.fix[:7]}  commit .* Fix checksum",
            r"^Matches: .*jumbo",
            r"-short checksum;",
            r"\+long checksum;",
        )
        self.assertRegex(
            self.tmux("capture-pane", "-p", "-e"), r"long.* (\x1b\[[\d;]*m)+checksum\x1b"
        )
        self.press("w")
        self.see("factor +value +weight", "Found in +this repository")
        self.press("q", "t")
        self.see(rf"^> +1 .*{self.bug[:7]}.*Save memory")
        self.press("q", "d")
        self.see(r"^> sum\.c")

    def test_the_query_is_edited_at_a_prompt_that_starts_with_it(self):
        self.history()
        self.start("similar", self.write("report.txt", REPORT))
        self.see(self.fix[:7])
        self.press("S")
        self.see(r"^Query: .*jumbo")
        self.press("C-u", "Enter")
        self.see("Type some words")
        self.type("disk retry")
        self.see("Similar to your query", rf"^> +1  {self.disk[:7]}")
        self.press("S")
        self.see(r"^Query: disk retry$")

    def test_the_pane_fills_itself_from_the_failure_and_s_asks_about_a_log_line(self):
        self.history()
        for log, status in (PASSING_LOG, 0), (FAILING_LOG, 1):
            self.write("log", log)
            self.text("run", "--", "sh", "-c", "cat log; exit $S", status=status, S=str(status))
        self.start()
        self.see(rf"^  Similar +{self.disk[:7]}")
        self.press("3")
        self.see(r"\[3 Log\]", CAUSE)
        self.press("s")
        self.see(r"Similar to .*log:20: ", rf"^> +1  {self.disk[:7]}")
        self.press("q")
        self.see("Which lines")
        self.press("4")
        self.see("Similar to the failure of run 2", rf"^> +1  {self.disk[:7]}")

    def test_s_asks_about_a_suspect_and_a_note(self):
        self.history()
        self.start("suspects", self.write("stacks", STACKS))
        self.see("parse")
        self.press("/")
        self.type("parse")
        self.see(r"^> .*parse")
        self.press("s")
        self.see("Similar to parse: ", rf"^> +1  {self.parse[:7]}")
        self.press("q", "a")
        self.type("jumbo checksum?")
        self.see("Note 1 saved")
        self.press("A", "s")
        self.see(rf"^> +1  {self.fix[:7]}")

    def test_a_commit_is_not_like_itself(self):
        repo = self.history()
        again = repo.commit({"sum.c": ["size_t checksum;"]}, "Fix another checksum overflow")
        self.start("trace")
        self.see(rf"^> +{again[:7]}")
        self.press("s")
        self.see(rf"Similar to {again[:7]}: ", rf"^> +1  {self.fix[:7]}")

    def test_a_fix_in_another_repository_has_a_diff_but_no_trace(self):
        self.history(self.home / "library")
        self.text("index", self.home / "library")
        self.start("similar", self.write("report.txt", REPORT))
        self.see(r"\+long checksum;")
        self.press("t")
        self.see("t needs a function, a commit")
        self.quit()

        shutil.rmtree(self.home / "library")
        self.start("similar", "report.txt")
        self.see(self.fix[:7], "The fix cannot be shown")

    def test_issues_show_their_state_and_their_text_stays_text(self):
        url = "https://tracker.invalid/a/b/issues/"
        lines = [
            json.dumps({**it, "body": "Seen twice.", "html_url": url + str(it["number"])})
            for it in ISSUES
        ]
        self.text("index", self.write("issues.jsonl", lines))
        self.start("similar", self.write("report.txt", REPORT))
        self.see(r"#7 +open ", r"#8 +closed .*\^\[\]0;x\^G", url + "7", "Seen twice")

    def test_weak_matches_wait_for_enter(self):
        self.history()
        self.start("similar", "--query", "printer memory smells burnt")
        self.see("No close match in 5 commits and issues. Enter shows weak matches.")
        self.press("Enter")
        self.see(rf"^> +1  {self.bug[:7]}", "short checksum")
        self.press("S", "C-u")
        self.type("zebra")
        self.see("No match in 5 commits and issues")

    def test_with_no_failure_and_no_bugs_it_says_what_is_missing(self):
        self.start("similar")
        self.see(r"\[4 Similar\]", "S types a query")
        self.press("S")
        self.type("overflow")
        self.see("There are no bugs to search")

    def test_a_missing_report_ends_the_workbench(self):
        self.start("similar", "absent.txt")
        self.assertIn("absent.txt", self.see_end(1))

    def test_a_piped_report_is_there_again_when_the_session_reopens(self):
        self.history()
        self.start("similar", "-", before=f"cat {self.write('report.txt', REPORT)} | ")
        self.see(rf"^> +1  {self.fix[:7]}")
        self.quit()
        self.start()
        self.see(r"\[4 Similar\]", rf"^> +1  {self.fix[:7]}")

    def test_s_within_a_crash_asks_about_all_of_it(self):
        self.history()
        crash = [
            "Traceback (most recent call last):",
            '  File "net.py", line 3, in jumbo_checksum',
            "    total += part",
            "OverflowError: too large",
        ]
        failed = self.write("failed.log", PASSING_LOG + crash)
        self.start("log", failed, "--passed", self.write("passed.log", PASSING_LOG))
        self.see("Which lines", "OverflowError")
        self.press("s")
        self.see(r"Similar to failed.log:\d+: .*jumbo", rf"^> +1  {self.fix[:7]}")

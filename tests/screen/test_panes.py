"""Each pane and its preview, at 80x24."""
from support.samples import CAUSE, CAUSE_LINE, FAILING_LOG, PASSING_LOG, STACKS, hidden_bug
from support.terminal import TerminalCase


class Panes(TerminalCase):
    def test_a_suspect_shows_its_source_without_a_repository(self):
        self.write(
            "p.c", ["int next(void);", "", "int parse(void)", "{", "    return next();", "}"]
        )
        self.start("suspects", self.write("s", STACKS), "--formula", "jaccard-c")
        self.see(r"^> +3 int parse\(void\)", "no blame")
        self.press("j")
        self.see("a.c is not in")
        self.press("k", "w")
        self.see(r"ef +2 ", r"C\(ef\) +3 ", "Failed and ran it: long")
        self.quit()

    def test_a_chain_is_walked_with_comma_and_full_stop(self):
        short = {name: commit[:7] for name, commit in hidden_bug(self.repo()).items()}
        self.start("trace", "HEAD", "--algorithm", "b")
        self.see(rf"^> +1  {short['move']}", rf"^> {short['move']} .* moved from frame.c:25")
        self.press(",", ",")
        self.see(rf"frame.c at {short['bug']}", rf"^> {short['bug']} +25 .*size \+ 1")
        self.press("d")
        self.see(f"{short['bug']} Allow a trailer", r"^> +25 \+.*size \+ 1", r"25 -.*left > size\)")
        self.press("q", ".")
        self.see(rf"frame.c at {short['reformat']}")
        self.press("b")
        self.see(rf"^.*Trace.*\n.* frame.c at {short['reformat']}")
        self.quit()

    def test_blame_steps_to_the_line_as_it_was_before(self):
        short = {name: commit[:7] for name, commit in hidden_bug(self.repo()).items()}
        self.start("blame", "parse.c", "-L", "4,4")
        self.see(rf"^> {short['fix']} +4 .*size \+ 2")
        self.press(",")
        self.see(rf"^> {short['move']} +4 .*size \+ 1")
        self.press(".")
        self.see(r"^> .*size \+ 2")
        self.quit()

    def test_a_diff_opens_at_the_line_and_not_at_a_later_hunk(self):
        repo = self.repo()
        lines = [f"line {n}" for n in range(1, 99)]
        repo.commit({"f": lines})
        repo.commit({"f": ["top", *lines[1:-1], "bottom"]}, "Change both ends")
        self.start("blame", "f")
        self.see("Change both ends")
        self.press("d")
        self.see(r"^> +1 \+top")
        self.quit()

    def test_with_no_fix_named_the_recent_ones_are_offered(self):
        bug = hidden_bug(self.repo())["bug"][:7]
        self.start("trace", "--algorithm", "ma")
        self.see("Recent fixes", r"^> \w{7} .*Fix the bound")
        self.press("Enter")
        self.see(
            r"skipped +moved from", r"skipped +white space only", rf"^> {bug} .*ORIGIN .*size \+ 1"
        )
        self.quit()
        self.assertEqual(len(self.json("session", "runs")["runs"]), 1)

    def test_a_batch_lists_its_fixes(self):
        hidden_bug(self.repo())
        self.start("trace", "HEAD", "nope", "--algorithm", "b")
        self.see("The fixes", "unknown revision 'nope'", r"1  \w{7} .* Split frame.c")
        self.quit()

    def test_a_piped_log_shows_its_segment_in_context(self):
        self.write("bad", FAILING_LOG)
        self.start("log", "-", "--passed", self.write("ok", PASSING_LOG), before="cat bad | ")
        self.see(
            rf"^> +1 .*{CAUSE}", rf"^> +{CAUSE_LINE} \+ {CAUSE}", rf"{CAUSE_LINE + 1} +linking"
        )
        self.press("Enter", "f", "G")
        self.see(rf"^> +{len(FAILING_LOG)} +finished")
        self.quit()

    def test_an_empty_pane_says_what_to_type(self):
        self.start()
        self.see("culprit run -- make check", ":suspects FILE")
        self.press("BTab")
        self.see(r"\[5 Verdict\]", "No run is recorded", "culprit run -- make check")
        self.press("BTab")
        self.see(r"\[4 Similar\]", "S types a query")
        self.press("BTab")
        self.see(":log FILE")
        self.press("q")
        self.see_end()

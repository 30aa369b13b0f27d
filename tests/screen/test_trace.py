"""The Trace pane of a weighed trace and of uncommitted changes, at 80x24."""
import re

from support.samples import function, hidden_bug
from support.terminal import TerminalCase


class Trace(TerminalCase):
    def setUp(self):
        super().setUp()
        self.git = self.repo()

    def see_place(self, commit, place):
        if place.get("removed"):
            self.see(rf" {commit[:7]} ", rf"^> +{place['line']} -")
        else:
            self.see(rf"{place['path']} at {commit[:7]}", rf"^> {commit[:7]} +{place['line']} ")

    def test_the_first_screen_has_the_standing_the_score_and_the_tag(self):
        hidden_bug(self.git)
        self.git.git("tag", "v1.0")
        [answer] = self.json("trace", "HEAD")
        first = answer["candidates"][0]
        self.start("trace", "HEAD", before="LANG=C ")
        standing = "is far ahead" if answer["clear"] else "is a close call"
        self.see(
            rf"^> +1  {first['commit'][:7]} .* {first['score']:.2f} #+:? ",
            rf"Why {first['commit'][:7]}, which {standing}.* first in v1.0",
        )
        self.quit()

    def test_o_tries_each_algorithm_in_turn_and_stores_none(self):
        hidden_bug(self.git)
        [by_blame] = self.json("trace", "HEAD", "--algorithm", "b", "--no-session")
        for options in ([], ["--no-session"]):
            self.start("trace", "HEAD", *options)
            self.see(r"\d candidates? ─")
            self.press("o")
            self.see("by b\\b", rf"^> +1  {by_blame['candidates'][0]['commit'][:7]} .* 1/1 █{{5}} ")
            self.press("R")
            self.see("by b\\b")
            self.quit()
        self.start()
        self.see(r"\d candidates? ─")

    def test_the_author_and_the_date_give_way_to_the_subject(self):
        hidden_bug(self.git)
        self.start("trace", "HEAD", size=(200, 24))
        self.see("commit +date +author +score +subject")
        for width, heading in ((80, "commit +date +score"), (55, "commit +score {7}subject")):
            self.resize(width, 24)
            self.see(heading)
        self.resize(40, 24)
        self.see(r"^> +1  \w{7} +0\.\d\d [A-Z]\w+ ")

    def test_the_last_reason_shows_the_fix_at_the_line_that_it_changed(self):
        self.git.commit({"p.c": ["int a;"] * 30 + ["int limit = 9;"]}, "Begin")
        fix = self.git.commit({"p.c": ["int a;"] * 30 + ["int limit = 8;"]}, "Fix the limit")
        self.start("trace", "HEAD")
        self.press("{")
        self.see("^> show the fix", f"─ {fix[:7]} Fix the limit", r"^> +31 -int limit = 9;")

    def test_fixes_have_dates_where_there_is_room(self):
        self.git.commit({"p.c": ["int limit = 9;"]}, "Begin")
        fix = self.git.commit({"p.c": ["int limit = 8;"]}, "Fix an overflow")
        day = self.json("fixes")[0]["date"][:10]
        for size in ((80, 24), (132, 40)):
            self.start("fixes", size=size)
            self.see(rf"> {fix[:7]}  {day}  - +Fix an overflow")
        self.resize(60, 24)
        self.see(rf"> {fix[:7]}  Fix an overflow")

    def test_each_reason_leads_to_its_lines(self):
        bug = hidden_bug(self.git)["bug"]
        candidates = self.json("trace", "HEAD")[0]["candidates"]
        row = [candidate["commit"] for candidate in candidates].index(bug)
        self.assertTrue(any(candidates[row]["places"]))

        self.start("trace", "HEAD")
        self.see(r"\d candidates? ─")
        self.press("g", *"j" * row)
        for reason, places in zip(candidates[row]["reasons"], candidates[row]["places"]):
            self.see(f"Why {bug[:7]}.* in no release yet", "^> " + re.escape(reason[:70]))
            if places:
                self.see_place(bug, places[0])
            self.press("}")
        self.see("^> show the history of", "ORIGIN")
        self.quit()

    def test_a_commit_s_mark_and_pin_are_on_none_of_its_reasons(self):
        self.git.commit({"p.c": ["int limit = 9;"]}, "Choose the window limit")
        self.git.commit({"p.c": ["int limit = 8;"]}, "Fix the window limit")
        [first] = self.json("trace", "HEAD")[0]["candidates"]
        self.assertIn([], first["places"])

        self.start("trace", "HEAD")
        self.see(r"1 candidate ─")
        for key in "mcx":
            self.press(key)
            rows = [f"^[> ] {re.escape(reason[:40])}" for reason in first["reasons"]]
            self.see(rf"^>{key} *1  {first['commit'][:7]}", *rows)

    def test_a_removed_line_shows_in_the_diff_of_the_commit_that_removed_it(self):
        whole = function("parse")
        whole.insert(2, "\trequire_aligned_buffer(frame);")
        self.git.commit({"p.c": whole}, "Add the parser")
        bug = self.git.commit({"p.c": function("parse")}, "Drop a check")
        self.git.commit({"p.c": whole}, "Check again")
        candidates = self.json("trace", "HEAD")[0]["candidates"]
        row = [candidate["commit"] for candidate in candidates].index(bug)
        removed = [any("removed" in place for place in each) for each in candidates[row]["places"]]

        self.start("trace", "HEAD")
        self.see(r"\d candidates? ─")
        self.press("g", *"j" * row, *"}" * removed.index(True))
        self.see(rf"Why {bug[:7]}", r"^> +3 -\s+require_aligned_buffer")
        self.press("d")
        self.see(rf"^.*Trace.*\n.* {bug[:7]} Drop a check", r"^> +3 -\s+require_aligned_buffer")
        self.quit()

    def test_uncommitted_changes_have_no_hash(self):
        bug = self.git.commit({"p.c": function("parse")})
        self.write("p.c", ["int added;", *function("parse", "0")])
        self.start("trace", "--uncommitted")
        self.see("Fix in the uncommitted changes", rf"^> +1  {bug[:7]}")
        self.quit()

        self.write("p.c", ["int added;", *function("parse")])
        self.start("trace", "--uncommitted", "--algorithm", "b")
        self.see("No answer", r"[-─] uncommitted changes [-─]", r"1 \+int added")
        self.press("Enter")
        self.press("}", "j", "b")
        self.see("p.c at uncommitted changes", r"^> edited +1 int added")
        self.press("a")
        self.type("why?")
        self.see("Note 1 saved")
        self.quit()
        [note] = self.json("note")["notes"]
        self.assertEqual((note.get("commit"), note["path"]), (None, "p.c"))

    def test_once_they_are_committed_the_saved_answer_shows(self):
        bug = self.git.commit({"p.c": function("parse")})
        self.write("p.c", function("parse", "0"))
        self.text("trace", "--uncommitted")
        self.start()
        self.see("Fix in the uncommitted changes", r"\d candidates? ─")
        self.quit()
        self.git.commit({})
        self.start()
        self.see("As saved", f"Fixes: {bug[:12]}", "no uncommitted changes")
        self.quit()

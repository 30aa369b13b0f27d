"""The log viewer, at 80x24."""
import os

from support.samples import CAUSE, CAUSE_LINE, FAILING_LOG, PASSING_LOG
from support.terminal import TerminalCase

AT_CAUSE = rf"^> +{CAUSE_LINE} \+ {CAUSE}"


class Viewer(TerminalCase):
    def open(self, failed=FAILING_LOG, passed=PASSING_LOG):
        self.start("log", self.write("bad", failed), "--passed", self.write("ok", passed))
        self.see(r"^> +1 ", "passing run")
        self.press("Enter")
        self.see("familiar ones folded")

    def test_familiar_lines_fold_with_more_or_less_context(self):
        self.open()
        self.see(AT_CAUSE, "16 familiar lines")
        self.press("[")
        self.see(AT_CAUSE, "17 familiar lines")
        self.press("f")
        self.see(AT_CAUSE, r"^ +15 +uploading", r"\A(?![\s\S]*17 familiar)")
        self.quit()

    def test_search_filter_and_go_to(self):
        self.open()
        self.press("/")
        self.type("upl.ading")
        self.see(r"^> +24 +uploading")
        self.press("&")
        self.type("^link")
        self.see(r"4 +linking\n.*12 +linking\n.*21 +linking")
        self.press("f", ":")
        self.type("2")
        self.see(r"^> +2 +configuring")
        self.quit()

    def test_a_long_path_does_not_hide_the_message_in_the_list(self):
        self.write("bad", ["/builds/workspace/shop" * 4 + "/till.c:2:1: error: no total"])
        self.start("log", "bad")
        self.see(r"^> +1 .* 1  \.\.\./till.c:2:1: error: no total")
        self.quit()

    def test_a_long_path_gives_way_in_the_preview_but_not_in_the_opened_log(self):
        self.write("bad", ["/builds/workspace/shop" * 4 + "/till.c:2:1: error: no total"])
        self.start("log", "bad")
        self.see(r"^> +1 \+ .*\.\.\./till.c:2:1: error: no total")
        self.press("Enter")
        self.see(r"^> +1 \+ .*/builds/workspace/shop/builds")

    def test_the_selected_message_wraps_to_a_few_lines_and_the_others_are_cut(self):
        first = "a.c:2:1: error: " + "the total is wrong, " * 5 + "by a penny"
        second = "error: " + "no till answers " * 100
        self.write("bad", PASSING_LOG + [first] + PASSING_LOG + [second])
        self.start("log", "bad", "--passed", self.write("ok", PASSING_LOG))
        self.see(r"^> +1 .*a.c:2:1.*\n.*\n +.*by a penny\n +2 .*no till.*>\n─")
        self.press("j")
        self.see(r"^ +1 .*a.c:2:1.*>\n> +2 .*\n( +[a-z ]+\n){2,4} +[a-z ]*>\n─")

    def test_a_long_name_does_not_hide_what_a_filter_hides(self):
        self.start("log", self.write("nightly-" * 12 + "bad.log", FAILING_LOG))
        self.see(r"─ \.\.\.\S+bad.log ─+ \d+ lines ─")
        self.press("&")
        self.type("^link")
        self.see(r"bad.log ─+ 5 of 41 match &\^link")
        self.resize(44, 24)
        self.see(r"─ 5 of 41 match &\^link in ")

    def test_a_rank_is_explained(self):
        self.open()
        self.press("w")
        self.see("no passing run has this line", "it looks like an error")
        self.quit()

    def test_the_same_place_in_a_passing_run_and_what_is_missing(self):
        self.open(passed=PASSING_LOG[:20] + ["sealing the archive"] + PASSING_LOG[20:])
        self.press("p")
        self.see(AT_CAUSE, "sealing the archive")
        self.press("p", "M")
        self.see("^> .*sealing the archive")
        self.quit()

    def test_enter_opens_the_source_that_a_line_names(self):
        self.write("src/till.c", ["int total;", "int spare = totl;"])
        self.open(PASSING_LOG + ["../till.c:2:13: error: 'totl' undeclared"])
        self.press("Enter")
        self.see(r"^> +2 int spare = totl;")
        self.quit()

    def test_a_path_in_a_line_does_not_lead_outside(self):
        (self.home / "secret.c").write_text("private words\n")
        (self.folder / "link.c").symlink_to(self.home / "secret.c")
        for path in ("../secret.c", self.home / "secret.c", "link.c"):
            self.open(PASSING_LOG + [f"{path}:1:1: error: no"])
            self.press("Enter")
            self.see("is not in")
            self.assertNotIn("private words", self.screen())
            self.quit()

    def test_a_growing_file_is_followed_and_a_shrinking_one_survived(self):
        self.open()
        self.press("F")
        with open(self.folder / "bad", "a") as log:
            log.write("one more thing\n")
        self.see(r"^> +42 .*one more thing", "came after the ranking")
        os.truncate(self.folder / "bad", 0)
        self.see("bad has shrunk")
        self.press("q")
        self.see("the file no longer has this line", "The log has changed.* R ranks it again")
        self.quit()

    def test_following_goes_on_in_a_log_that_is_rotated_or_made_again(self):
        self.open()
        self.press("F")
        self.see("following")
        os.rename(self.folder / "bad", self.folder / "bad.1")
        self.write("bad", ["error: after the rotation"])
        self.see("was rotated", r"^> +1 +error: after the rotation")
        os.remove(self.folder / "bad")
        self.write("bad", ["error: made again"])
        self.see(r"^> +1 +error: made again", "R ranks 1 more")
        self.press("R")
        self.see("Which lines", r"^> +1 .* 1  error: made again")
        self.quit()

    def test_a_pipe_is_paged_before_it_ends(self):
        os.mkfifo(self.folder / "gate")
        self.start("log", before=f"(echo building; cat gate; echo {CAUSE}) | ", is_busy=True)
        self.see(r"1 +building")
        self.write("gate", "")
        self.see(CAUSE, "Ranked by error words only. Add a passing run with :passed FILE.")
        self.quit()

    def test_a_filter_that_was_set_before_the_ranking_outlasts_it(self):
        os.mkfifo(self.folder / "gate")
        self.start("log", before=f"(cat {self.write('bad', FAILING_LOG)} gate) | ", is_busy=True)
        self.see(r"41 +finished")
        self.type("&linking")
        self.see("5 of 41 match &linking")
        self.press("g", "j")
        self.see(r"^> +12 +linking")
        self.write("gate", "")
        self.see("The log is ranked", "5 of 41 match &linking", r"^> +12 .*linking")
        self.quit()

    def test_keys_go_to_a_lines_repeats_and_to_the_best_line(self):
        self.open()
        self.press("f", "g", ".")
        self.see(r"^> +9 +checking out")
        self.press(",", ",")
        self.see(r"^> +1 +checking out", "No earlier line is like this one")
        self.press("}")
        self.see(AT_CAUSE, "Number 1 of 1")
        self.quit()

    def test_a_runaway_pattern_stops_with_a_message(self):
        self.open(FAILING_LOG + ["a" * 60 + "!"])
        self.press("/")
        self.type("(a|aa)+$")
        self.see("backtracks")
        self.quit()

    def test_o_takes_the_next_order_and_the_cursor_stays_on_its_line(self):
        failed = PASSING_LOG[:3] + ["a quiet novelty"] + FAILING_LOG[3:]
        self.start("log", self.write("bad", failed), "--passed", self.write("ok", PASSING_LOG))
        self.see(rf"^> +1 .* {CAUSE}", "in cause order")
        self.press("o", "o")
        self.see(r"^ +1 .* a quiet novelty", rf"^> +2 .* {CAUSE}", "in time order")
        self.press("o")
        self.see(rf"^> +1 .* {CAUSE}", "in cause order")

    def test_empty_states_name_the_next_step(self):
        self.start("log", self.write("bad", PASSING_LOG), "--passed", self.write("ok", FAILING_LOG))
        self.see(
            "1 passing run ─+$",
            "Every line also occurs in a passing run. Enter shows the lines this run lacks.",
        )
        self.open()
        self.press("&")
        self.type("timeout")
        self.see("0 of 41 lines match &timeout. f clears the filter.")

    def start_on_source(self, line, size):
        repo = self.repo()
        repo.commit({"till.c": ["int sum(void)", "{", "    return 1;", "}"]}, "Begin")
        repo.commit({"till.c": ["int sum(void)", "{", "    return totl;", "}"]}, "Use the total")
        self.write("bad", PASSING_LOG + [line])
        self.start("log", "bad", "--passed", self.write("ok", PASSING_LOG), size=size)

    def test_two_columns_add_the_passing_run_and_the_source(self):
        self.start_on_source("/ci/till.c:3:12: error: 'totl' undeclared", (132, 40))
        self.see(r"\+ /ci/till.c:3", "Same place in ok", "return totl;")
        self.resize(80, 24)
        self.see(r"\+ /ci/till.c:3", r"\A(?![\s\S]*Same place)")

    def test_t_traces_the_line_or_the_function_that_a_line_names(self):
        self.start_on_source("/ci/till.c:3:12: error: 'totl' undeclared", (80, 24))
        self.press("t")
        self.see("Use the total")
        self.write("bad", ["till.c: In function 'sum': it failed"])
        self.start("log", "bad")
        self.press("t")
        self.see("Who wrote sum", "Use the total", "Begin")

    def test_the_hints_stay_as_they_are_from_line_to_line(self):
        self.open(PASSING_LOG + ["till.c:2:1: error: no total", "", "plain"])
        self.press("f")
        hints = set()
        for number in range(len(PASSING_LOG) + 1, len(PASSING_LOG) + 4):
            self.settle()
            hints.add(self.see(rf"^> +{number}\b", "q back$").splitlines()[-1])
            self.press("j")
        self.assertEqual(len(hints), 1, hints)

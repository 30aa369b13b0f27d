"""Where panes sit at each size, and how rows are filtered and related."""
import re

from support.terminal import TerminalCase

WIDE = (132, 40)


class Layout(TerminalCase):
    def start_list(self, **options):
        self.write("s", ["test\tfail\tt"] + [f"f.c:step_{n:02}" for n in range(60)])
        self.start("suspects", "s", **options)
        self.see(r"^>.*step_00")

    def test_a_wide_screen_has_every_list_beside_the_evidence(self):
        self.start_demo(size=WIDE)
        self.see("│> Failed", r"^── 1 Which function", r"^── 4 Similar to the failure")
        self.press("Tab")
        self.settle()
        screen = self.see(r"^>.*option_next.*│", r"│> .*int option_next\(", "── Why ─")
        self.assertEqual(re.findall(r"^── (\d) ", screen, re.M), list("12345"))
        self.assertNotIn("saved", screen)

        self.press("b")
        self.see(r"Suspects > src/option.c at", r"^>.*option_next.*│")
        self.press("O")
        self.assertNotIn("Which function", self.see("maximised", r"^> .*int option_next\("))
        self.press("O", "Escape", "Escape", "BTab")
        self.see(r"\[5 Verdict\]")
        self.quit()

    def test_rows_about_the_selected_one_are_marked_in_the_other_lists(self):
        self.start_demo(size=WIDE)
        self.press("1")
        self.see(r"^~ Change .* in option_next")
        self.press("j")
        self.see(r"^>.*option_read_head", r"^  Change")
        self.resize(WIDE[0], 70)
        self.press("2")
        self.see(r"^~ Commit", r"^~ .* frame_check_options")
        self.quit()

    def test_the_selection_stays_in_sight_at_every_size(self):
        self.start_list()
        self.press("G", "k")
        for size in [(40, 8), (300, 80), (120, 30), (119, 29), (60, 16), (59, 15)]:
            self.resize(*size)
            self.see(r"^>.{20}", r"\[1 Suspects\]", r"^>.*step_58" if size[0] > 40 else "")
        self.resize(40, 8)
        self.press("5")
        self.see(r"^ 1  2  3  4 \[5 Verdict\]")
        self.quit()

    def test_behind_the_size_notice_only_quitting_works_and_even_at_a_prompt(self):
        self.start_list()
        self.resize(39, 8)
        self.press("x", "j", "q")
        self.settle()
        self.resize(80, 24)
        self.see(r"^>  .*step_00")
        self.press(":")
        self.settle()
        self.resize(39, 8)
        self.see("Needs 40x8. Q quits.")
        self.quit()

    def test_a_filter_hides_rows_from_moving_and_searching(self):
        self.start_list()
        self.type("&p_.7")
        self.assertNotIn("step_08", self.see(r"^>.*step_07", "54 hidden by &p_.7"))
        self.press("j", "j")
        self.see(r"^>.*step_27")
        self.type("/step_4")
        self.see(r"^>.*step_47")
        self.press("f", "j")
        self.see(r"^>.*step_48", "lifted: &p_.7")
        self.press("f")
        self.see(r"^>.*step_57", "54 hidden")
        self.type("&(")
        self.see("bad regular expression", "54 hidden")
        self.press("C-c")
        self.quit()

    def test_a_filter_that_hides_everything_says_so_and_leaves_no_row_to_act_on(self):
        self.start_list()
        self.type("&timeout")
        self.see("0 of 60 rows match &timeout. f clears the filter.", "60 hidden")
        self.press("c", "Enter", "b")
        self.assertNotIn("step_00", self.see("0 of 60 rows"))
        self.press("f")
        self.see(r"^>  .*step_00")
        self.quit()

    def test_a_number_goes_to_that_row_even_if_it_is_hidden(self):
        self.start_list()
        self.type("&p_.7")
        self.type(":31")
        self.see(r"^>.*step_30", "lifted")
        self.quit()

    def test_a_hidden_commit_takes_no_mark_and_is_no_topic(self):
        repo = self.repo()
        repo.commit({"a.c": ["int wrong;"]}, "Start")
        repo.commit({"a.c": ["int right;"]}, "Fix it")
        self.start("trace", "HEAD")
        self.type("&timeout")
        for key in "cxms":
            self.press(key)
            self.see(f"^{key} needs ")
        self.quit()

    def test_panning_says_where_it_is_and_stops_at_the_last_text(self):
        wide = "\N{CJK UNIFIED IDEOGRAPH-6F22}"
        self.start("log", self.write("bad", ["a" * 44 + "|", "a" + wide * 21 + "a|"]))
        self.press("Enter", *["Right"] * 5)
        self.settle()
        self.see("from column 41", r"1 \W aaaa\|$", rf"2 \W <{wide}a\|$")
        self.press("Left", "Left")
        self.assertNotIn("from column", self.see("a" * 44))
        self.quit()

"""What is the same in every pane: keys, notes, sizes, and the terminal's fate."""
import os
import signal

from support.samples import CAUSE, FAILING_LOG, PASSING_LOG
from support.terminal import TerminalCase

NAMES = [f"step_{n:02}" for n in range(60)]


class Workbench(TerminalCase):
    def start_list(self, **options):
        self.write("s", ["test\tfail\tt"] + [f"f.c:{name}" for name in NAMES])
        self.start("suspects", "s", **options)
        self.see(r"^>.*step_00")

    def test_moving(self):
        self.start_list()
        for keys, name in [
            (["j", "Down", "k"], "01"),
            (["G"], "59"),
            (["Up"], "58"),
            (["g"], "00"),
            (["Space"], "16"),
            (["C-d"], "24"),
            (["-"], "08"),
        ]:
            self.press(*keys)
            self.see(rf"^>.*step_{name}")
        self.quit()

    def test_search_goes_both_ways_and_reports_a_bad_pattern(self):
        self.start_list()
        self.type(r"/step_.7")
        self.see(r"^>.*step_07")
        self.press("n", "n", "N")
        self.see(r"^>.*step_17")
        self.type("?STEP")
        self.see("No row matches 'STEP'")
        self.type("/(")
        self.see("bad regular expression")
        self.press("C-c")
        self.quit()

    def test_a_repaint_unmarks_the_matches_until_the_next_search(self):
        def is_marked():
            return "step_08" not in self.tmux("capture-pane", "-pe")

        self.start_list()
        self.type("/p_0")
        self.see(r"^>.*step_01")
        self.assertTrue(is_marked())
        self.press("C-l", "j")
        self.see(r"^>.*step_02", "step_08")
        self.assertFalse(is_marked())
        self.press("n")
        self.see(r"^>.*step_03")
        self.assertTrue(is_marked())
        self.quit()

    def test_help_lists_only_the_keys_that_work(self):
        self.start("log", self.write("bad", FAILING_LOG))
        self.see(CAUSE)
        self.press("h")
        self.assertNotIn("commit's change", self.see("Keys", "Add a note"))
        self.press("q", "d")
        self.see("d needs a row that names a commit")
        self.quit()

    def test_a_note_shown_as_saved_survives_a_kill(self):
        self.start("log", self.write("bad", FAILING_LOG), "--passed", self.write("ok", PASSING_LOG))
        self.see(rf"^>.*{CAUSE}")
        self.type("athe café's disk")
        self.see("Note 1 saved", r"^>\*")
        os.kill(self.pid(), signal.SIGKILL)
        [note] = self.json("note")["notes"]
        self.assertEqual(
            (note["text"], note["about"], note["quote"]), ("the café's disk", "bad:20", CAUSE)
        )

    def test_the_next_start_resumes_where_the_user_was(self):
        self.text("log", self.write("bad", FAILING_LOG))
        self.start_list()
        self.press("j", "j", "3")
        self.see(CAUSE)
        os.kill(self.pid(), signal.SIGHUP)
        self.see_end(128 + signal.SIGHUP)

        self.start()
        self.see(r"\[3 Log\]", CAUSE)
        self.press("1")
        self.see(r"^>.*step_02")
        self.quit()

    def test_a_result_whose_log_has_changed_or_gone_is_shown_as_saved(self):
        self.text("log", self.write("bad", FAILING_LOG), "--passed", self.write("ok", PASSING_LOG))
        self.write("bad", PASSING_LOG)
        self.start()
        self.see("As saved", CAUSE, "bad has changed")
        self.quit()

        (self.folder / "bad").unlink()
        self.start()
        self.see("As saved", CAUSE, "bad is gone")
        self.quit()

    def test_an_empty_pane_is_filled_by_a_reload_once_there_is_a_run(self):
        self.start_list()
        self.press("3", "R")
        self.see("Ranking lines needs a log", "still has nothing", "R reload")
        self.text("log", self.write("bad", FAILING_LOG))
        self.press("R")
        self.see(CAUSE)
        self.quit()

    def test_a_resize_keeps_the_selection(self):
        self.start_list()
        self.press("G", "k")
        for size, shown in [
            ((30, 5), "Needs 40x8"),
            ((45, 9), r"^>.*step_58"),
            ((132, 40), r"^(?=(.|\n)*f.c is not in)(.|\n)*^>.*step_58"),
        ]:
            self.resize(*size)
            self.see(shown)
        self.quit()

    def test_keys_work_while_the_analysis_waits(self):
        os.mkfifo(self.folder / "pipe")
        self.start("suspects", "pipe", is_busy=True)
        self.see("Waiting for input")
        self.press("z")
        self.see("Stopped", "R retry")
        self.press("R")
        self.see("Working")
        self.write("pipe", "test\tfail\tt\nf.c:arrived\n")
        self.see("arrived")
        self.press("C-c")
        self.see("Q quits")
        self.quit()

    def test_a_log_cannot_steer_the_terminal(self):
        self.start("log", self.write("bad", b"\x1b]2;owned\x07 a\x08b \xe2\x80\xae \xe6\xbc\xa2\n"))
        self.see(r"a\^Hb <U\+202E> \u6f22")
        self.assertNotIn("owned", self.tmux("display-message", "-p", "#{pane_title}"))
        self.quit()

    def test_without_utf_8_the_screen_is_ascii(self):
        self.start("log", self.write("bad", "\u6f22\n"), before="LANG=C ")
        self.assertTrue(self.see(r"<U\+6F22>", "^--").isascii())
        self.quit()

    def test_bad_input_leaves_one_line_and_a_sound_terminal(self):
        self.start("log", "absent")
        self.assertRegex(self.see_end(1), r"\Aculprit: cannot open absent.*\nended")

    def test_a_signal_leaves_a_sound_terminal(self):
        for number in (signal.SIGTERM, signal.SIGABRT):
            self.start_list()
            os.kill(self.pid(), number)
            self.see_end(128 + number)

    def test_a_dumb_terminal_gets_text(self):
        self.start("log", self.write("bad", [CAUSE]), before="TERM=dumb ")
        self.assertIn(CAUSE, self.see_end())

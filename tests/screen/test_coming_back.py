"""Going back and forth among places, and finding them again at the next start."""
import os
import signal
import sqlite3
import time

from support.case import PATIENCE
from support.frames import POLL_SECONDS
from support.samples import CAUSE, FAILING_LOG, PASSING_LOG
from support.terminal import TerminalCase


class ComingBack(TerminalCase):
    def setUp(self):
        super().setUp()
        self.env["CULPRIT_SESSION"] = str(self.home / "session")
        self.write("f.c", [f"int step_{n:02}(void) {{ return {n}; }}" for n in range(60)])
        self.write("s", ["test\tfail\tt"] + [f"f.c:step_{n:02}" for n in range(60)])

    def panes(self):
        """The screen without its last two lines, which have messages."""
        self.settle()
        return self.tmux("capture-pane", "-p").splitlines()[:-2]

    def see_panes(self, expected):
        self.settle()
        deadline = time.monotonic() + PATIENCE / 4
        while self.panes() != expected and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)
        self.assertEqual(self.panes(), expected)

    def query(self, sql, *values):
        database = sqlite3.connect(self.home / "session")
        self.addCleanup(database.close)
        with database:
            return database.execute(sql, values).fetchall()

    def wander(self):
        self.start("suspects", "s")
        self.type("&p_[1-4]")
        self.press("Space", "Space", "k")
        self.see(r"^>.*step_25", r"^>.*int step_25")
        return self.panes()

    def test_earlier_and_later_cross_tabs_and_closed_panes(self):
        in_list = self.wander()
        self.press("b", "j", "Right")
        self.see(r"^> +27 ", r"\A.*\n── f.c")
        in_source = self.panes()
        self.press("q")
        self.see_panes(in_list)
        self.press(">")
        self.see_panes(in_source)
        self.press("3", "<")
        self.see_panes(in_source)
        self.press("C-o")
        self.see_panes(in_list)
        self.press(">", ">")
        self.see(r"\[3 Log\]")
        self.quit()

    def test_a_jump_is_a_place(self):
        in_list = self.wander()
        self.press("G", "<")
        self.see_panes(in_list)
        self.press(">")
        self.see(r"^>.*step_49")
        self.quit()

    def test_a_closed_pane_goes_when_what_it_borrowed_is_replaced(self):
        self.start("suspects", "s")
        self.press("o", "j", "Enter", ">")
        self.see("Which function", "> needs a place that you came back from")
        self.quit()

    def test_the_next_start_restores_the_view_and_says_so_unless_asked_for_another(self):
        in_list = self.wander()
        self.see("saved$")
        self.quit()
        self.start()
        self.see(r"Resumed at Suspects, row 26, with the filter &p_\[1-4\]\.")
        self.see_panes(in_list)
        self.quit()
        self.start("suspects", "s")
        self.assertNotIn("hidden", self.see(r"^>.*step_00"))
        self.quit()

    def test_opened_evidence_is_open_again_after_a_kill(self):
        self.start("log", self.write("bad", FAILING_LOG), "--passed", self.write("ok", PASSING_LOG))
        self.see(CAUSE)
        self.press("Enter", "f", "g", "j", "j")
        deadline = time.monotonic() + PATIENCE
        while not self.query("""SELECT 1 FROM state WHERE value GLOB '*"log_line":3,*'"""):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(POLL_SECONDS)
        os.kill(self.pid(), signal.SIGKILL)
        self.start()
        self.see("Resumed at Log > bad, line 3", r"^> +3 ")
        self.press("q")
        self.see("Which lines")
        self.quit()

    def test_a_view_saved_with_only_its_rows_is_restored(self):
        self.text("suspects", "s")
        view = '{"tab":"suspects","recording":0,"suspects":{"run":1,"row":41}}'
        self.query("INSERT OR REPLACE INTO state VALUES ('view', ?)", view)
        self.start()
        self.see(r"^>.*step_41")
        self.quit()

    def test_a_kept_demo_opens_as_it_was_left(self):
        del self.env["CULPRIT_SESSION"]
        self.start_demo("kept")
        self.press("2", "j")
        self.see("Which commit", r"^> +2 ")
        left = self.panes()
        self.quit()
        self.start("-C", "kept")
        self.see_panes(left)
        self.quit()

    def test_what_was_open_on_a_result_is_not_opened_on_a_new_one(self):
        self.start("suspects", "s")
        self.press("b", "5")
        self.quit()
        self.start()
        self.type(":suspects " + str(self.write("other", ["test\tfail\tt", "f.c:step_09"])))
        self.see(r"\[1 Suspects\]", r"^> +1 .*step_09")
        self.quit()

    def test_a_command_that_was_cut_off_is_asked_again(self):
        os.mkfifo(self.folder / "the stacks")
        self.start("suspects", "the stacks", "--formula", "ochiai", is_busy=True)
        self.see("Waiting for input")
        self.hang_up()

        os.replace(self.folder / "s", self.folder / "the stacks")
        self.start()
        self.see("ochiai", r"^> +1= .*step_00", "Resumed with suspects 'the stacks'")
        self.quit()
        self.start()
        self.see("Resumed at Suspects")

    def test_a_pipe_that_was_cut_off_is_not_waited_for_again(self):
        os.mkfifo(self.folder / "pipe")
        self.start("suspects", "pipe", is_busy=True)
        self.see("Waiting for input")
        self.start()
        self.see("Ranking needs a test run")

    def test_a_typed_query_outlasts_a_hang_up(self):
        self.repo().commit({"a": "a"}, "Fix a leak of sockets")
        self.start()
        self.press("4", "S")
        self.type("socket leak")
        self.settle()
        self.start()
        self.see(r"\[4 Similar\]", r"^> +1 .*Fix a leak of sockets")

    def test_a_filter_on_a_logs_text_is_restored_with_its_line(self):
        self.start("log", self.write("bad", FAILING_LOG), "--passed", self.write("ok", PASSING_LOG))
        self.see(CAUSE)
        self.type("&linking")
        self.press("j", "j")
        self.see("5 of 41 match &linking", r"^> +21 +linking")
        self.quit()
        self.start()
        self.see("5 of 41 match &linking", r"^> +21 +linking", "line 21, with the filter &linking")
        self.quit()

    def test_after_another_ranking_the_cursor_is_on_the_same_function(self):
        tests = ["test\tfail\tone", "f.c:step_01", "f.c:step_02", "f.c:step_03"]
        tests += ["test\tfail\ttwo", "f.c:step_03", "test\tpass\tthree", "f.c:step_03"]
        tests += ["test\tpass\tfour", "f.c:step_09"]
        self.start("suspects", self.write("s", tests), "--formula", "ochiai")
        self.see(r"^> +1 .*step_03")
        self.press("r", "Enter")
        self.see(r"^ +3 .*step_03")
        self.press("g", "j")
        self.see(r"^> +1\S* .*step_02")
        self.quit()
        self.start()
        self.see(r"^> +1\S* .*step_02", r"^ +3 .*step_03")
        self.quit()

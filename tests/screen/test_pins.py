"""Pins, undo and stale notes."""
from support.samples import CAUSE, CAUSE_LINE, FAILING_LOG, STACKS
from support.terminal import TerminalCase


class Pins(TerminalCase):
    def setUp(self):
        super().setUp()
        self.source = ["int parse(void)", "{", "\treturn 9;", "}"]
        self.repo().commit({".gitignore": ["s", "log", "*.session"], "p.c": self.source}, "Start")
        self.write("s", STACKS)
        self.write("log", FAILING_LOG)

    def kept(self, *options):
        report = self.json("report", *options)
        return report["marks"], report["pins"], report["notes"]

    def test_a_pin_lies_under_a_mark_and_passes_no_judgement(self):
        self.start("suspects", "s")
        self.settle()
        ranked = self.json("commits", "--marks")["commits"]
        self.press("m")
        self.see(r"^>m +1 .* parse", "Pinned: parse in p.c")
        self.assertEqual(self.json("commits", "--marks")["commits"], ranked)
        self.press("x")
        self.see(r"^>x +1 ")
        marks, pins, _ = self.kept()
        self.assertEqual([row["mark"] for row in marks + pins], ["ruled out", "pinned"])
        self.press("x")
        self.see(r"^>m +1 ")
        self.press("m")
        self.see(r"^>  +1 ", "No longer pinned")
        self.quit()

    def test_lines_take_pins_which_are_listed_and_exported(self):
        self.start("log", "log")
        self.press("m", ":")
        self.type("blame p.c")
        self.press("j", "j", "m")
        self.see(r"^>m\S* .*return 9;")
        self.press("A")
        self.see(rf"pin .* log:{CAUSE_LINE} +{CAUSE}", r"pin .* p.c:3 at \w{7} +return 9;")
        self.press("j", "m")
        self.see(rf"^>m?\s*pin .* {CAUSE}")
        self.press("u")
        self.see("is again pinned")
        self.quit()

        self.text("session", "export", "out.session")
        pins = self.kept("--session", "out.session")[1]
        self.assertEqual([pin["subject"] for pin in pins], ["line", "source"])
        self.assertEqual(pins, self.kept()[1])

    def test_undo_goes_back_through_exactly_the_states_that_there_were(self):
        self.start("suspects", "s")
        self.settle()
        states = []
        for keys in ["c", "jx", "m", "kx", "m", "x", "jm", "a"]:
            states.append(self.kept())
            self.press(*keys)
            if keys == "a":
                self.type("too long")
            self.settle()
        for state in reversed(states):
            self.assertNotEqual(self.kept(), state)
            self.press("u")
            self.settle()
            self.see("^Undid ")
            self.assertEqual(self.kept(), state)
        self.press("u")
        self.see("u needs a note, pin or mark")
        self.quit()

    def test_a_note_on_a_log_that_changes_or_goes_is_stale_and_kept(self):
        self.start("log", "log")
        self.press("a")
        self.type("the cause")
        self.quit()
        self.assertIsNone(self.json("note")["notes"][0]["stale"])

        self.write("log", ["another run"])
        self.start("suspects", "s")
        self.press("A")
        self.see(r"the cause .*\(stale: the log has changed\)", CAUSE)
        self.assertIn("stale: the log has changed", self.text("report"))
        (self.folder / "log").unlink()
        self.assertEqual(self.json("note")["notes"][0]["stale"], "the log is gone")
        self.quit()

    def test_a_note_on_an_uncommitted_line_is_stale_once_that_changes(self):
        edited = self.source[:2] + ["\treturn\t10;", "}"]
        self.write("p.c", edited)
        self.start("commits", "s", "--good", "HEAD")
        self.press("b", "a")
        self.type("why ten")
        self.see("Note 1 saved")
        self.assertIsNone(self.json("note")["notes"][0]["stale"])
        self.write("p.c", self.source)
        self.assertEqual(self.json("note")["notes"][0]["stale"], "the line has changed")
        self.quit()


class Margin(TerminalCase):
    def test_a_mark_never_touches_its_rows_text(self):
        self.start_demo()
        self.press("j", "c")
        self.see(r"^>c Log ", r"^   Change  ")

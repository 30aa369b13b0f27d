"""Kinds of terminal, what they send and are sent, and links that stall or drop."""
import base64
import contextlib
import os
import re
import shutil
import signal
import subprocess
import termios
import unittest

from support.case import CULPRIT
from support.terminal import TerminalCase
from support.wired import WiredCase

COLOUR = rb"\x1b\[(?:\d+;)*(?:3[0-8]|4[0-8])(?:;\d+)*m"
LINES = [f"line {number:03}" for number in range(1, 201)]
STACKS = ["test\tfail\tt", "f.c:first"]

# Each would set the title, ask a question or ring, with a number that curses never sends.
HOSTILE = "\x1b]2;777\x07\x1b[777n\x1bP777\x1b\\\x9b777n\x9d2;777\x9c\x05\x0e\u202e"


def copied(output):
    return [base64.b64decode(code).decode() for code in re.findall(rb"\]52;c;(.*?)\x07", output)]


class LogOnAWire(WiredCase):
    def open_log(self, lines=LINES, **options):
        """Opens a log's text, at its first line."""
        output = self.start("log", self.write("bad", lines), **options)
        return output + self.press("\r", "g")

    def selected(self):
        return copied(self.press("y"))[0]


class Kinds(LogOnAWire):
    def test_colour_is_only_for_those_who_have_it_and_want_it(self):
        for env, has_colour in [
            ({"TERM": "xterm"}, True),
            ({"TERM": "screen"}, True),
            ({"TERM": "linux"}, True),
            ({"TERM": "xterm", "NO_COLOR": ""}, True),
            ({"TERM": "xterm", "NO_COLOR": "1"}, False),
            ({"TERM": "vt100"}, False),
        ]:
            with self.subTest(env):
                output = self.open_log(["error: no disk"], **env)
                self.assertEqual(bool(re.search(COLOUR, output)), has_colour)

    def test_a_vt100_and_the_console_get_no_extensions_and_no_dim(self):
        for term in ("vt100", "linux"):
            output = self.open_log(TERM=term) + self.press("y")
            self.assertIn(b"No clipboard", output)
            self.assertNotRegex(output, rb"\]52|\?2004|\x1b\[(\d+;)*2m")

    def test_an_unknown_terminal_falls_back_and_says_so(self):
        for term, used in [
            ("xterm-unheard-of", "xterm"),
            ("screen.new", "screen"),
            ("zz", "vt100"),
        ]:
            output = self.start("log", self.write("bad", LINES), TERM=term)
            self.assertRegex(output, rf"(?s)TERM={term},.*so.*{used}\b".encode())

    def test_a_known_terminal_is_taken_at_its_word(self):
        for term in ("xterm", "screen-256color", "screen.xterm-256color", "tmux-256color"):
            self.assertNotIn(b"TERM=", self.start("log", self.write("bad", LINES), TERM=term))

    def test_an_emulator_has_a_clipboard_even_if_it_is_unknown(self):
        for term in ("xterm", "screen", "tmux", "rxvt", "unheard-of"):
            with self.subTest(term):
                self.open_log(TERM=term)
                self.assertEqual(self.selected(), "line 001")

    def test_without_a_cursor_to_move_the_answer_is_printed(self):
        for words in (["TERM=dumb"], ["TERM="], ["-u", "TERM"]):
            self.spawn(["env", *words, CULPRIT, "log", self.write("bad", ["error: no disk"])])
            self.wire.read_until(b"no disk")
            self.assertEqual(self.end(), 0)
            self.assertNotIn(b"\x1b", self.wire.output)

    def test_a_locale_that_is_not_installed_still_means_its_character_set(self):
        self.assertIn("\u6f22".encode(), self.open_log(["\u6f22"], LANG="xx_YY.UTF-8"))
        output = self.open_log(["\u6f22"], LANG="xx_YY.UTF-8", LC_ALL="C")
        self.assertTrue(output.isascii())
        self.assertIn(b"<U+6F22>", output)

    def test_the_terminal_knows_its_size_better_than_the_environment(self):
        self.open_log(size=(90, 20), LINES="50", COLUMNS="200")
        self.assertTrue(self.frames.shows(self.keys, size=(90, 20)))

    def test_no_text_of_others_reaches_the_terminal_as_a_control(self):
        repo = self.repo()
        repo.env["GIT_AUTHOR_NAME"] = f"A{HOSTILE}z"
        name = f"{HOSTILE}.c"
        repo.commit({name: [f"int a; {HOSTILE}", "int b;"]}, f"Add {HOSTILE}")
        repo.commit({name: ["int a;", "int b;"]}, f"Fix a crash {HOSTILE}\n\n{HOSTILE}")
        log = self.write(f"{HOSTILE}.log", f"error: crash {HOSTILE}".encode() + b"\x9b777n\n")

        for args in (["log", log], ["trace", "HEAD"], ["blame", name], ["similar", log]):
            output = self.start(*args, size=(132, 40), EDITOR=f"absent{HOSTILE}")
            output += self.press(*"yew<d<\r\ry5")
            self.assertIn(b"777", output)
            self.assertNotRegex(output, rb"\x1b(\]2;|\[|P)777")
            self.assertNotRegex(output.decode(), "[\x05\x0e\x80-\x9f\u202e]")
            self.assertTrue(all(text.isprintable() for text in copied(output)))


class Keys(LogOnAWire):
    def test_keys_work_in_either_cursor_mode_whatever_term_says(self):
        self.open_log(TERM="screen")
        for key, line in [
            ("\x1b[B", 2),
            ("\x1bOB", 3),
            ("\x1b[F", 200),
            ("\x1bOA", 199),
            ("\x1b[1~", 1),
            ("\x1bOF", 200),
            ("\x1b[H", 1),
        ]:
            self.press(key)
            self.assertEqual(self.selected(), f"line {line:03}")

    def test_keys_are_utf_8_whatever_the_locale(self):
        self.open_log(LC_ALL="C")
        self.press("a", "\u00e9", "\u6f22", "\r")
        self.assertEqual([note["text"] for note in self.json("note")["notes"]], ["\u00e9\u6f22"])

    def test_an_unknown_sequence_or_a_paste_is_no_command(self):
        self.open_log()
        self.press("\x1bQ", "\x1bj", "\x1b[9;9;9Q", "\x1b[1;5B")
        self.send("\x1b[200~jjQ\x1b[201~", keys=3)
        self.assertIn(b"Pasting", self.settle())
        self.assertEqual(self.selected(), "line 001")

    def test_a_paste_at_a_prompt_is_one_line_of_text(self):
        self.open_log()
        self.press("a")
        self.send("\x1b[200~\none\r\n\tQ\x03\x1b[A\u00e9\n\x1b[201~", keys=len("one Q\u00e9"))
        self.press("\r")
        self.assertEqual([note["text"] for note in self.json("note")["notes"]], ["one Q\u00e9"])


class Links(LogOnAWire):
    def stall(self):
        """Stops the terminal's output, as ^S or a full link does."""
        terminal = os.open(f"/proc/{self.wire.child.pid}/fd/1", os.O_RDWR | os.O_NOCTTY)
        self.addCleanup(os.close, terminal)
        termios.tcflow(terminal, termios.TCOOFF)
        return terminal

    def test_keys_that_are_waiting_share_a_frame(self):
        self.open_log()
        self.send("j" * 150, keys=150)
        self.assertNotIn(b"line 080", self.settle())
        self.assertEqual(self.selected(), "line 151")

    def test_keys_work_while_the_link_is_stalled(self):
        self.open_log()
        terminal = self.stall()
        self.send("ax\r", keys=3)
        self.wait_until(lambda: self.json("note")["notes"])
        termios.tcflow(terminal, termios.TCOON)
        self.assertIn(b"saved", self.settle())

    def test_a_signal_ends_it_though_the_terminal_takes_nothing(self):
        self.open_log()
        terminal = self.stall()
        self.wire.child.terminate()
        self.assertEqual(self.end(), 128 + signal.SIGTERM)
        self.assertTrue(termios.tcgetattr(terminal)[3] & termios.ECHO)

    def test_a_hang_up_ends_it_and_the_next_start_has_the_place(self):
        self.start("suspects", self.write("s", STACKS))
        self.press("3")
        self.hang_up()
        self.assertEqual(self.end(), 128 + signal.SIGHUP)
        self.start()
        self.assertIn(b"[3 Log]", self.shown())

    def test_a_hang_up_keeps_a_note_that_was_being_typed(self):
        self.open_log()
        self.press(*"ahalf")
        self.hang_up()
        self.assertEqual(self.end(), 128 + signal.SIGHUP)
        [note] = self.json("note")["notes"]
        self.assertEqual((note["text"], note["about"]), ("half", "bad:1"))

    def test_a_hang_up_ends_it_in_the_middle_of_work(self):
        os.mkfifo(self.folder / "endless")
        with open(self.folder / "endless", "r+b", buffering=0) as writer:
            writer.write(b"still building\n")
            self.spawn([CULPRIT, "log", "endless"])
            self.wire.read_until(b"building")
            self.hang_up()
            self.assertEqual(self.end(), 128 + signal.SIGHUP)

    def test_a_hang_up_ends_it_though_a_task_never_stops(self):
        repo = self.repo()
        repo.commit({"a.c": ["int a;"]})
        blob = repo.git("rev-parse", "HEAD:a.c")

        # Opening a pipe that has no writer cannot be cancelled.
        stored = self.folder / ".git/objects" / blob[:2] / blob[2:]
        stored.unlink()
        os.mkfifo(stored)
        self.spawn([CULPRIT, "blame", "a.c"])
        self.wire.read_until(b"Working")
        self.hang_up()
        self.assertEqual(self.end(), 128 + signal.SIGHUP)

    def test_an_idle_screen_sleeps_without_a_timer(self):
        self.start("suspects", self.write("s", STACKS))

        def sleeps():
            """A worker may still be leaving at first."""
            with contextlib.suppress(OSError):
                before = self.wire.wakings()
                return not self.wire.read(1) and self.wire.wakings() == before

        self.wait_until(sleeps)


class Columns(TerminalCase):
    def test_wide_and_combining_characters_keep_the_columns(self):
        # With their widths. GLib and glibc disagree on the trigram and on the spacing vowel.
        samples = {"\u6f22": 2, "e\u0301": 1, "\U0001f41b": 2, "\u2764\ufe0f": 1, "\u4dc0": 2}
        samples["\u0915\u093e"] = 2
        self.start("log", self.write("bad", [f"{sample}\t|" for sample in samples]))
        self.press("Enter")
        self.settle()
        rows = re.findall(r"\d \W (\S+?)( +)\|$", self.see(r"6 .*\|"), re.M)
        self.assertEqual([len(gap) for _, gap in rows], [8 - width for width in samples.values()])
        self.quit()


@unittest.skipUnless(shutil.which("screen"), "needs GNU screen")
class GnuScreen(LogOnAWire):
    def test_keys_come_in_and_a_long_copy_goes_out(self):
        long = "word " * 400 + "end"
        (self.home / "sockets").mkdir(0o700)
        self.env["SCREENDIR"] = str(self.home / "sockets")
        self.addCleanup(subprocess.run, ["screen", "-X", "quit"], env=self.env, capture_output=True)
        self.spawn(["screen", "-c", os.devnull, CULPRIT, "log", self.write("bad", ["a", long])])
        self.settle()
        self.press("\r", "g", "\x1bOB")
        self.send("y")
        self.wait_until(lambda: copied(self.wire.output))
        self.assertEqual(copied(self.wire.output), [long])

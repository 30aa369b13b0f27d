"""Copying, the editor and suspending."""
import base64
import json
import os
import re
import shlex
import signal
import sys
import termios

from support.case import CULPRIT
from support.wired import WiredCase, state_of

# It tells what it was given. With "stay", it then reads a line from the terminal.
EDITOR = """
import json, os, re, sys
path = sys.argv[-1]
status = open("/proc/self/status").read()
told = {
    "pid": os.getpid(),
    "words": sys.argv[1:],
    "text": open(path).read(),
    "modes": [os.stat(name).st_mode & 0o777 for name in (path, os.path.dirname(path))],
    "has_terminal": os.tcgetpgrp(0) == os.getpgrp() and os.isatty(1),
    "blocked": int(re.search(r"SigBlk:\\s*(\\w+)", status)[1], 16),
}
with open(os.path.expanduser("~/telling"), "w") as file:
    json.dump(told, file)
os.rename(file.name, os.path.expanduser("~/told"))
if "stay" in sys.argv:
    input()
"""

OLD = ["int one;", "int wrong;", "int three;"]
FIXED = ["int one;", "int right;", "int three;"]


class OutsideCase(WiredCase):
    def setUp(self):
        super().setUp()
        (self.home / "my editor").write_text(EDITOR)
        self.editor = shlex.join([sys.executable, str(self.home / "my editor")])
        self.env["EDITOR"] = self.editor

    def fix_a_bug(self, name="a.c"):
        self.git = self.repo()
        origin = self.git.commit({name: OLD}, 'Add "three"')
        self.git.commit({name: FIXED}, "Fix it")
        return origin

    def told(self):
        self.wait_until((self.home / "told").exists)
        told = json.loads((self.home / "told").read_text())
        (self.home / "told").unlink()
        return told

    def edit(self):
        self.output = self.press("e")
        return self.told()

    def is_cooked(self):
        return bool(termios.tcgetattr(self.wire.master)[3] & termios.ICANON)


class Copying(OutsideCase):
    def copy(self):
        self.output = self.press("y")
        [code] = re.findall(rb"\x1b\]52;c;(.*?)\x07", self.output)
        return base64.b64decode(code).decode()

    def test_a_commit_gives_its_hash_and_once_confirmed_a_fixes_line(self):
        origin = self.fix_a_bug()
        self.start("trace", "HEAD")
        self.assertEqual(self.copy(), origin)
        self.assertIn(origin.encode(), self.output)
        self.press("c")
        self.assertEqual(self.copy(), f'Fixes: {origin[:12]} ("Add "three"")')

    def test_a_line_of_source_gives_its_place_today(self):
        self.fix_a_bug()
        self.git.commit({"a.c": ["int zero;", *FIXED]})
        self.start("blame", "a.c")
        self.press("G")
        self.assertEqual(self.copy(), "a.c:4")

    def test_a_line_of_a_log_gives_its_text_in_any_locale_and_within_bounds(self):
        self.start("log", self.write("bad", ["error: caf\u00e9", "x" + "\u00e9" * 3000]), LANG="C")
        self.assertEqual(self.copy(), "error: caf\u00e9")
        self.press("\r", "G")
        self.assertEqual(self.copy(), "x" + "\u00e9" * 2047)


class Editing(OutsideCase):
    def test_a_files_name_is_only_an_argument(self):
        name = "-c +$(touch owned).c"
        self.fix_a_bug()
        self.git.commit({"a.c": None, name: ["int zero;", *FIXED]})
        self.start("blame", "--", name, EDITOR="false", VISUAL=f"{self.editor} -x")
        self.press("G")
        told = self.edit()
        self.assertEqual(told["words"], ["-x", "+4", str(self.folder / name)])
        self.assertEqual((told["has_terminal"], told["blocked"]), (True, 0))
        self.assertFalse((self.folder / "owned").exists())

    def test_a_line_of_an_old_commit_is_found_where_it_is_now(self):
        self.fix_a_bug()
        self.git.commit({"a.c": None, "b.c": ["int zero;", *OLD]})
        self.start("trace", "HEAD~")
        self.assertEqual(self.edit()["words"], ["+3", str(self.folder / "b.c")])

    def test_a_line_that_is_gone_opens_in_a_private_copy(self):
        self.fix_a_bug()
        self.start("trace", "HEAD")
        told = self.edit()
        self.assertEqual((told["words"][0], told["text"].splitlines()), ("+2", OLD))
        self.assertEqual(told["modes"], [0o400, 0o700])
        self.assertIn(b"read-only copy", self.output)
        self.assertFalse(os.path.exists(os.path.dirname(told["words"][1])))

    def test_a_log_opens_at_its_line_even_from_a_pipe(self):
        self.write("+bad", ["one", "error: two"])
        self.start("log", "+bad")
        self.press("\r", "G")
        self.assertEqual(self.edit()["words"], ["+2", str(self.folder / "+bad")])

        self.spawn(["sh", "-c", f"cat +bad | {shlex.quote(CULPRIT)} log"])
        self.settle()
        told = self.edit()
        self.assertEqual((told["text"], told["has_terminal"]), ("one\nerror: two\n", True))

    def test_a_session_does_not_lead_to_a_log_outside(self):
        outside = self.home / "outside.log"
        outside.write_text("error: one\n")
        self.start("log", outside)
        self.assertEqual(self.edit()["words"][1], str(outside))
        self.start()
        self.assertNotEqual(self.edit()["words"][1], str(outside))

    def test_a_path_or_a_link_does_not_lead_to_a_source_outside(self):
        (self.home / "secret.c").write_text("secret\n")
        (self.folder / "link.c").symlink_to(self.home / "secret.c")
        for path in ("../secret.c", self.home / "secret.c", "link.c"):
            self.start("suspects", self.write("s", ["test\tfail\tt", f"{path}:f"]))
            self.assertIn(b"is not in", self.press("e"))
            self.assertFalse((self.home / "told").exists())

    def test_an_editor_that_fails_is_reported(self):
        for editor, words in [
            ("no-such-editor", b"no-such-editor"),
            ("sh -c 'exit 3'", b"status 3"),
            ("vi 'open", b"parse"),
        ]:
            self.start("log", self.write("bad", ["error: one"]), EDITOR=editor)
            self.assertIn(words, self.press("e"))
            self.assertFalse(self.is_cooked())

    def start_staying_editor(self):
        self.start("log", self.write("bad", ["error: one"]), EDITOR=f"{self.editor} stay")
        self.send("e")
        return self.told()["pid"]

    def test_the_screen_comes_back_whole_at_its_new_size(self):
        self.start_staying_editor()
        self.assertTrue(self.is_cooked())
        self.wire.resize((100, 30))
        self.wire.send(b"\n")
        self.assertIn(b"Verdict", self.settle(size=(100, 30)))

    def test_an_interrupt_is_the_editors_alone(self):
        self.start_staying_editor()
        self.wire.send(b"\x03")
        self.assertIn(b"Interrupt", self.settle().rpartition(b"\x1b[?2004h")[2])
        self.send("Q")
        self.assertEqual(self.end(), 0)

    def test_a_hang_up_ends_even_a_stubborn_editor_and_its_children(self):
        script = "trap '' HUP TERM; sleep 999 & echo $$ $! >~/p; mv ~/p ~/pids; wait"
        self.start("log", self.write("bad", ["error: a"]), EDITOR=shlex.join(["sh", "-c", script]))
        self.send("e")
        self.wait_until((self.home / "pids").exists)
        self.hang_up()
        self.assertEqual(self.end(), 128 + signal.SIGHUP)
        for pid in (self.home / "pids").read_text().split():
            self.wait_until(lambda: state_of(pid) == "Z")


class Suspending(OutsideCase):
    def start_in_shell(self, command, **env):
        """Returns the workbench's process."""
        self.spawn(["sh", "-i"], PS1="ready>", **env)
        self.wire.read_until(b"ready>")
        self.wire.send(f"{shlex.quote(CULPRIT)} {command}\n".encode())
        self.settle(needs_idle=False)
        return os.tcgetpgrp(self.wire.master)

    def suspend(self, pid, how):
        self.wire.output.clear()
        how()
        self.wait_until(lambda: state_of(pid) == "T" and b"ready>" in self.wire.output)
        self.assertTrue(self.is_cooked())
        self.wire.output.clear()

    def test_fg_brings_back_the_screen_during_work_and_at_a_prompt(self):
        os.mkfifo(self.folder / "endless")
        writer = self.enterContext(open(self.folder / "endless", "r+b", buffering=0))
        writer.write(b"still building\n")
        pid = self.start_in_shell("log endless")
        for how, sign in [
            (lambda: self.send("\x1a"), b"building"),
            (lambda: os.kill(pid, signal.SIGTSTP), b"building"),
            (lambda: self.send("adraft\x1a", keys=7), b"draft"),
        ]:
            self.suspend(pid, how)
            self.wire.send(b"fg\n")
            self.wire.read_until(sign)
            self.assertFalse(self.is_cooked())

    def test_suspending_the_editor_suspends_both(self):
        self.write("bad", ["error: one"])
        pid = self.start_in_shell("log bad", EDITOR=f"{self.editor} stay")
        self.settle()
        self.send("e")
        editor = self.told()["pid"]
        self.suspend(pid, lambda: self.wire.send(b"\x1a"))
        self.wire.send(b"fg\n")
        self.wait_until(lambda: os.tcgetpgrp(self.wire.master) == editor)
        self.wire.send(b"\n")
        self.assertIn(b"Verdict", self.settle())

    def test_without_a_shell_it_stays(self):
        self.start("log", self.write("bad", ["error: one"]))
        self.assertIn(b"no shell", self.press("\x1a"))

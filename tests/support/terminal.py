"""A test case that drives the workbench in a tmux of its own, and waits for what it shows."""
import re
import shlex
import time

from support.case import CULPRIT, PATIENCE, Case
from support.frames import POLL_SECONDS, Frames
from support.tmux import Tmux

# What the shell prints once the program has ended, with the terminal's modes before and after.
SCRIPT = """trap : INT; before=$(stty -g); {command}; status=$?
[ "$before" = "$(stty -g)" ] && modes=restored || modes=changed
echo "ended with $status, terminal $modes"; read -r _"""


# tmux's names for single keys. Any other word is typed letter by letter.
KEY_NAME = re.compile(
    r"C-.|F\d+|Enter|Escape|Space|B?Tab|BSpace|Up|Down|Left|Right|Home|End|[NP]Page|DC"
)


def children_of(pid):
    try:
        with open(f"/proc/{pid}/task/{pid}/children") as children:
            return [int(child) for child in children.read().split()]
    except OSError:
        return []


def is_running(pid):
    try:
        with open(f"/proc/{pid}/stat") as stat:
            return stat.read().rpartition(") ")[2][0] != "Z"
    except OSError:
        return False


class TerminalCase(Case):
    def setUp(self):
        super().setUp()
        self.started, self.terminal = 0, None
        self.addCleanup(self.hang_up)

    def tmux(self, *args):
        return self.terminal.ask(*args)

    def start(self, *args, before="", size=(80, 24), is_busy=False):
        """Runs culprit with the arguments, after any shell text such as a pipe's left side.

        Keys wait until the workbench is idle, unless it `is_busy` with work that need not end.
        """
        self.hang_up()
        self.started += 1
        self.is_busy, self.keys = is_busy, 0
        self.frames = Frames(self.home / f"frames{self.started}")
        command = before + shlex.join([CULPRIT, *map(str, args)])
        session = ["-e", f"CULPRIT_IDLE_FILE={self.frames.path}"]
        session += ["-x", str(size[0]), "-y", str(size[1])]
        session += ["sh", "-c", SCRIPT.format(command=command)]
        self.terminal = Tmux(self.home / f"tmux{self.started}", session, self.env, self.folder)

    def start_demo(self, *args, size=(80, 24)):
        """With no compiler in sight, the demo is quick, and its verdict has only guesses."""
        self.start("demo", *args, before="PATH= ", size=size)

    def hang_up(self):
        """Takes the terminal away, and waits while the workbench saves its view and ends."""
        if not self.terminal:
            return
        shell = self.tmux("display-message", "-p", "#{pane_pid}").strip()
        children, deadline = children_of(shell), time.monotonic() + PATIENCE / 4
        self.terminal.kill()
        self.terminal = None
        while any(map(is_running, children)) and time.monotonic() < deadline:
            time.sleep(POLL_SECONDS)

    def screen(self):
        return self.tmux("capture-pane", "-p")

    def settle(self):
        """Waits until every key has been handled and, unless it is busy, all work has ended."""
        if not self.frames.wait(self.keys, needs_idle=not self.is_busy):
            self.fail(f"never settled after {self.keys} keys:\n{self.screen()}")

    def press(self, *keys):
        for key in keys:
            self.settle()
            self.tmux("send-keys", "--", key)
            self.keys += 1 if KEY_NAME.fullmatch(key) else len(key)

    def type(self, text):
        self.settle()
        self.tmux("send-keys", "-l", "--", text)
        self.keys += len(text)
        self.press("Enter")

    def resize(self, width, height):
        self.tmux("resize-window", "-x", str(width), "-y", str(height))
        self.assertTrue(self.frames.wait(self.keys, size=(width, height), needs_idle=False))

    def pid(self):
        """The workbench's process, which is the newest child of tmux's shell."""
        shell = self.tmux("display-message", "-p", "#{pane_pid}").strip()
        return children_of(shell)[-1]

    def see(self, *patterns):
        """Waits until the screen matches every regular expression, and returns it."""
        deadline = time.monotonic() + PATIENCE / 4
        while True:
            screen = self.screen()
            missing = [pattern for pattern in patterns if not re.search(pattern, screen, re.M)]
            if not missing:
                return screen
            if time.monotonic() > deadline:
                self.fail(f"never saw {missing} in:\n{screen}")
            time.sleep(POLL_SECONDS)

    def see_end(self, status=0):
        screen = self.see(r"ended with \d+")
        self.assertIn(f"ended with {status}, terminal restored", screen)
        self.assertEqual(self.tmux("display-message", "-p", "#{alternate_on}").strip(), "0")
        return screen

    def quit(self):
        self.press("Q")
        return self.see_end()

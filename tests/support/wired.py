"""A test case that drives the workbench on a bare pseudo-terminal, and reads its very bytes."""
import os
import tempfile
import time
from pathlib import Path

from support.case import CULPRIT, PATIENCE, Case
from support.frames import POLL_SECONDS, Frames
from support.wire import Wire


def state_of(pid):
    """The kernel's letter for a process: T if it is stopped, and Z once it has ended."""
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2][0]
    except OSError:
        return "Z"


class WiredCase(Case):
    def spawn(self, argv, size=(80, 24), **env):
        # An earlier workbench may still be running, and must not report to this one's file.
        folder = Path(tempfile.mkdtemp(dir=self.home))
        self.frames, self.keys = Frames(folder / "frames"), 0
        env = {**self.env, "CULPRIT_IDLE_FILE": str(self.frames.path), **env}
        self.wire = self.enterContext(Wire(argv, env, self.folder, size))

    def start(self, *args, **options):
        self.spawn([CULPRIT, *args], **options)
        return self.settle()

    def wait_until(self, condition, reads=True):
        deadline = time.monotonic() + PATIENCE / 2
        while not condition():
            self.assertLess(time.monotonic(), deadline, bytes(self.wire.output[-1000:]))
            if not (reads and self.wire.read(0)):
                time.sleep(POLL_SECONDS)

    def settle(self, **wanted):
        """Waits for idle, and takes the bytes that have come since the last time."""
        self.wait_until(lambda: self.frames.shows(self.keys, **wanted))
        self.wire.read_until_quiet(0)
        output = bytes(self.wire.output)
        self.wire.output.clear()
        return output

    def send(self, data, keys=1):
        self.wire.send(data.encode() if isinstance(data, str) else data)
        self.keys += keys

    def press(self, *keys):
        output = b""
        for key in keys:
            self.send(key)
            output += self.settle()
        return output

    def shown(self):
        """The whole screen, as a repaint sends it; the key takes any message away."""
        return self.press("\x0c")

    def hang_up(self):
        """Closes the terminal, and leaves something in its place for the cleanup to close."""
        with open(os.devnull) as nothing:
            os.dup2(nothing.fileno(), self.wire.master)

    def end(self):
        self.wait_until(lambda: self.wire.child.poll() is not None)
        return self.wire.child.returncode

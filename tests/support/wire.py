"""A program on a bare pseudo-terminal, for what needs its bytes and not its screen."""
import fcntl
import os
import select
import signal
import struct
import subprocess
import termios
import time


def take_terminal():
    fcntl.ioctl(0, termios.TIOCSCTTY, 0)


class Wire:
    def __init__(self, argv, env, cwd, size=(80, 24), stderr=None):
        self.master, slave = os.openpty()
        self.resize(size)
        self.output = bytearray()
        self.began = time.perf_counter()
        self.child = subprocess.Popen(
            [*map(str, argv)],
            env={"TERM": "xterm-256color", **env},
            cwd=cwd,
            stdin=slave,
            stdout=slave,
            stderr=stderr or slave,
            start_new_session=True,
            preexec_fn=take_terminal,
        )
        os.close(slave)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.child.poll() is None:
            os.killpg(self.child.pid, signal.SIGKILL)
        self.child.wait()
        os.close(self.master)

    def resize(self, size):
        fcntl.ioctl(self.master, termios.TIOCSWINSZ, struct.pack("4H", size[1], size[0], 0, 0))

    def send(self, keys):
        os.write(self.master, keys)

    def read(self, seconds):
        """Takes what comes within that time, as soon as there is any, and counts its bytes."""
        try:
            ready = select.select([self.master], [], [], seconds)[0]
            data = os.read(self.master, 1 << 16) if ready else b""
        except OSError:
            return 0
        self.output += data
        return len(data)

    def read_until_quiet(self, seconds):
        """Counts the bytes that come before a silence of that length."""
        return sum(iter(lambda: self.read(seconds), 0))

    def read_until(self, text):
        """Returns the seconds since the program began."""
        while text not in self.output:
            if not self.read(60):
                raise TimeoutError(f"never saw {text} in {bytes(self.output[-2000:])}")
        return time.perf_counter() - self.began

    def wakings(self):
        """How often the program's threads have been given a processor."""
        folder = f"/proc/{self.child.pid}/task"
        total = 0
        for thread in os.listdir(folder):
            with open(f"{folder}/{thread}/status") as status:
                total += sum(int(line.split()[1]) for line in status if "ctxt_switches" in line)
        return total

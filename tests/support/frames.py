"""Reads what the workbench says of each frame that it draws; ui/main_loop.c has the format."""
import time

from support.case import PATIENCE

POLL_SECONDS = 0.005


class Frames:
    def __init__(self, path):
        self.path = path
        path.write_bytes(b"")

    def shows(self, keys, size=None, needs_idle=True):
        """Whether the last frame came after that many keys, at that size, with no work left."""
        with open(self.path, "rb") as file:
            file.seek(max(0, self.path.stat().st_size - 100))
            lines = file.read().split(b"\n")[:-1]
        if not lines:
            return False
        state, handled, width, height = lines[-1].split()
        return (
            int(handled) >= keys
            and size in (None, (int(width), int(height)))
            and (state == b"idle" or not needs_idle)
        )

    def wait(self, keys, pause=lambda: time.sleep(POLL_SECONDS), has_ended=lambda: False, **wanted):
        deadline = time.monotonic() + PATIENCE / 2
        while not self.shows(keys, **wanted):
            if time.monotonic() > deadline or has_ended():
                return False
            pause()
        return True

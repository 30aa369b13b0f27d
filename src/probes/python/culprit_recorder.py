"""Records one test at a time, for whichever framework runs it."""
import os
import sys
from io import FileIO
from os import getpid, unlink

import culprit_frames as frames
import culprit_tracer as tracer
from culprit_hooks import RECORDING, identify, notice, when_imported

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType
    from typing import Any, Optional

TIMEOUT = min(float(os.environ.get("CULPRIT_TIMEOUT") or 0), 1e8)
# A test that cannot be interrupted, or will not be, ends with its process.
KILL_AFTER = 3 * TIMEOUT + 2
LIVE_LINES = 5  # what a pending file has before its stacks: see pending.h

current: "Optional[Test]" = None
serial = 0
processes = {getpid(): identify(getpid())[0]}


class TestTimeout(BaseException):
    """It is no Exception, so that a loop which retries on errors lets it through."""


class Test:
    """The running test. It is left out of the recording unless it gets a verdict."""

    def __init__(self, name: str) -> None:
        global current, serial
        serial += 1
        self.pid = getpid()
        if self.pid not in processes:
            processes[self.pid] = identify(self.pid)[0]
        self.stem = os.fsencode(f"{RECORDING}/{processes[self.pid]}")
        self.pending = b"%s-%d.pending" % (self.stem, serial)
        self.name = frames.encode(name)
        self.verdict = b""
        self.crash = b""
        self.is_counting = False
        attach()
        if not tracer.begin(self.pending, b"test\tfail\t" + self.name):
            raise OSError(f"cannot write in {RECORDING}")
        current = self

    def resume(self, is_timed: bool = True) -> None:
        attach()
        if TIMEOUT and is_timed:
            tracer.set_timers(timeout_signal(), TIMEOUT, KILL_AFTER)
        else:
            tracer.set_timers()
        self.is_counting = True
        tracer.count(True)

    def pause(self) -> None:
        was_counting, self.is_counting = self.is_counting, False
        tracer.count(False)
        tracer.set_timers()
        if was_counting and not is_attached():
            notice(
                "profiler",
                "some Python stacks are missing, because another profiler was active; "
                "run the tests without it (cProfile, --profile, sys.setprofile)",
            )

    def passed(self) -> None:
        self.verdict = self.verdict or b"pass"

    def failed(self, error: "Optional[BaseException]" = None) -> None:
        self.verdict = b"fail"
        self.crash = self.crash or frames.crash_stack(error)

    def end(self, keep: bool = True) -> None:
        global current
        current = None
        self.pause()
        tracer.end()
        if getpid() != self.pid:
            return  # The child of a fork has strayed into the framework.
        try:
            if keep and self.verdict:
                self.write()
        finally:
            unlink(self.pending)

    def write(self) -> None:
        with FileIO(self.pending) as file:
            rest = file.readall().split(b"\n")[LIVE_LINES:-1]
        stacks = filter(None, map(bytes.strip, rest))
        # Child processes may have repeated a stack.
        lines = [b"test\t%s\t%s" % (self.verdict, self.name), *dict.fromkeys(stacks)]
        if self.crash:
            lines.append(b"crash\t" + self.crash)
        with FileIO(self.stem + b".stacks", "a") as file:
            start = file.tell()
            text = b"\n".join([*([] if start else [b"# culprit stacks 1"]), *lines, b""])
            if file.write(text) != len(text):
                file.truncate(start)
                raise OSError(f"no room is left in {RECORDING}")


def is_attached() -> bool:
    tracer.saw_call()
    (lambda: None)()
    return bool(tracer.saw_call())


def attach() -> None:
    """Traces this thread, unless it is traced already or the user profiles it."""
    if sys.getprofile() is None and not is_attached():
        tracer.attach()


def attach_new_threads(threading: "Any") -> None:
    if threading._profile_hook is None:
        threading.setprofile(tracer.attach)


def timeout_signal() -> int:
    """A real-time signal, which leaves SIGALRM to the tests; 0 outside the main thread."""
    import signal

    try:
        signal.signal(signal.SIGRTMAX - 3, on_timeout)
    except ValueError:
        return 0
    return signal.SIGRTMAX - 3


def on_timeout(number: int, frame: "Optional[FrameType]") -> None:
    __tracebackhide__ = True  # noqa: F841 (pytest reads it)
    if not current or not current.is_counting:
        return
    stack = []
    while frame:
        stack.append(frames.name_of(frame.f_code))
        frame = frame.f_back
    current.crash = current.crash or b";".join(filter(None, reversed(stack)))
    current.failed()
    raise TestTimeout(f"culprit stopped this test after {TIMEOUT:g} s")


def join(pending: str) -> None:
    """Counts all that this process does with the test that started it."""
    tracer.begin(os.fsencode(pending))
    tracer.count(True)
    attach()


def end_run() -> None:
    copy = frames.installed_copy()
    if copy:
        notice(
            "installed",
            f"{copy[0]} was not recorded, because the tests imported {copy[1]}, which differs "
            f"from the project's own file; type: {sys.executable} -m pip install -e .",
        )


tracer.set_namer(frames.name_of)
when_imported("threading", attach_new_threads)

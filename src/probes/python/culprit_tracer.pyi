"""The part of the probe that is written in C: see tracer.c."""
from types import CodeType, FrameType
from typing import Callable

def set_namer(namer: Callable[[CodeType], bytes]) -> None:
    """The namer keeps its answers alive, gives one object for one name, and b"" to leave out."""

def attach(frame: FrameType = ..., event: str = ..., arg: object = ...) -> None:
    """Traces this thread. It also serves as a new thread's first profile function."""

def saw_call() -> int:
    """Whether a call was traced since this was last asked."""

def begin(path: bytes, heading: bytes = ...) -> int:
    """Makes a pending file, or without a heading joins one. False if it cannot."""

def end() -> None:
    """Lets go of the pending file."""

def count(is_counting: bool) -> None:
    """Starts or stops writing stacks."""

def set_timers(signal: int = ..., period: float = ..., limit: float = ...) -> None:
    """Sends the signal every period and SIGKILL at the limit. No arguments stop both."""

def real_path(path: bytes) -> bytes:
    """The path without links, or b"" if there is no such file."""

"""A test case whose program has little memory and processor time."""
import resource
from functools import cache
from pathlib import Path

from support.case import CULPRIT, Case

MEMORY_BYTES = 400 << 20
PROCESSOR_SECONDS = 30
SANITIZER_SLOWDOWN = 5


@cache
def is_sanitized():
    """A sanitizer maps terabytes for its own use."""
    program = Path(CULPRIT).read_bytes()
    return b"__asan_init" in program or b"__tsan_init" in program


class CappedCase(Case):
    def setUp(self):
        super().setUp()
        if is_sanitized():
            self.caps = {resource.RLIMIT_CPU: PROCESSOR_SECONDS * SANITIZER_SLOWDOWN}
        else:
            self.caps = {resource.RLIMIT_CPU: PROCESSOR_SECONDS, resource.RLIMIT_DATA: MEMORY_BYTES}

    def before_start(self):
        for kind, most in self.caps.items():
            resource.setrlimit(kind, (most, most))

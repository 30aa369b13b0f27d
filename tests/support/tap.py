"""Runs one file of unittest cases, and reports them in TAP for automake.

Usage: CULPRIT=build/culprit tap.py FILE [PATTERN]
"""
import importlib.util
import os
import signal
import sys
import time
import unittest
from pathlib import Path


class TapResult(unittest.TestResult):
    def __init__(self):
        super().__init__()
        self.count = 0

    def report(self, status, test, directive="", details=""):
        self.count += 1
        name = test.id().partition(".")[2].replace("#", "")
        print(f"{status} {self.count} - {name}{directive}")
        print("".join(f"# {line}\n" for line in details.splitlines()), end="", flush=True)

    def addSuccess(self, test):
        self.report("ok", test)

    def addSkip(self, test, reason):
        self.report("ok", test, directive=f" # SKIP {reason}")

    def addError(self, test, err):
        super().addError(test, err)
        self.report("not ok", test, details=self.errors[-1][1])

    addFailure = addError

    def addSubTest(self, test, subtest, err):
        if err:
            self.addError(subtest, err)


def main(path, pattern=""):
    began = time.monotonic()
    # A job in the background or under nohup ignores these, and our programs would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for number in signal.SIGHUP, signal.SIGQUIT, signal.SIGTERM:
        signal.signal(number, signal.SIG_DFL)
    sys.path[0] = str(Path(__file__).resolve().parent.parent)
    spec = importlib.util.spec_from_file_location(Path(path).stem, path)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)

    loader = unittest.TestLoader()
    loader.testNamePatterns = [f"*{pattern}*"]
    result = loader.loadTestsFromModule(module).run(TapResult())
    print(f"# took {time.monotonic() - began:.1f} s, {sum(os.times()[:4]):.1f} s on a processor")
    print(f"1..{result.count}")
    return not result.wasSuccessful()


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

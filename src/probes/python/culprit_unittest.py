"""Follows unittest through its TestResult, which adds no frame to a test's stack.

pytest gives its unittest cases a result of another class, so they are not counted here.
"""
import functools
import sys

from culprit_hooks import harmless

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Callable, Optional

    from culprit_recorder import Test


def recorder() -> "Any":
    """Loaded late, since many programs import unittest and run no test."""
    return __import__("culprit_recorder")


class Listener:
    """Its methods take a result, and the arguments of the TestResult method that they follow."""

    def __init__(self) -> None:
        self.test: "Optional[Test]" = None
        self.result: "Any" = None
        self.case: "Any" = None
        self.is_started = False

    def owns(self, result: "Any") -> bool:
        """A run with another result, inside a test, is a part of that test."""
        return self.test is not None and result is self.result

    def begin(self, result: "Any", case: "Any") -> None:
        if recorder().current or not hasattr(case, "id"):
            return
        file = getattr(sys.modules.get(type(case).__module__), "__file__", None)
        if file:
            recorder().frames.note_test(file, type(case).__name__)
        self.test = test = recorder().Test(case.id())
        self.result, self.case, self.is_started = result, case, False
        test.resume()

    def end(self) -> None:
        test, self.test, self.result, self.case = self.test, None, None, None
        if test:
            test.end()

    def drop_unstarted(self, result: "Any", *_: "Any") -> None:
        """Ends a test that never started, because its class or module could not be set up."""
        if self.owns(result) and not self.is_started:
            self.end()

    def start_test(self, result: "Any", case: "Any") -> None:
        if case is not self.case:
            self.drop_unstarted(result)
        self.begin(result, case)
        # A case may wrap the suite's result in one of its own.
        if case is self.case and not self.is_started:
            self.result, self.is_started = result, True

    def stop_test(self, result: "Any", case: "Any") -> None:
        if self.owns(result) and case is self.case:
            self.end()

    def add_success(self, result: "Any", *_: "Any") -> None:
        if self.test and self.owns(result):
            self.test.passed()

    def add_failure(self, result: "Any", case: "Any", error: "Any" = None) -> None:
        """Outside any test, it is the tear-down of a class or module that failed."""
        is_alone = not recorder().current
        if is_alone:
            self.begin(result, case)
        if self.test and self.owns(result):
            self.test.failed(error and error[1])
            if is_alone:
                self.end()

    def add_subtest(self, result: "Any", case: "Any", subtest: "Any", error: "Any") -> None:
        if error:
            self.add_failure(result, case, error)

    def stop_run(self, result: "Any") -> None:
        self.drop_unstarted(result)
        if not recorder().current:
            recorder().end_run()


def follow(owner: "Any", name: str, listener: "Callable[..., None]") -> None:
    original, tell = getattr(owner, name), harmless(listener)

    @functools.wraps(original)
    def method(*args: "Any", **options: "Any") -> "Any":
        tell(*args, *options.values())
        return original(*args, **options)

    setattr(owner, name, method)


def follow_fixtures(suite_class: "Any", listener: Listener) -> None:
    """A test begins when the class before it is torn down, so that setUpClass counts with it."""
    original = suite_class._tearDownPreviousClass

    def tear_down(suite: "Any", case: "Any", result: "Any") -> None:
        harmless(listener.drop_unstarted)(result)
        original(suite, case, result)
        if isinstance(result, sys.modules["unittest"].TestResult):
            harmless(listener.begin)(result, case)

    suite_class._tearDownPreviousClass = tear_down


def install(unittest: "Any") -> None:
    listener = Listener()
    for name, method in (
        ("startTest", listener.start_test),
        ("stopTest", listener.stop_test),
        ("stopTestRun", listener.stop_run),
        ("addSuccess", listener.add_success),
        ("addError", listener.add_failure),
        ("addFailure", listener.add_failure),
        ("addUnexpectedSuccess", listener.add_failure),
        ("addSubTest", listener.add_subtest),
    ):
        follow(unittest.TestResult, name, method)  # type: ignore[arg-type]
    follow_fixtures(unittest.TestSuite, listener)

"""The pytest plugin. Its hooks are generators, so they add no frame to a test's stack."""
from typing import Any, Callable, Generator, Optional

from culprit_hooks import harmless

Wrapper = Generator[None, Any, None]


def wraps_hook(**order: bool) -> Callable[[Callable[..., Wrapper]], Callable[..., Wrapper]]:
    from _pytest.config import hookimpl

    marker: Callable[..., Callable[..., Wrapper]] = hookimpl(hookwrapper=True, **order)
    return marker


class Plugin:
    def __init__(self, config: Any) -> None:
        import culprit_frames
        import culprit_recorder

        self.frames = culprit_frames
        self.recorder = culprit_recorder
        self.config = config
        self.test: Optional[culprit_recorder.Test] = None
        self.item: Any = None
        self.was_set_up = False

    @wraps_hook()
    def pytest_make_collect_report(self, collector: Any) -> Wrapper:
        is_recorded = self.begin_collection(collector)
        outcome = yield
        self.end_collection(collector, outcome, is_recorded)

    @wraps_hook(tryfirst=True)
    def pytest_runtest_protocol(self, item: Any) -> Wrapper:
        self.begin(item)
        yield
        self.end()

    @wraps_hook(trylast=True)
    def pytest_runtest_setup(self, item: Any) -> Wrapper:
        self.begin_attempt(item)
        yield from self.phase()

    @wraps_hook(trylast=True)
    def pytest_runtest_call(self) -> Wrapper:
        yield from self.phase()

    @wraps_hook(trylast=True)
    def pytest_runtest_teardown(self) -> Wrapper:
        yield from self.phase()

    @wraps_hook(tryfirst=True)
    def pytest_runtest_makereport(self, call: Any) -> Wrapper:
        self.take_crash(call, (yield))

    def pytest_runtest_logreport(self, report: Any) -> None:
        self.take_verdict(report)

    def pytest_enter_pdb(self) -> None:
        self.stop_clock()

    def pytest_sessionfinish(self) -> None:
        harmless(self.recorder.end_run)()

    def phase(self) -> Wrapper:
        """Between phases pytest prints the product's objects, which is not the test's doing."""
        test = self.test
        if test:
            harmless(test.resume)()
        yield
        if test:
            harmless(test.pause)()

    @harmless
    def begin_collection(self, collector: Any) -> bool:
        from _pytest.python import Module

        if self.recorder.current or not isinstance(collector, Module):
            return False
        self.test = self.recorder.Test(collector.nodeid)
        self.test.resume(is_timed=False)
        return True

    @harmless
    def end_collection(self, collector: Any, outcome: Any, is_recorded: bool) -> None:
        """What cannot be collected is a failing test. Every xdist worker collects it."""
        is_first = getattr(self.config, "workerinput", {}).get("workerid", "gw0") == "gw0"
        has_failed = is_first and not outcome.excinfo and outcome.get_result().failed
        if has_failed and not self.recorder.current:
            self.test = self.recorder.Test(collector.nodeid or ".")
            is_recorded = True
        if self.test and is_recorded:
            if has_failed:
                excinfo = getattr(getattr(outcome.get_result(), "call", None), "excinfo", None)
                self.test.failed(excinfo and excinfo.value)
            self.end()

    @harmless
    def begin(self, item: Any) -> None:
        file = getattr(getattr(item, "module", None), "__file__", None)
        if file and hasattr(item, "function"):
            owner = item.cls or item.function
            self.frames.note_test(file, getattr(owner, "__name__", ""))
        self.item, self.was_set_up = item, False
        self.test = self.recorder.Test(item.nodeid)

    @harmless
    def begin_attempt(self, item: Any) -> None:
        """Of a test that is run again, the last attempt counts."""
        if self.test and self.was_set_up and item is self.item:
            self.test.end(keep=False)
            self.begin(item)
        self.was_set_up = True

    @harmless
    def take_crash(self, call: Any, outcome: Any) -> None:
        if self.test and call.excinfo and not outcome.excinfo and outcome.get_result().failed:
            self.test.failed(call.excinfo.value)

    @harmless
    def take_verdict(self, report: Any) -> None:
        is_subtest = hasattr(report, "context")
        if self.test and report.failed:
            self.test.failed()
        elif self.test and report.passed and report.when == "call" and not is_subtest:
            self.test.passed()

    @harmless
    def stop_clock(self) -> None:
        if self.test:
            self.test.resume(is_timed=False)

    @harmless
    def end(self) -> None:
        test, self.test, self.item = self.test, None, None
        if test:
            test.end()


@harmless
def register(config: Any) -> None:
    """A run of pytest inside a test is a part of that test."""
    plugin = Plugin(config)
    if not plugin.recorder.current:
        config.pluginmanager.register(plugin, "culprit")


def install(module: Any) -> None:
    """Joins each new configuration. Only plugins from entry points are listed in the header."""
    original = module.get_config

    def get_config(*args: Any, **options: Any) -> Any:
        config = original(*args, **options)
        register(config)
        return config

    module.get_config = get_config

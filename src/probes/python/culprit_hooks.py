"""Waits for a test framework to be imported, and loads the rest of the probe only then.

Every Python process pays for this file, so it imports nothing that is not loaded already.
"""
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any, Callable, Dict, Optional

RECORDING = os.environ["CULPRIT_RECORDING"]
PARTS = ("frames", "pytest", "recorder", "tracer", "unittest")
VARIABLES = ("CULPRIT_RECORDING", "CULPRIT_ROOT", "CULPRIT_TIMEOUT")
ModuleSpec = sys.modules["_frozen_importlib"].ModuleSpec


class Finder:
    """Finds the probe's own modules, and reports the import of those that it waits for."""

    def __init__(self) -> None:
        self.folder = ""
        self.awaited: "Dict[str, Callable[[Any], object]]" = {}

    def find_spec(self, name: str, path: "Any" = None, target: "Any" = None) -> "Any":
        if name.startswith("culprit_") and name.partition("_")[2] in PARTS:
            return self.own_spec(name)
        if name not in self.awaited:
            return None
        for other in sys.meta_path:
            if other is not self and hasattr(other, "find_spec"):
                spec: "Any" = other.find_spec(name, path, target)
                if spec:
                    if hasattr(spec.loader, "exec_module"):
                        spec.loader = WatchedLoader(spec.loader)
                    return spec
        return None

    def own_spec(self, name: str) -> "Any":
        if name != "culprit_tracer":
            return ModuleSpec(name, self)
        if sys.implementation.name != "cpython" or "t" in sys.abiflags:
            raise ImportError("it needs CPython with the global interpreter lock")
        path = f"{self.folder}/{name}.so"
        loader = sys.modules["_frozen_importlib_external"].ExtensionFileLoader(name, path)
        return ModuleSpec(name, loader, origin=path)

    def create_module(self, spec: "Any") -> None:
        return None

    def exec_module(self, module: "ModuleType") -> None:
        """Code without a file's name gets no .pyc, and stays out of coverage reports."""
        with open(f"{self.folder}/{module.__name__}.py", "rb") as source:
            exec(compile(source.read(), f"<{module.__name__}>", "exec"), vars(module))


class WatchedLoader:
    """Stands in for a module's loader until the module runs."""

    def __init__(self, loader: "Any") -> None:
        self.loader = loader

    def __getattr__(self, name: str) -> "Any":
        return getattr(self.loader, name)

    def exec_module(self, module: "Any") -> None:
        module.__loader__ = module.__spec__.loader = self.loader
        self.loader.exec_module(module)
        action = finder.awaited.pop(module.__spec__.name, None)
        if action:
            harmless(action)(module)


finder = Finder()


def when_imported(name: str, action: "Callable[[Any], object]") -> None:
    if name in sys.modules:
        action(sys.modules[name])
    else:
        finder.awaited[name] = action


def notice(kind: str, text: str) -> None:
    """Leaves a line for the user. One of each kind is kept, however many processes say it."""
    try:
        with open(f"{RECORDING}/python-{kind}.notice", "wb") as file:
            file.write(os.fsencode(" ".join(text.split())) + b"\n")
    except Exception:
        pass  # There is no other way to tell.


def harmless(function: "Callable[..., Any]") -> "Callable[..., Any]":
    """Turns a fault in the probe into a notice, so that it cannot fail a test."""

    def guarded(*args: "Any") -> "Any":
        try:
            return function(*args)
        except Exception as error:
            notice(
                "fault",
                f"tests of {sys.executable} may be missing, because the probe failed "
                f"({type(error).__name__}: {error}); try another Python, from 3.7 on",
            )
            return None

    return guarded


def identify(pid: int) -> "tuple[str, int]":
    """A name that no other process will have, and the parent's id."""
    try:
        with open(f"/proc/{pid}/stat", "rb") as file:
            fields = file.read().rpartition(b")")[2].split()
        return f"python-{pid}-{int(fields[19])}", int(fields[1])
    except (OSError, IndexError):
        return f"python-{pid}-0", 0


def enclosing_test() -> "Optional[str]":
    """The pending file of the test that started this process, if one did."""
    names = os.listdir(RECORDING)
    running = {name.rpartition("-")[0]: name for name in names if name.endswith(".pending")}
    pid = os.getppid()
    while running and pid:
        process, pid = identify(pid)
        if process in running:
            return f"{RECORDING}/{running[process]}"
    return None


def follow_fork_server(forkserver: "Any") -> None:
    """The server outlives the test that starts it, so each child asks which test runs now."""
    original = forkserver._serve_one

    def join() -> None:
        pending = enclosing_test()
        if pending:
            __import__("culprit_recorder").join(pending)

    def serve_one(*args: "Any") -> "Any":
        harmless(join)()
        return original(*args)

    forkserver._serve_one = serve_one


def follow_tox(tox: "Any") -> None:
    """tox gives its commands an environment of its own making, which lacks what the probe needs."""
    if "_pytest" in sys.modules or "culprit_recorder" in sys.modules:
        return  # It is under test.
    popen = __import__("subprocess").Popen
    original = popen.__init__
    ours = {name: os.environ[name] for name in VARIABLES if name in os.environ}

    def start(*args: "Any", **options: "Any") -> None:
        given = options.get("env")
        if given is not None:
            path = ":".join(filter(None, (finder.folder, given.get("PYTHONPATH"))))
            options["env"] = {**given, **ours, "PYTHONPATH": path}
        original(*args, **options)

    popen.__init__ = start


def install(folder: str) -> None:
    finder.folder = folder
    pending = enclosing_test()
    sys.meta_path.insert(0, finder)
    when_imported("multiprocessing.forkserver", follow_fork_server)
    if pending:
        __import__("culprit_recorder").join(pending)
    else:
        when_imported("tox", follow_tox)
        when_imported("_pytest.config", lambda it: __import__("culprit_pytest").install(it))
        when_imported("unittest", lambda it: __import__("culprit_unittest").install(it))

"""Decides which code is the product's, and names its frames.

This runs in the middle of tests, which may have mocked anything. So it calls nothing of the
standard library that is written in Python, and holds its own references to the rest.
"""
import os
import sys
from io import FileIO
from os import listdir

from culprit_tracer import real_path

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType, FrameType
    from typing import Dict, List, Optional, Set, Tuple

ENCODING = sys.getfilesystemencoding()
START = os.getcwd()
ROOT = os.environ["CULPRIT_ROOT"].rstrip("/") + "/"
LIBRARY = os.path.realpath(os.path.dirname(os.__file__)) + "/"

IS_FUNCTION = 0x1  # CO_OPTIMIZED, which the bodies of modules and classes lack
UNNAMED = ("<", "__annotate__")  # how the names start that the compiler makes up
INSTALLED = {"site-packages", "dist-packages", "__pypackages__", ".eggs", ".tox", ".nox"}
BLOCKS = set("async class def elif else except finally for if try while with".split())

# A file with many control characters would be taken for binary.
ESCAPES = {code: "%%%02X" % code for code in (*range(32), *b"%;\x7f")}

paths: "Dict[str, str]" = {}
outlines: "Dict[str, Dict[int, str]]" = {}
names: "Dict[bytes, bytes]" = {}
tests: "Set[Tuple[str, str]]" = set()


def encode(text: str) -> bytes:
    """Text as a field of the stacks file."""
    text = text.translate(ESCAPES)
    try:
        return text.encode("utf-8", "surrogateescape")
    except UnicodeError:
        return text.encode("utf-8", "backslashreplace")


def resolve(path: str) -> str:
    whole = path if path.startswith("/") else f"{START}/{path}"
    return real_path(whole.encode(ENCODING, "surrogateescape")).decode(ENCODING, "surrogateescape")


def is_test_file(name: str) -> bool:
    return name in ("conftest.py", "tests.py") or (
        name.endswith(".py") and (name.startswith("test_") or name.endswith("_test.py"))
    )


def is_product_folder(parts: "List[str]") -> bool:
    """Inside a package, `test` and `testing` are the product's unless they hold tests."""
    name, folder = parts[-1], ROOT + "/".join(parts)
    if name in INSTALLED or name == "tests" or name.endswith("_tests"):
        return False
    if name in ("test", "testing"):
        return bool(resolve(f"{folder}/../__init__.py")) and not any(
            is_test_file(entry) for entry in listdir(folder)
        )
    return not resolve(f"{folder}/pyvenv.cfg")


def source_of(copy: str) -> str:
    """The path of the product's file of which an installed file may be a copy, or ""."""
    _, is_installed, rest = copy.rpartition("-packages/")
    for folder in ("src/", "", "lib/") if is_installed else ():
        path = product_path(ROOT + folder + rest)
        if path:
            return path
    return ""


def is_same_text(one: str, other: str) -> bool:
    try:
        with FileIO(one) as left, FileIO(other) as right:
            return left.readall() == right.readall()
    except OSError:
        return False


def product_path(filename: str) -> str:
    """The file's path from the root, or "" if it is not the product's."""
    if filename.startswith("<"):
        return ""
    if filename not in paths:
        real = resolve(filename)
        parts = real.replace(ROOT, "", 1).split("/")
        is_product = (
            real.startswith(ROOT)
            and not real.startswith(LIBRARY)
            and (real.endswith(".py") or "." not in parts[-1])
            and not is_test_file(parts[-1])
            and all(is_product_folder(parts[:end]) for end in range(1, len(parts)))
        )
        paths[filename] = "/".join(parts) if is_product else ""

        # tox and nox test a copy that they have installed.
        source = not is_product and source_of(real)
        if source and is_same_text(ROOT + source, real):
            paths[filename] = source
    return paths[filename]


def note_test(filename: str, owner: str) -> None:
    """Leaves out a test's function or class, and its file too if that is named like a test's."""
    path = product_path(filename)
    if path:
        tests.add((path, owner))
        if any(word in path.rpartition("/")[2].lower() for word in ("test", "check_", "_spec")):
            paths[filename] = ""


def open_quotes(line: str, quotes: str) -> str:
    """The triple quotes that are open after a line, given those that were open before it."""
    at = 0
    while at < len(line) and (quotes or line[at] != "#"):
        if line[at] == "\\":
            at += 2
        elif quotes and line.startswith(quotes, at):
            at, quotes = at + len(quotes), ""
        elif not quotes and line[at] in "'\"":
            quotes = line[at] * 3 if line.startswith(line[at] * 3, at) else line[at]
            at += len(quotes)
        else:
            at += 1
    return quotes if len(quotes) == 3 else ""


def read_outline(path: str) -> "Dict[int, str]":
    """For each line that can start a function, the classes and functions around it."""
    with FileIO(ROOT + path) as file:
        lines = file.readall().decode("utf-8", "replace").split("\n")
    outline = {}
    blocks = [(-1, "")]
    quotes = ""
    for number, line in enumerate(lines, 1):
        words = [] if quotes else line.replace("(", " ").replace(":", " ").split()
        if words and (words[0] in BLOCKS or words[0].startswith("@")):
            indent = len(line) - len(line.lstrip())
            while blocks[-1][0] >= indent:
                blocks.pop()
            scope = outline[number] = blocks[-1][1]
            words = words[1:] if words[0] == "async" else words
            if len(words) > 1 and words[0] in ("class", "def"):
                scope += words[1] + "."
            blocks.append((indent, scope))
        if '"""' in line or "'''" in line:
            quotes = open_quotes(line, quotes)
    return outline


def qualified_name(code: "CodeType", path: str) -> str:
    name: "Optional[str]" = getattr(code, "co_qualname", None)  # from 3.11 on
    if name:
        return ".".join(part for part in name.split(".") if not part.startswith(UNNAMED))
    if path not in outlines:
        outlines[path] = read_outline(path)
    return outlines[path].get(code.co_firstlineno, "") + code.co_name


def name_of(code: "CodeType") -> bytes:
    """`path:function`, or b"" for code that is left out. One name is always one object."""
    try:
        if not code.co_flags & IS_FUNCTION or code.co_name.startswith(UNNAMED):
            return b""
        path = product_path(code.co_filename)
        function = path and qualified_name(code, path)
        if not function or (path, function.partition(".")[0]) in tests:
            return b""
        name = encode(f"{path}:{function}")
        name = b"%23" + name[1:] if name.startswith(b"#") else name
        return names.setdefault(name, name)
    except Exception as error:
        trace = error.__traceback__
        while trace:
            if trace.tb_frame.f_code.co_filename != "<culprit_frames>":
                raise  # It comes from a signal handler of the test's.
            trace = trace.tb_next
        return b""


def frames_of(error: BaseException, callers: "List[FrameType]") -> "List[FrameType]":
    """The frames that an exception passed through, after those of `callers` that led to them."""
    own = []
    trace = error.__traceback__
    while trace:
        own.append(trace.tb_frame)
        trace = trace.tb_next
    if not own:
        return callers
    return callers[: callers.index(own[0])] + own if own[0] in callers else own


def members_of(error: BaseException) -> "Tuple[BaseException, ...]":
    """A group is told by its name, since before 3.11 a library defines it."""
    is_group = any(kind.__name__ == "BaseExceptionGroup" for kind in type(error).__mro__)
    return tuple(getattr(error, "exceptions")) if is_group else ()


def crash_stack(
    error: "Optional[BaseException]",
    callers: "Optional[List[FrameType]]" = None,
    seen: "Optional[Set[int]]" = None,
) -> bytes:
    """The product's frames in a group's first member that has any, the exception, or its cause."""
    seen = set() if seen is None else seen
    while error is not None and id(error) not in seen:
        seen.add(id(error))
        frames = frames_of(error, callers or [])
        for member in members_of(error):
            stack = crash_stack(member, frames, seen)
            if stack:
                return stack
        stack = b";".join(filter(None, [name_of(frame.f_code) for frame in frames]))
        if stack:
            return stack
        error = error.__cause__
    return b""


def installed_copy() -> "Optional[Tuple[str, str]]":
    """A module of the project that was imported from a copy that differs, and the copy's file."""
    for name, module in list(sys.modules.items()):
        file = vars(module).get("__file__") if type(module) is type(sys) else None
        if isinstance(file, str) and source_of(file) and not product_path(file):
            return name, file
    return None

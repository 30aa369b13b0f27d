"""No circle of calls runs between the files of these folders, going by the linker's symbols."""
import graphlib
import subprocess
import unittest
from pathlib import Path

from support.case import CULPRIT, SOURCE

BUILD = Path(CULPRIT).parent


def symbols(source):
    """The global names that a C file's object defines, and those that it uses."""
    built = BUILD / source.with_suffix(".o")
    listing = subprocess.run(["nm", "-gP", built], check=True, capture_output=True, text=True)
    rows = [line.split()[:2] for line in listing.stdout.splitlines()]
    used = {name for name, kind in rows if kind == "U"}
    return {name for name, _ in rows} - used, used


def call_graph(folder):
    """For each C file under the folder, the others there whose functions or data it uses."""
    files = [path.relative_to(SOURCE) for path in sorted((SOURCE / folder).rglob("*.c"))]
    tables = {str(file): symbols(file) for file in files}
    return {
        caller: [callee for callee, (defined, _) in tables.items() if used & defined]
        for caller, (_, used) in tables.items()
    }


def circle_in(graph):
    """Files of which each calls the next, ending with the first again; or none."""
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return error.args[1][::-1]
    return []


class CallGraph(unittest.TestCase):
    def check(self, folder):
        graph = call_graph(folder)
        self.assertTrue(any(graph.values()), "no calls were found")
        self.assertEqual(circle_in(graph), [])

    def test_a_circle_is_told_from_a_diamond(self):
        self.assertEqual(circle_in({"a": ["b", "c"], "b": ["d"], "c": ["d"]}), [])
        self.assertEqual(set(circle_in({"a": ["b"], "b": ["c"], "c": ["b"]})), {"b", "c"})

    def test_the_workbench_has_no_circle(self):
        self.check("ui")

    def test_git_has_no_circle(self):
        self.check("src/git")

    def test_the_session_has_no_circle(self):
        self.check("src/session")

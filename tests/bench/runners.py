"""How the cost of "run" and "report" grows with the number of tests.

Usage: CULPRIT=build/culprit python3 -m bench.runners [TESTS...]
"""
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from bench.measure import Cost, measure
from support.case import CULPRIT

SIZES = (2000, 20_000)
MOST_GROWTH = 1.2  # in the cost of one test
FAILING_EVERY = 10
# For each failure pytest goes through the reports of all tests, so with more it is not linear.
PYTEST_FAILING_EVERY = 100
TESTS_IN_FILE = 100
RUNS = 3


def fails(number, every=FAILING_EVERY):
    return number % every == 0


def pytest_suite(folder, count):
    """Each test has a function of its own, so the stacks grow with the suite."""
    for first in range(0, count, TESTS_IN_FILE):
        numbers = range(first, min(first + TESTS_IN_FILE, count))
        (folder / f"part{first}.py").write_text(
            "".join(
                f"def value{n}(): return {n + fails(n, PYTEST_FAILING_EVERY)}\n" for n in numbers
            )
        )
        (folder / f"test_part{first}.py").write_text(
            f"import part{first} as part\n"
            + "".join(f"def test_{n}(): assert part.value{n}() == {n}\n" for n in numbers)
        )
    return ["/usr/bin/python3", "-B", "-m", "pytest", "-q", "--tb=short", "-p", "no:cacheprovider"]


def complaint(number):
    return f"part{number % 50}.c:{number}: expected {number}, got {number + 1}"


def printing(folder, lines, before=""):
    (folder / "output.txt").write_text("".join(f"{line}\n" for line in lines))
    return ["sh", "-c", f"{before}cat output.txt; exit 1"]


def tap_suite(folder, count):
    points = [
        f"not ok {n} - case {n}\n# {complaint(n)}" if fails(n) else f"ok {n} - case {n}"
        for n in range(1, count + 1)
    ]
    return printing(folder, [f"1..{count}", *points])


def automake_suite(folder, count):
    """The command touches the harness's files, since older ones are not read."""
    (folder / "t").mkdir()
    lines = []
    for n in range(count):
        result, said = ("FAIL", complaint(n)) if fails(n) else ("PASS", "fine")
        (folder / f"t/case{n}.trs").write_text(f":test-result: {result}\n")
        (folder / f"t/case{n}.log").write_text(
            f"{said}\n{result} t/case{n} (exit status: {int(fails(n))})\n"
        )
        lines.append(f"{result}: t/case{n}")
    return printing(folder, [*lines, "Testsuite summary"], "find t -type f -exec touch {} +; ")


def investigate(command, count, failed, folder, env):
    """The two commands' times add up, and the higher of their peaks counts."""
    run = measure([CULPRIT, "run", "--quiet", "--", *command], env, folder, status=1)
    report = measure([CULPRIT, "report", "--format", "json"], env, folder)
    tests = json.loads(report.output)["tests"]
    if (tests["passed"], tests["failed"]) != (count - failed, failed):
        raise SystemExit(f"of {count} tests, the report has {tests}")
    return Cost(run.seconds + report.seconds, max(run.megabytes, report.megabytes), b"")


def cost_of(suite, count):
    with tempfile.TemporaryDirectory(prefix="culprit-bench-") as scratch:
        folder = Path(scratch) / "project"
        folder.mkdir()
        command = suite(folder, count)
        (folder / ".gitignore").write_text("/t/\n/output.txt\n")
        env = {"PATH": os.environ["PATH"], "HOME": scratch, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        git = ["git", "-c", "user.name=A", "-c", "user.email=a@example.org"]
        for words in (["init", "-q"], ["add", "."], ["commit", "-qm", "Add the suite"]):
            subprocess.run([*git, *words], env=env, cwd=folder, check=True)

        runs, every = (1, PYTEST_FAILING_EVERY) if suite is pytest_suite else (RUNS, FAILING_EVERY)
        costs = []
        for attempt in range(runs):
            own = {**env, "HOME": f"{scratch}/home{attempt}"}
            os.mkdir(own["HOME"])
            costs.append(investigate(command, count, count // every, folder, own))
        return sorted(costs)[len(costs) // 2]


def main(*sizes):
    few, many = map(int, sizes or SIZES)
    print(f"{'CPU seconds; peak MB':<22}{few:>14,}{many:>14,}    time  memory")
    is_linear = True
    for name, suite in (("TAP", tap_suite), ("automake", automake_suite), ("pytest", pytest_suite)):
        small, large = cost_of(suite, few), cost_of(suite, many)
        ratios = large.seconds / small.seconds, large.megabytes / small.megabytes
        costs = "".join(f"{cost.seconds:8.2f}{cost.megabytes:6.0f}" for cost in (small, large))
        print(f"{name:<22}{costs}{ratios[0]:8.1f}{ratios[1]:8.1f}", flush=True)
        is_linear &= max(ratios) <= MOST_GROWTH * many / few
    if not is_linear:
        raise SystemExit("the cost grows faster than the suite")


if __name__ == "__main__":
    main(*sys.argv[1:])

#!/usr/bin/env python3
"""Seeds faults into a repository's real history, under its real messages, and records red builds.

The command must pass at both ends of GOOD..HEAD. Each case folds one small mutation into one of
that range's first-parent commits, or leaves it uncommitted, and keeps every later commit as it was
but for that mutation. It is kept if some tests then fail, but at most half, or if it was meant to
break the build and does. A case is OUTPUT/NAME-N: repo, session.db and, written last, truth.json.

The repository is only read. The cases borrow its objects, so it must stay where it is.
"""
import argparse
import difflib
import itertools
import json
import os
import random
import re
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from mutations import BROKEN_BUILD, LANGUAGES, Mutation, Source

Json = dict[str, Any]
Site = tuple[str, Mutation, str | None]
UNCOMMITTED_SHARE = 0.07
NEWEST_SHARE = 0.12
NEAR_SHARE = 2 / 3
BROKEN_BUILD_SHARE = 0.08
NEAR_LINES = 2
TRIES_OF_A_PLAN = 6
WAIT_SECONDS = 300


class Unusable(Exception):
    """No case can be made from this repository, range and command."""


def git(repo: Path, *argv: str, stdin: str = "") -> str:
    done = subprocess.run(
        ["git", *argv],
        cwd=repo,
        input=stdin.encode("utf-8", "surrogateescape"),
        capture_output=True,
        env={"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"},
    )
    if done.returncode:
        raise Unusable(f"git {argv[0]}: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout.decode("utf-8", "surrogateescape")


def borrow(source: Path, repo: Path) -> None:
    repo.mkdir(parents=True)
    git(repo, "init", "-q", "-b", "main")
    objects = git(source, "rev-parse", "--path-format=absolute", "--git-path", "objects")
    (repo / ".git/objects/info/alternates").write_text(objects)


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def passed_in(summary: Json) -> int:
    """By the runner's count or the recorder's, since either may have none."""
    return int(max(summary["tests"]["passed"], summary.get("passed") or 0))


@dataclass
class Accident:
    commit: int | None
    path: str
    mutation: Mutation
    function: str | None
    near: bool


class History:
    """A range of first-parent commits, numbered from the good one, which is 0."""

    def __init__(self, repo: Path, good: str, head: str) -> None:
        self.repo = repo
        self.commits = [
            git(repo, "rev-parse", "--verify", f"{good}^{{commit}}").strip(),
            *git(repo, "rev-list", "--reverse", "--first-parent", f"{good}..{head}").split(),
        ]
        self.last = len(self.commits) - 1
        if (
            not self.last
            or git(repo, "rev-parse", f"{self.commits[1]}^").strip() != self.commits[0]
        ):
            raise Unusable(f"{good} is not among the first parents before {head}")
        self.versions: dict[str, list[list[str]]] = {}
        self.origins: dict[str, list[dict[int, int]]] = {}
        self.changed: dict[str, list[set[int]]] = defaultdict(list)

    def follow(self, path: str) -> None:
        """Notes where the head's lines were in each commit, and which were near its changes."""
        names = "".join(f"{commit}:{path}\n" for commit in self.commits)
        blobs = git(self.repo, "cat-file", "--batch-check=%(objectname)", stdin=names).splitlines()
        texts = {
            blob: [] if " " in blob else git(self.repo, "cat-file", "blob", blob).split("\n")
            for blob in set(blobs)
        }
        versions = self.versions[path] = [texts[blob] for blob in blobs]
        origins = self.origins[path] = [{n: n for n in range(len(versions[-1]))}]
        for old, new in reversed(list(itertools.pairwise(versions))):
            origin, near = origins[0], set[int]()
            if old != new:
                edits = difflib.SequenceMatcher(None, old, new).get_opcodes()
                kept = {
                    j + n: i + n
                    for tag, i, end, j, _ in edits
                    if tag == "equal"
                    for n in range(end - i)
                }
                close = {
                    n
                    for tag, _, _, j, end in edits
                    if tag != "equal"
                    for n in range(j - NEAR_LINES, end + NEAR_LINES)
                }
                near = {line for line, there in origin.items() if there in close}
                origin = {line: kept[there] for line, there in origin.items() if there in kept}
            origins.insert(0, origin)
            self.changed[path].insert(0, near)
        self.changed[path].insert(0, set())

    def holds(self, commit: int, path: str, mutation: Mutation) -> bool:
        """Whether the mutated lines stand together and unchanged from this commit to the head."""
        return all(
            mutation.index in origin
            and origin.get(mutation.index + n) == origin[mutation.index] + n
            for origin in self.origins[path][commit:]
            for n in range(mutation.count)
        )

    def mutated(self, commit: int, accident: Accident) -> str:
        index = self.origins[accident.path][commit][accident.mutation.index]
        return "\n".join(accident.mutation.apply(self.versions[accident.path][commit], index))

    def replay(self, accident: Accident, repo: Path) -> list[str]:
        """Checks out the history with the accident in it, and returns its commits.

        Merges lose their other parents before the accident too, or their shape would give it away.
        """

        def data(text: str) -> str:
            return f"data {len(text.encode('utf-8', 'surrogateescape'))}\n{text}\n"

        log = git(
            repo,
            "log",
            "-z",
            "--reverse",
            "--first-parent",
            "--date=raw",
            f"{self.commits[0]}..{self.commits[-1]}",
            "--format=%T%nauthor %an <%ae> %ad%ncommitter %cn <%ce> %cd%n%B",
        )
        mode = git(repo, "ls-tree", self.commits[-1], "--", accident.path).split()[0]
        stream = f"reset refs/heads/main\nfrom {self.commits[0]}\n"
        for number, entry in enumerate(log.split("\0")[:-1], 1):
            tree, author, committer, message = entry.split("\n", 3)
            stream += f"commit refs/heads/main\n{author}\n{committer}\n{data(message)}"
            stream += f'M 040000 {tree} ""\n'
            if accident.commit is not None and number >= accident.commit:
                stream += f"M {mode} inline {accident.path}\n{data(self.mutated(number, accident))}"
        git(repo, "fast-import", "--quiet", "--force", stdin=stream)
        git(repo, "checkout", "-qf", "main")
        if accident.commit is None:
            (repo / accident.path).write_bytes(
                self.mutated(self.last, accident).encode("utf-8", "surrogateescape")
            )
        return [
            self.commits[0],
            *git(repo, "rev-list", "--reverse", f"{self.commits[0]}..main").split(),
        ]


class Seeder:
    """Builds every case in one tree, so that builds are incremental."""

    def __init__(self, args: argparse.Namespace, scratch: Path) -> None:
        self.args, self.scratch, self.tree = args, scratch, scratch / "repo"
        self.random = random.Random(args.seed)
        self.env = dict(setting.split("=", 1) for setting in args.env)
        good, _, head = args.range.partition("..")
        self.history = History(args.repository, good, head or "HEAD")
        self.cpu_limit = WAIT_SECONDS
        self.tried: set[tuple[str, Mutation]] = set()
        borrow(args.repository, self.tree)
        self.record_green(self.history.commits[0], "green.db")
        start = cpu_of_children()
        head_run = self.record_green(
            self.history.commits[-1], "head.db", "--output", str(scratch / "head.stacks")
        )
        self.cpu_limit = int(2 * (cpu_of_children() - start)) + 2
        self.tests = passed_in(head_run)
        self.sites = list(self.find_sites())
        if not self.sites:
            raise Unusable("the tests ran no line that can be mutated")

    def record(self, session: str, *options: str) -> Json:
        """The summary of a run, which is empty if the mutation made it run away."""

        def limit() -> None:
            resource.setrlimit(resource.RLIMIT_CPU, (self.cpu_limit, self.cpu_limit))
            if most := self.args.memory << 20:
                resource.setrlimit(resource.RLIMIT_DATA, (most, most))

        start, second = cpu_of_children(), int(time.time())
        env = {"PATH": os.environ["PATH"], "HOME": str(self.scratch), **self.env}
        argv = [
            self.args.culprit,
            "run",
            "--session",
            str(self.scratch / session),
            "--format",
            "json",
            *options,
            *(f"--case={pattern}" for pattern in self.args.case),
            "--",
            *self.args.command,
        ]
        done = subprocess.run(
            ["timeout", str(WAIT_SECONDS), *argv],
            cwd=self.tree,
            env=env,
            preexec_fn=limit,
            stdin=subprocess.DEVNULL,
            capture_output=True,
        )
        self.log = done.stderr.decode(errors="replace")
        # Python's cache tells a source's age in whole seconds.
        time.sleep(max(second + 1.01 - time.time(), 0))
        if done.returncode == 124 or cpu_of_children() - start >= self.cpu_limit:
            return {}
        summary: Json = json.loads(done.stdout or "{}")
        return summary

    def record_green(self, commit: str, session: str, *options: str) -> Json:
        git(self.tree, "checkout", "-qfB", "main", commit)
        summary = self.record(session, *options)
        if summary.get("status") != 0:
            raise Unusable(
                f"the command does not pass at {commit[:12]}\n{self.log[-1000:]}".strip()
            )
        return summary

    def find_sites(self) -> Iterator[Site]:
        """The mutations of functions that the head's tests ran, and of what lies between them."""
        ran: dict[str, set[str]] = defaultdict(set)
        lines = (self.scratch / "head.stacks").read_text().splitlines()
        for frame in {
            frame
            for line in lines
            if "\t" not in line and line[:1] != "#"
            for frame in line.split(";")
        }:
            path, _, name = unquote(frame).partition(":")
            ran[path].add(name)
        for path in sorted(ran.keys() & git(self.tree, "ls-files", "-z").split("\0")):
            if Path(path).suffix not in LANGUAGES:
                continue
            self.history.follow(path)
            source = Source(
                "\n".join(self.history.versions[path][-1]), LANGUAGES[Path(path).suffix]
            )
            for index in range(len(source.lines)):
                function = frame_at(source, index, ran[path])
                if function or not source.functions(index):
                    yield from ((path, mutation, function) for mutation in source.mutations(index))

    def accidents(self) -> Iterator[Accident]:
        """Draws a plan and yields a few tries of it, so that the shares hold among kept cases."""
        history, draw = self.history, self.random.random()
        uncommitted, newest = draw < UNCOMMITTED_SHARE, draw < UNCOMMITTED_SHARE + NEWEST_SHARE
        near = not uncommitted and self.random.random() < NEAR_SHARE
        breaks = self.random.random() < BROKEN_BUILD_SHARE
        for _ in range(TRIES_OF_A_PLAN):
            shuffled = self.random.sample(range(1, history.last + 1), history.last)
            for commit in [history.last] if newest else shuffled:
                if kinds := self.untried(commit, near, breaks):
                    kind = self.random.choice(sorted(kinds))
                    path, mutation, function = self.random.choice(kinds[kind])
                    self.tried.add((path, mutation))
                    yield Accident(None if uncommitted else commit, path, mutation, function, near)
                    break

    def untried(self, commit: int, near: bool, breaks: bool) -> dict[str, list[Site]]:
        """By kind, so that a kind with many sites is drawn no more often than another."""
        kinds: dict[str, list[Site]] = defaultdict(list)
        for path, mutation, function in self.sites:
            if (
                (mutation.index in self.history.changed[path][commit]) == near
                and (mutation.kind == BROKEN_BUILD) == breaks
                and (path, mutation) not in self.tried
                and self.history.holds(commit, path, mutation)
            ):
                kinds[mutation.kind].append((path, mutation, function))
        return kinds

    def is_red(self, accident: Accident) -> bool:
        self.history.replay(accident, self.tree)
        shutil.copy(self.scratch / "green.db", self.scratch / "red.db")
        summary = self.record("red.db")
        scopes = [failure["scope"] for failure in summary.get("failures", [])]
        if not summary.get("status"):
            return False
        if accident.mutation.kind == BROKEN_BUILD:
            return "build" in scopes
        failed = max(len(scopes), summary["tests"]["failed"])
        return set(scopes) == {"test"} and failed <= self.tests / 2 and passed_in(summary) > 0

    def keep(self, accident: Accident) -> Path:
        name, mutation = self.args.name or self.args.repository.resolve().name, accident.mutation
        folder: Path = next(
            path
            for n in itertools.count(1)
            if not (path := self.args.output / f"{name}-{n}").exists()
        )
        borrow(self.args.repository, folder / "repo")
        commits = self.history.replay(accident, folder / "repo")
        shutil.copy(self.scratch / "red.db", folder / "session.db")
        truth = {
            "project": name,
            "language": LANGUAGES[Path(accident.path).suffix],
            "good": commits[0],
            "breaking": None if accident.commit is None else commits[accident.commit],
            "head": commits[-1],
            "commits": self.history.last,
            "path": accident.path,
            "line": mutation.index + 1,
            "function": accident.function,
            "kind": mutation.kind,
            "near_change": accident.near,
            "removed": self.history.versions[accident.path][-1][
                mutation.index : mutation.index + mutation.count
            ],
            "added": mutation.lines,
            "command": self.args.command,
            "env": self.env,
            "seed": self.args.seed,
        }
        (folder / "truth.part").write_text(json.dumps(truth, indent=1) + "\n")
        (folder / "truth.part").rename(folder / "truth.json")
        self.tried.update(
            (path, other)
            for path, other, _ in self.sites
            if (path, other.index) == (accident.path, mutation.index)
        )
        return folder

    def seed(self) -> Path | None:
        """Makes one case, unless none of the tries of its plan turns the build red."""
        accident = next(filter(self.is_red, self.accidents()), None)
        return self.keep(accident) if accident else None


def frame_at(source: Source, index: int, ran: set[str]) -> str | None:
    """The recorded function that holds a line: of namesakes, the one whose class is around it."""
    if not (names := source.functions(index)):
        return None
    around = set(re.findall(r"\w+", " ".join(source.headers(index))))
    parts = {
        frame: re.findall(r"\w+", re.sub(r"\(line \d+\)|<locals>|\bas ", "", frame))
        for frame in sorted(ran)
    }
    namesakes = [frame for frame in parts if re.search(rf"(^|[.:]){names[0]}(\(.*\))?$", frame)]
    if source.language == "rust":  # its modules are in no header
        around.update(part for frame in namesakes for part in parts[frame] if part.islower())
    fitting = [frame for frame in namesakes if around.issuperset(parts[frame])]
    return max(fitting, key=len) if fitting else None


def parse(argv: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("repository", type=Path)
    parser.add_argument("range", metavar="GOOD..HEAD")
    parser.add_argument("output", type=Path)
    parser.add_argument("command", nargs="+", help="builds and tests the tree; put -- before it")
    parser.add_argument("--culprit", default="culprit", help="the program that records")
    parser.add_argument("--name", help="the project's name, if not that of the repository's folder")
    parser.add_argument("--count", type=int, default=5, help="cases to make")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument(
        "--memory", type=int, default=2048, metavar="MB", help="a process's limit; 0 for sanitizers"
    )
    parser.add_argument(
        "--env",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="the command has only PATH and these",
    )
    parser.add_argument(
        "--case", action="append", default=[], metavar="PATTERN", help="as for culprit run"
    )
    args = parser.parse_args(argv)
    if not (program := shutil.which(args.culprit)):
        parser.error(f"{args.culprit} is not a program")
    if not args.repository.is_dir():
        parser.error(f"{args.repository} is not a folder")
    if not all("=" in setting for setting in args.env):
        parser.error("--env takes NAME=VALUE")
    args.culprit = os.path.abspath(program)
    return args


def main() -> None:
    args, made = parse(sys.argv[1:]), 0
    with tempfile.TemporaryDirectory(prefix="accidents-") as scratch:
        try:
            seeder = Seeder(args, Path(scratch))
            for folder in itertools.islice(
                filter(None, (seeder.seed() for _ in range(10 * args.count))), args.count
            ):
                print(folder, flush=True)
                made += 1
        except Unusable as error:
            sys.exit(str(error))
    if made < args.count:
        sys.exit(f"only {made} of {args.count} cases were found")


if __name__ == "__main__":
    main()

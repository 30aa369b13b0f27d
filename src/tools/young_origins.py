#!/usr/bin/env python3
"""Makes a repository of short histories, each ending in a fix whose origin is beyond doubt.

Fixes that cite their origin come from old, large projects. A model fitted to those alone knows
nothing of a young one, where every commit is recent and one of them wrote nearly everything. This
prints the oracle that fit_origins.py takes beside the real ones.
"""
import argparse
import json
import random
import subprocess
from collections.abc import Callable
from pathlib import Path

HISTORIES = 400
GAPS = (0, 0, 1, 60, 3600, 86400, 20 * 86400)
VERBS = "read write parse check open close merge send count scan load find".split()
NOUNS = "row item token page user port frame price limit entry block path header order".split()
SUBJECTS = "Add|Update|Tune|Refactor|Simplify|Speed up|Rework|Support|Change|Clean up".split("|")


class History:
    """A file with one function that matters, and a second that defines a name which it uses."""

    def __init__(self, seed: int) -> None:
        self.chance = chance = random.Random(seed)
        self.is_c, self.gap = chance.random() < 0.5, chance.choice(GAPS)
        self.commits: list[str] = []
        self.function, self.constant = self.name(), self.name().upper()
        self.others = [self.defined(self.name(), [self.call()])]
        self.body: list[str] = []
        self.home = "main"  # the file that has the function
        if chance.random() < 0.6:
            self.commit("Start")
        self.body = [self.call() for _ in range(chance.randint(2, 12))]
        self.at = chance.randrange(1, len(self.body))
        self.body[self.at] = self.call(self.constant)
        self.commit()

    def name(self) -> str:
        return f"{self.chance.choice(VERBS)}_{self.chance.choice(NOUNS)}"

    def call(self, *arguments: str) -> str:
        all_of = [self.chance.choice(NOUNS), *arguments, str(self.chance.randrange(500))]
        return f"{self.name()}({', '.join(all_of)})"

    def defined(self, name: str, body: list[str]) -> str:
        lines = "".join(f"    {line}{';' * self.is_c}\n" for line in body)
        return f"void {name}(void)\n{{\n{lines}}}\n\n" if self.is_c else f"def {name}():\n{lines}\n"

    def message(self, verb: str) -> str:
        words = self.chance.choices(NOUNS + VERBS, k=self.chance.choice((0, 1, 2, 3, 9)))
        return " ".join([verb, *words[:3]]) + "\n\n" + " ".join(words[3:])

    def commit(self, verb: str = "") -> int:
        """Returns its place in the history."""
        message = self.message(verb or self.chance.choice(SUBJECTS))
        own = self.defined(self.function, self.body) if self.body else ""
        limit = f"#define {self.constant} 8\n" if self.is_c else f"{self.constant} = 8\n"
        texts = {"main": "".join(self.others), "limits": limit}
        texts[self.home] = texts.get(self.home, "") + own
        files = {name + (".c" if self.is_c else ".py"): text for name, text in texts.items()}
        time = 1_600_000_000 + len(self.commits) * self.gap
        self.commits.append(
            f"committer Author <author@example.org> {time} +0000\ndata {len(message)}\n{message}\n"
            + "".join(f"M 644 inline {p}\ndata {len(text)}\n{text}\n" for p, text in files.items())
        )
        self.committed = list(self.body)
        return len(self.commits) - 1

    def innocent_work(self) -> None:
        for _ in range(self.chance.randint(0, 4)):
            other = self.chance.randrange(len(self.body))
            if self.chance.random() < 0.3 and abs(other - self.at) > 1:
                self.body[other] = self.call()
            else:
                calls = [self.call() for _ in range(self.chance.randint(1, 6))]
                self.others.insert(self.chance.randrange(2), self.defined(self.name(), calls))
            self.commit()


# Each of these brings a bug, lets other work follow, and mends the bug. It returns the origin.


def wrong_from_the_start(history: History) -> int:
    origin = len(history.commits) - 1
    history.innocent_work()
    history.body[history.at] += " - 1"
    return origin


def changed_line(history: History) -> int:
    history.innocent_work()
    right = history.body[history.at]
    history.body[history.at] = right + " + 1"
    origin = history.commit()
    history.innocent_work()
    history.body[history.at] = right + history.chance.choice(("", " - 1"))
    return origin


def touched_since(history: History) -> int:
    history.innocent_work()
    right, wrong = history.chance.sample(("< end", "<= end", "> 0", "!= last", "+ 1"), 2)
    start = history.body[history.at]
    history.body[history.at] = f"{start} {right}"
    history.commit()
    history.body[history.at] = f"{start} {wrong}"
    origin = history.commit()
    start = history.name() + start[start.index("(") :]
    history.body[history.at] = f"{start} {wrong}"
    history.commit()
    history.innocent_work()
    history.body[history.at] = f"{start} {right}"
    return origin


def moved_since(history: History) -> int:
    origin = history.chance.choice((wrong_from_the_start, changed_line))(history)
    mended, history.body[history.at] = history.body[history.at], history.committed[history.at]
    history.home = history.chance.choice(NOUNS)
    history.commit()
    history.innocent_work()
    history.body[history.at] = mended
    return origin


def removed_line(history: History) -> int:
    history.innocent_work()
    needed = history.body.pop(history.at)
    origin = history.commit()
    history.innocent_work()
    history.body.insert(history.at, needed)
    return origin


def forgotten_line(history: History) -> int:
    history.innocent_work()
    history.body.insert(history.at, history.call())
    origin = history.commit()
    history.innocent_work()
    history.body.insert(history.at + 1, history.call())
    return origin


def unfinished_rename(history: History) -> int:
    history.innocent_work()
    old, history.constant = history.constant, "MAX_" + history.name().upper()
    origin = history.commit()
    history.innocent_work()
    history.body[history.at] = history.body[history.at].replace(old, history.constant)
    return origin


BUGS: tuple[Callable[[History], int], ...] = (
    wrong_from_the_start,
    changed_line,
    touched_since,
    moved_since,
    removed_line,
    forgotten_line,
    unfinished_rename,
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="NEW_REPOSITORY")
    folder = parser.parse_args().folder
    if folder.exists():
        parser.error(f"{folder} exists")

    script, pairs = [], []
    for number in range(HISTORIES):
        history = History(number)
        origin = BUGS[number % len(BUGS)](history)
        fix = history.commit("Fix")
        script += [f"commit refs/heads/{number}-bug\n{commit}" for commit in history.commits]
        pairs += [f"{number}-bug", f"{number}-bug~{fix - origin}"]

    git = ["git", "-C", str(folder)]
    subprocess.run(["git", "init", "--quiet", "--bare", "--", str(folder)], check=True)
    subprocess.run([*git, "fast-import", "--quiet"], input="".join(script).encode(), check=True)
    hashes = subprocess.check_output([*git, "rev-parse", *pairs], text=True).split()
    oracle = [
        {"repo_name": folder.name, "fix_commit_hash": fixed, "bug_commit_hash": [brought]}
        for fixed, brought in zip(hashes[::2], hashes[1::2])
    ]
    print(json.dumps(oracle, indent=1))


if __name__ == "__main__":
    main()

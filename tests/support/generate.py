"""Generates a long history quickly, through git fast-import."""
import os
import random
import shutil
import tempfile
from functools import cache
from pathlib import Path

from support.repo import FIRST_DATE, Repo

FILES_PER_THOUSAND_COMMITS = 20
LINES_PER_FILE = 200


def long_history(repo, commits, seed=1):
    """Each commit rewrites a few lines of a file. The files grow in number with the history."""
    rng = random.Random(seed)
    count = max(2, commits * FILES_PER_THOUSAND_COMMITS // 1000)
    files = {}
    stream = []
    for number in range(commits):
        index = number if number < count else rng.randrange(count)
        path = f"dir{index % 16}/sub{index // 16 % 16}/file{index}.c"
        lines = files.setdefault(
            path, [f"    step_{index}_{n}(state);" for n in range(LINES_PER_FILE)]
        )
        at = rng.randrange(LINES_PER_FILE - 3)
        lines[at : at + 3] = [f"    change_{number}_{n}(state);" for n in range(3)]
        text, message = "\n".join(lines) + "\n", f"Change {number}\n"
        stream.append(
            f"commit refs/heads/main\n"
            f"committer Tests <tests@example.invalid> {FIRST_DATE + number * 60} +0000\n"
            f"data {len(message)}\n{message}M 100644 inline {path}\ndata {len(text)}\n{text}\n"
        )
    repo.git("fast-import", "--quiet", stdin="".join(stream).encode())
    repo.time = FIRST_DATE + commits * 60


@cache
def shared_history(commits):
    scratch = tempfile.TemporaryDirectory(prefix="culprit-history-")
    env = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1"}
    repo = Repo(Path(scratch.name), env)
    long_history(repo, commits)
    return scratch, repo


def copy_long_history(repo, commits):
    """The same, for a file with many tests: it is generated once."""
    _, shared = shared_history(commits)
    shutil.copytree(shared.folder / ".git", repo.folder / ".git", dirs_exist_ok=True)
    repo.time = shared.time

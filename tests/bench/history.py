"""B-SZZ and blame, as ratios to the git program in the same run.

Usage: CULPRIT=build/culprit python3 -m bench.history [REPOSITORY[:FILE_TO_BLAME]...]
"""
import json
import os
import re
import resource
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from bench.measure import measure, median
from support.case import CULPRIT
from support.generate import long_history
from support.repo import Repo

SMALL_HISTORY = 3000
FIXES = 200


def git(folder, *args):
    done = subprocess.run(
        ["git", "-C", folder, "-c", "core.quotepath=off", *args], capture_output=True, check=True
    )
    return done.stdout.decode(errors="surrogateescape")


def origins_by_git(folder, fix):
    origins = set()
    patch = git(folder, "diff", "-U0", "-M", "--no-prefix", f"{fix}^", fix)
    for section in re.split(r"^diff --git ", patch, flags=re.M):
        ranges = [
            f"-L{start},+{count or 1}"
            for start, count in re.findall(r"^@@ -(\d+),?(\d*) ", section, re.M)
            if count != "0"
        ]
        if ranges and "\n-Subproject commit " not in section:
            path = re.search(r"^--- ([^\t\n]+)", section, re.M)[1]
            blame = git(folder, "blame", "--porcelain", *ranges, f"{fix}^", "--", path)
            origins |= set(re.findall(r"^([0-9a-f]{40}) ", blame, re.M))
    return origins


def children_seconds():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def busiest_file(folder):
    present = set(git(folder, "ls-tree", "-r", "--name-only", "HEAD").splitlines())
    changed = git(folder, "log", "-2000", "--format=", "--name-only").splitlines()
    return max(sorted(present & set(changed)), key=changed.count)


def compare(title, folder, path, scratch):
    cache = scratch / "cache"
    env = {**os.environ, "XDG_CACHE_HOME": str(cache)}
    culprit = [CULPRIT, "-C", folder, "--no-session", "--format", "json"]
    commits = git(folder, "rev-list", "--min-parents=1", "--max-parents=1", "HEAD").split()
    fixes = commits[:: max(1, len(commits) // FIXES)][:FIXES]
    (scratch / "fixes").write_text("\n".join(fixes))

    def forget():
        shutil.rmtree(cache, ignore_errors=True)

    path = path or busiest_file(folder)
    git_blame = median(["git", "-C", folder, "blame", "HEAD", "--", path], env)
    cold = median([*culprit, "blame", "HEAD", path], env, before=forget)

    forget()
    batch = [*culprit, "trace", "--fixes", scratch / "fixes", "--algorithm", "b"]
    first, again = measure(batch, env), measure(batch, env)
    warm = median([*culprit, "blame", "HEAD", path], env)

    started = children_seconds()
    expected = [origins_by_git(folder, fix) for fix in fixes]
    by_git = children_seconds() - started
    agreeing = sum(
        set(answer["inducing_commit_hash"]) == origins
        for answer, origins in zip(json.loads(first.output), expected)
    )

    print(f"{title}: {len(commits)} commits, {len(fixes)} as fixes, {agreeing} answered as by git")
    for name, peer, cost in [
        ("batch, with the index to build", by_git, first),
        ("batch again", by_git, again),
        (f"blame with no index, {path}", git_blame.seconds, cold),
        ("blame with a warm one", git_blame.seconds, warm),
    ]:
        ratio = peer / cost.seconds
        print(f"  {ratio:6.1f} times git's speed, in {cost.megabytes:4.0f} MB: {name}", flush=True)
    return first


def main(*repositories):
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        costs = []
        for size in (SMALL_HISTORY, 10 * SMALL_HISTORY):
            repo = Repo(scratch / str(size), dict(os.environ))
            long_history(repo, size)
            repo.git("repack", "-adfq")
            costs.append(compare("generated", repo.folder, None, scratch))
        print(
            "Ten times the history: "
            f"{costs[1].seconds / costs[0].seconds:.1f} times the time, "
            f"{costs[1].megabytes / costs[0].megabytes:.1f} times the memory"
        )

        for repository in repositories:
            folder, _, path = repository.partition(":")
            compare(folder, folder, path, scratch)


if __name__ == "__main__":
    main(*sys.argv[1:])

#!/usr/bin/env python3
"""Fits the weights of "trace --algorithm auto", which are in src/szz/features.c.

An ORACLE is a JSON list of {"repo_name", "fix_commit_hash", "bug_commit_hash": [...]}, as
"culprit fixes --declared --format json" prints. The features come from culprit itself, which hides
a message's hashes, trailers and quotations from them. A repository counts by the square root of its
number of fixes, so that the largest does not decide alone.
"""
import argparse
import collections
import json
import math
import statistics
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from softmax import Question, Vector, fit, fit_without_each, rank, shares

PENALTY = 1.0
THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.9)


@dataclass
class Fix(Question):
    only_adds: bool = False


def read_fixes(command: list[str], oracle: Path, weights: dict[str, float]) -> list[Fix]:
    """Also fills in the weights that culprit has now."""
    options = ["--features", "--top", "0", "--format", "json", "--no-session"]
    done = subprocess.run([*command, "--fixes", oracle.resolve(), *options], stdout=subprocess.PIPE)
    if not done.stdout:
        raise ValueError(f"culprit cannot trace {oracle}")

    fixes = []
    for entry in json.loads(done.stdout):
        origins = entry.get("bug_commit_hash")
        if "error" in entry or not origins:
            continue
        weights.update(entry.get("weights", {}))
        candidates = entry["candidates"]
        right = [i for i, c in enumerate(candidates) if c["commit"].startswith(tuple(origins))]
        rows = [candidate["features"] for candidate in candidates]
        project = entry.get("repo_name") or oracle.stem
        fixes.append(Fix(project, rows, right, only_adds=entry.get("only_adds", False)))
    return fixes


def report(title: str, fixes: Sequence[Fix], weights_for: Callable[[Fix], Vector]) -> None:
    ranked = [(fix, rank(fix, weights_for(fix))) for fix in fixes]
    groups = {
        p: [r for f, r in ranked if f.project == p] for p in sorted({f.project for f in fixes})
    }
    firsts = [statistics.mean(r <= 1 for r in ranks) for ranks in groups.values()]
    groups["all"] = [r for _, r in ranked]
    groups["those that only add lines"] = [r for fix, r in ranked if fix.only_adds]

    print(f"\n{title:36} fixes  first  top 5  in the pool")
    for name, ranks in groups.items():
        reached = [sum(r <= most for r in ranks) / max(len(ranks), 1) for most in (1, 5, 1e9)]
        print(f"  {name:34} {len(ranks):5}" + "".join(f" {part:6.3f}" for part in reached))
    print(f"  {'mean of the repositories':40} {statistics.mean(firsts):6.3f}")


def report_thresholds(fixes: Sequence[Fix], weights_for: Callable[[Fix], Vector]) -> None:
    """How often the first candidate is right when it has at least a given share, and when not."""
    firsts = [
        (max(shares(fix.rows, weights_for(fix))), rank(fix, weights_for(fix)) <= 1)
        for fix in fixes
        if fix.rows
    ]
    print("\nshare  fixes that reach it  right there  right below")
    for threshold in THRESHOLDS:
        above = [is_right for share, is_right in firsts if share >= threshold]
        below = [is_right for share, is_right in firsts if share < threshold]
        rates = [sum(part) / max(len(part), 1) for part in (above, below)]
        print(f"{threshold:5} {len(above) / len(fixes):20.3f} {rates[0]:12.3f} {rates[1]:12.3f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("oracles", type=Path, nargs="+", metavar="ORACLE")
    parser.add_argument("--repos", metavar="DIR", help="holds each repo_name; else this repository")
    parser.add_argument("--culprit", default="culprit", help="the program to take features from")
    args = parser.parse_args()

    command = [args.culprit, "trace", *(["--repos", args.repos] if args.repos else [])]
    current: dict[str, float] = {}
    try:
        fixes = [fix for oracle in args.oracles for fix in read_fixes(command, oracle, current)]
    except (OSError, ValueError) as error:
        sys.exit(f"fit_origins: {error}")
    if not any(fix.right for fix in fixes):
        sys.exit("fit_origins: no fix has a bug_commit_hash that is among its candidates")

    sizes = collections.Counter(fix.project for fix in fixes)
    for fix in fixes:
        fix.worth = len(fixes) / math.sqrt(sizes[fix.project]) / sum(map(math.sqrt, sizes.values()))

    now = list(current.values())
    fitted = fit(fixes, now, PENALTY)
    print("feature              now  fitted")
    for name, old, new in zip(current, now, fitted):
        print(f"{name:18} {old:5.2f} {new:7.2f}")
    report("With the weights of now", fixes, lambda _: now)
    report("Fitted to all", fixes, lambda _: fitted)

    without = fit_without_each(fixes, fitted, PENALTY) if len(sizes) > 1 else {}
    if without:
        report("Fitted to the other repositories", fixes, lambda fix: without[fix.project])
    report_thresholds(fixes, lambda fix: without.get(fix.project, fitted))


if __name__ == "__main__":
    main()

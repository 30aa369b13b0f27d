#!/usr/bin/env python3
"""Fits the model of "trace --algorithm auto", which is in src/szz/model_table.c.

An ORACLE is a JSON list of {"repo_name", "fix_commit_hash", "bug_commit_hash": [...]}, as
"culprit fixes --declared --format json" prints. The features come from culprit itself, which hides
a message's hashes, trailers and quotations from them. A repository counts by the square root of its
number of fixes, so that the largest does not decide alone.
"""
import argparse
import array
import collections
import json
import math
import statistics
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

import boosting
from boosting import Model
from softmax import Question, Vector, rank_by, shares_of

THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.9)

TABLE = """\
/* Written by src/tools/fit_origins.py; doc/figures.md names the data. */
#include "szz/model.h"

/* clang-format off */
const double model_weights[FEATURE_COUNT] = {{
{weights}
}};

#define ABOVE(name, value) {{ FEATURE_##name, value }}

const ModelTree model_trees[] = {{
{trees}
}};
/* clang-format on */

const size_t model_tree_count = sizeof model_trees / sizeof *model_trees;
"""


@dataclass
class Fix(Question):
    only_adds: bool = False
    scores: Vector = ()  # of each row; they add up to 1

    def rank(self) -> float:
        return rank_by(self.scores, self.right)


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
        fix = Fix(
            project=entry.get("repo_name") or oracle.stem,
            rows=[array.array("d", candidate["features"]) for candidate in candidates],
            right=[i for i, c in enumerate(candidates) if c["commit"].startswith(tuple(origins))],
            only_adds=entry.get("only_adds", False),
            scores=[candidate["score"] for candidate in candidates],
        )
        fixes.append(fix)
    return fixes


def scored_by(model: Model, fixes: Sequence[Fix]) -> list[Fix]:
    rows = np.reshape([row for fix in fixes for row in fix.rows], (-1, len(model.weights)))
    parts = np.split(model.sums(rows), np.cumsum([len(fix.rows) for fix in fixes]))
    return [
        replace(fix, scores=shares_of(list(sums))) if fix.rows else fix
        for fix, sums in zip(fixes, parts)
    ]


def scored_by_the_others(fixes: Sequence[Fix], start: Vector) -> list[Fix]:
    scored = []
    for project in sorted({fix.project for fix in fixes}):
        model = boosting.fit([fix for fix in fixes if fix.project != project], start)
        scored += scored_by(model, [fix for fix in fixes if fix.project == project])
    return scored


def report(title: str, fixes: Sequence[Fix]) -> None:
    ranked = [(fix, fix.rank()) for fix in fixes]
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
    print(f"  {'mean of the repositories':40} {statistics.mean(firsts):6.3f}", flush=True)


def report_thresholds(fixes: Sequence[Fix]) -> None:
    """How often the first candidate is right when it has at least a given share, and when not."""
    firsts = [(max(fix.scores), fix.rank() <= 1) for fix in fixes if fix.rows]
    print("\nshare  fixes that reach it  right there  right below")
    for threshold in THRESHOLDS:
        above = [is_right for share, is_right in firsts if share >= threshold]
        below = [is_right for share, is_right in firsts if share < threshold]
        rates = [sum(part) / max(len(part), 1) for part in (above, below)]
        print(f"{threshold:5} {len(above) / len(fixes):20.3f} {rates[0]:12.3f} {rates[1]:12.3f}")


def table_of(model: Model, names: Sequence[str]) -> str:
    weights = [f"    [FEATURE_{n.upper()}] = {w + 0:.2f}," for n, w in zip(names, model.weights)]
    trees = []
    for tree in model.trees:
        questions = ", ".join(f"ABOVE({names[f].upper()}, {v + 0:g})" for f, v in tree.questions)
        leaves = ", ".join(str(round(1000 * leaf)) for leaf in tree.leaves)
        trees.append(f"    {{ {{ {questions} }},\n      {{ {leaves} }} }},")
    return TABLE.format(weights="\n".join(weights), trees="\n".join(trees))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("oracles", type=Path, nargs="+", metavar="ORACLE")
    parser.add_argument("--repos", metavar="DIR", help="holds each repo_name; else this repository")
    parser.add_argument("--culprit", default="culprit", help="the program to take features from")
    parser.add_argument("--table", type=Path, metavar="FILE", help="write the model here, as C")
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
    fitted = boosting.fit(fixes, now)
    print("feature              now  fitted")
    for name, old, new in zip(current, now, fitted.weights):
        print(f"{name:18} {old:5.2f} {new:7.2f}")
    try:
        if args.table:
            args.table.write_text(table_of(fitted, list(current)))
    except OSError as error:
        sys.exit(f"fit_origins: {error}")

    report("With today's model", fixes)
    scored = scored_by(fitted, fixes)
    report("Fitted to all", scored)
    if len(sizes) > 1:
        scored = scored_by_the_others(fixes, now)
        report("Fitted to the other repositories", scored)
    report_thresholds(scored)


if __name__ == "__main__":
    main()

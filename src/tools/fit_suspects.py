#!/usr/bin/env python3
"""Fits the weights of the formula "auto", which are in src/spectrum/terms.c.

FOLDER holds recordings and bugs.json, a list of {"repo", "file", "faulty": ["path:function"]}.
The terms come from culprit itself. A function's chance of being at fault is taken to be its share
of the scores, and the weights are those under which the known faults are likeliest.
"""
import argparse
import json
import math
import statistics
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from softmax import Question, Vector, fit, fit_without_each, rank

PENALTY = 0.5


@dataclass
class Bug(Question):
    """Its rows are the logarithms of the terms, for each function that a failing test ran."""

    language: str = ""


def read_bugs(culprit: str, folder: Path) -> tuple[dict[str, float], list[Bug]]:
    """The weights that culprit has now, and the bugs that some weights could find."""
    weights: dict[str, float] = {}
    bugs = []
    for entry in json.loads((folder / "bugs.json").read_text(encoding="utf-8-sig")):
        path = (folder / entry["file"]).resolve()
        options = ["--top", "0", "--format", "json", "--no-session"]
        done = subprocess.run([culprit, "suspects", path, *options], stdout=subprocess.PIPE)
        if done.returncode:
            raise ValueError(f"culprit cannot rank {path}")
        answer = json.loads(done.stdout)
        found = {term["name"]: term["weight"] for term in answer["terms"]}
        if weights and found != weights:
            raise ValueError(f"{path} has other terms; fit stacks and line coverage apart")
        weights = found

        scored = [suspect for suspect in answer["suspects"] if suspect["score"] > 0]
        rows: list[Vector] = [[math.log(s["terms"][name]) for name in weights] for s in scored]
        faulty = [i for i, suspect in enumerate(scored) if suspect["name"] in entry["faulty"]]
        if faulty:
            language = Path(scored[faulty[0]]["name"].partition(":")[0]).suffix
            bugs.append(Bug(entry["repo"], rows, faulty, language=language))
        else:
            print(f"{path} is left out: no failing test ran a faulty function", file=sys.stderr)
    if not bugs:
        raise ValueError("there is no bug to fit to")
    return weights, bugs


def report(title: str, bugs: list[Bug], ranks: list[float]) -> None:
    print(f"\n{title:32} bugs  first  top 5  mean rank")
    groups = ["all", *sorted({b.language for b in bugs}), *sorted({b.project for b in bugs})]
    for group in groups:
        own = [r for bug, r in zip(bugs, ranks) if group in ("all", bug.language, bug.project)]
        first, top5 = sum(r <= 1 for r in own), sum(r <= 5 for r in own)
        print(f"  {group:30} {len(own):4} {first:6} {top5:6} {statistics.mean(own):10.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--culprit", default="culprit", help="the program to take the terms from")
    args = parser.parse_args()
    try:
        current, bugs = read_bugs(args.culprit, args.folder)
    except KeyError as key:
        sys.exit(f"fit_suspects: a bug in {args.folder}/bugs.json has no {key}; see --help")
    except (OSError, ValueError) as error:
        sys.exit(f"fit_suspects: {error}")

    fitted = fit(bugs, [0.0] * len(current), PENALTY)
    print("term        now  fitted")
    for (name, weight), new in zip(current.items(), fitted):
        print(f"{name:9} {weight:5.2f} {new:7.2f}")
    report("With the weights of now", bugs, [rank(bug, list(current.values())) for bug in bugs])
    report("Fitted to all", bugs, [rank(bug, fitted) for bug in bugs])

    projects = {bug.project for bug in bugs}
    if len(projects) > 1:
        without = fit_without_each(bugs, fitted, PENALTY)
        report("Fitted to the other projects", bugs, [rank(b, without[b.project]) for b in bugs])


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Fits the weights of the formula "auto", which are in src/spectrum/terms.c.

FOLDER holds recordings and bugs.json, a list of {"repo", "file", "faulty": ["path:function"]}.
The terms come from culprit itself. A function's chance of being at fault is taken to be its share
of the scores, and the weights are those under which the known faults are likeliest.

Each kind of recording has its own weights. With --reduce, full stacks are first cut down to what a
recorder of first hits, or of hits alone, would have seen.
"""
import argparse
import gzip
import json
import lzma
import math
import random
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from softmax import Question, Vector, fit, fit_without_each, rank

PENALTY = 0.5
OPENERS: dict[str, Callable[..., IO[Any]]] = {".xz": lzma.open, ".gz": gzip.open}


@dataclass
class Bug(Question):
    """Its rows are the logarithms of the terms, for each function that a failing test ran."""

    language: str = ""


@dataclass
class Reduction:
    kind: str  # "first-hits" or "hits"
    seed: int
    keeps_crashes: bool


def read_tests(path: Path) -> Iterator[tuple[str, list[str], str]]:
    """Each test's own line, its stacks, and its crash stack or nothing."""
    opener = OPENERS.get(path.suffix, open)
    test, crash = "", ""
    stacks: list[str] = []
    with opener(path, "rt", encoding="utf-8-sig", errors="surrogateescape") as lines:
        for line in map(str.strip, lines):
            if line.startswith("test\t"):
                if test:
                    yield test, stacks, crash
                test, stacks, crash = line, [], ""
            elif line.startswith("crash\t"):
                crash = line.partition("\t")[2]
            elif line and line != "crash" and not line.startswith("#"):
                stacks.append(line)
    if not test:
        raise ValueError(f"{path} is no stacks file, so it cannot be reduced")
    yield test, stacks, crash


def first_hits(stacks: Iterable[str]) -> list[str]:
    """The stack at each function's first hit, in their order, less those that begin another."""
    seen: set[str] = set()
    hits = []
    for stack in stacks:
        frames = stack.split(";")
        if not seen.issuperset(frames):
            depth = max(frames.index(frame) for frame in set(frames) - seen)
            hits.append(";".join(frames[: depth + 1]))
            seen.update(frames)
    ordered = sorted(hit + ";" for hit in hits)
    beginnings = {a for a, b in zip(ordered, ordered[1:]) if b.startswith(a)}
    return [hit for hit in hits if hit + ";" not in beginnings]


def reduce(path: Path, reduction: Reduction) -> str:
    """Full stacks do not say in which order they ran, so one is drawn. A crash comes last."""
    lines = ["# culprit stacks 1", f"# recorded {reduction.kind}"]
    chance = random.Random(reduction.seed)
    for test, stacks, crash in read_tests(path):
        chance.shuffle(stacks)
        stacks += [crash] if crash else []
        lines.append(test)
        if reduction.kind == "first-hits":
            lines += first_hits(stacks)
        elif stacks:
            lines += sorted(set(";".join(stacks).split(";")))
        if crash and reduction.keeps_crashes:
            lines.append(f"crash\t{crash}")
    return "\n".join(lines) + "\n"


def ask(culprit: str, path: Path, reduction: Reduction | None) -> Any:
    options = ["--top", "0", "--format", "json", "--no-session"]
    with tempfile.NamedTemporaryFile(suffix=".stacks") as reduced:
        if reduction:
            reduced.write(reduce(path, reduction).encode(errors="surrogateescape"))
            reduced.flush()
        file = reduced.name if reduction else str(path)
        done = subprocess.run([culprit, "suspects", file, *options], stdout=subprocess.PIPE)
    if done.returncode:
        raise ValueError(f"culprit cannot rank {path}")
    return json.loads(done.stdout)


def read_bugs(
    culprit: str, folder: Path, reduction: Reduction | None
) -> tuple[dict[str, float], list[Bug]]:
    """The weights that culprit has now, and the bugs that some weights could find."""
    weights: dict[str, float] = {}
    bugs = []
    for entry in json.loads((folder / "bugs.json").read_text(encoding="utf-8-sig")):
        path = (folder / entry["file"]).resolve()
        answer = ask(culprit, path, reduction)
        found = {term["name"]: term["weight"] for term in answer["terms"]}
        if reduction:
            found.pop("last", None)  # a drawn order says nothing of what ran last
        if weights and found != weights:
            raise ValueError(f"{path} has other terms; fit each kind of recording apart")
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
    parser.add_argument("--reduce", choices=["first-hits", "hits"], help="keep only so much")
    parser.add_argument("--seed", type=int, default=1, help="draws the order of the first hits")
    parser.add_argument("--no-crashes", action="store_true", help="drop crash stacks too")
    args = parser.parse_args()
    if args.no_crashes and not args.reduce:
        parser.error("--no-crashes needs --reduce")
    reduction = Reduction(args.reduce, args.seed, not args.no_crashes) if args.reduce else None
    try:
        current, bugs = read_bugs(args.culprit, args.folder, reduction)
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

#!/usr/bin/env python3
"""Fits the points of "log --order cause", which are in src/logs/trait_points.c.

A FOLDER holds cases as "culprit eval log" reads them: folders of a fail* log, any pass* logs and a
truth.json. A case's project is its folder's name up to the last "-" or "_". Each case is ranked
with and without its passing logs, and each passing log also gives a case in which one quiet line is
planted under a flood. The traits of the candidate lines come from culprit itself.
"""
import argparse
import collections
import gzip
import json
import math
import random
import re
import string
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from trait_fit import Choice, Points, fit_points, score

MOST_CANDIDATES = 400
PLANTED = "a planted quiet line"
PLANTED_WORTH = 0.2

# Labels often cover a whole block. A line of it with one of these traits, or with no error word,
# counts for less, so that the fit prefers the line that has the message.
POOR_HEADLINES = {"FRAME", "NO_WORDS", "WRAPPER", "EXIT", "TALLY", "COMMAND", "VERDICT"}
POOR_CREDIT, VAGUE_CREDIT = 0.03, 0.25

# What a trait may count as, whatever the labels say, so that each reason reads rightly.
FOR = """ALARM ERROR_WORD ERROR_LEVEL TROUBLE PLACE ROOT_CAUSE NEW_TEMPLATE NEW_WORD AMID_FAMILIAR
    QUIET LABELLED_ERROR EXCEPTION COMPARISON NOT_FOUND TIMEOUT DEMAND FINDING NAMES_PLACE
    FAILED_TEST FAILED_STEP FIRST_ALARM FIRST_ROOT_CAUSE AFTER_FAILED_TEST AFTER_HEADING LAST_8
    LAST_20 LAST_50 LAST_150 LAST_500 FAILED_PART IN_FAILED_TEST UNIQUE""".split()
AGAINST = """WARNING NOTICE WRAPPER FRAME ASIDE DEEPER_CAUSE REPEAT LIKE_EARLIER FLOOD NO_WORDS
    PASSED_TEST TALLY COMMAND PROGRESS ADVICE EXIT TOLERATED SOURCE OTHER_STEP VERDICT
    PASSED_PART SUCCESS IN_PASSED_TEST LABELLED_WARNING AMID_WARNINGS BEFORE_PASS COMMON
    VERY_COMMON LATER_FAILED_STEP AFTER_FAILED_STEP""".split()


@dataclass
class Case(Choice):
    name: str
    kind: str  # its row in the report
    lines: list[int]  # those of the rows
    headlines: list[int]
    truth: set[int]


def credit(traits: set[str]) -> float:
    if traits & POOR_HEADLINES:
        return POOR_CREDIT
    return 1 if traits & {"ALARM", "FINDING"} and "NOTICE" not in traits else VAGUE_CREDIT


def read_case(culprit: str, folder: Path, kind: str, logs: Sequence[Path], truth: set[int]) -> Case:
    """The first of the logs is the failed one."""
    passed = [f"--passed={path.resolve()}" for path in logs[1:]]
    options = ["--features", f"--top={MOST_CANDIDATES}", "--format=json", "--no-session"]
    printed = subprocess.check_output([culprit, "log", str(logs[0].resolve()), *passed, *options])
    found = [line for line in json.loads(printed)["lines"] if "features" in line]
    found.sort(key=lambda line: int(line["line"]))

    rows = [list(map(sys.intern, line["features"])) for line in found]
    lines = [line["line"] for line in found]
    credits = [credit(set(row)) * (line in truth) for row, line in zip(rows, lines)]
    project = re.sub(r"[-_][^-_]*$", "", folder.name)
    headlines = [line["headline"] for line in found]
    return Case(project, rows, credits, 1, folder.name, kind, lines, headlines, truth)


def plant_quiet_line(passed: Path, planted: Path) -> int:
    """Writes the passing log with a flood of new lines and one lone one, and returns its number."""
    rng = random.Random(passed.parent.name)

    def sentence() -> bytes:
        sizes = [rng.randint(2, 9) for _ in range(rng.randint(2, 10))]
        return " ".join("".join(rng.choices(string.ascii_lowercase, k=n)) for n in sizes).encode()

    saved = passed.read_bytes()
    lines = (gzip.decompress(saved) if passed.suffix == ".gz" else saved).split(b"\n")
    quiet, kinds = sentence(), [sentence() for _ in range(rng.randint(3, 40))]
    lines.insert(rng.randrange(len(lines)), quiet)
    start = rng.randrange(len(lines))
    lines[start:start] = rng.choices(kinds, k=rng.randint(300, 900))
    planted.write_bytes(b"\n".join(lines))
    return lines.index(quiet) + 1


def read_cases(culprit: str, top: Path) -> Iterator[Case]:
    for path in sorted(top.rglob("truth.json")):
        folder, truth = path.parent, set(json.loads(path.read_bytes())["lines"])
        failed, passed = (
            sorted(log for log in folder.iterdir() if log.name.lower().startswith(start))
            for start in ("fail", "pass")
        )
        if len(failed) != 1:
            raise ValueError(f"{folder} needs exactly one log whose name starts with fail")

        yield read_case(culprit, folder, f"{top.name}, alone", failed, truth)
        if passed:
            yield read_case(culprit, folder, top.name, failed + passed, truth)
        if passed and passed[0].suffix in (".gz", ".log", ".txt"):
            with tempfile.NamedTemporaryFile() as scratch:
                planted = Path(scratch.name)
                truth = {plant_quiet_line(passed[0], planted)}
                yield read_case(culprit, folder, PLANTED, [planted, passed[0]], truth)


def weigh(cases: Sequence[Case]) -> None:
    """A project counts by the square root of its cases, as they are much alike."""
    sizes = collections.Counter((case.project, case.kind) for case in cases)
    for case in cases:
        share = PLANTED_WORTH if case.kind == PLANTED else 1
        case.worth = share / math.sqrt(sizes[case.project, case.kind])


def signs_of(cases: Sequence[Case]) -> dict[str, int]:
    traits = {trait for case in cases for row in case.rows for trait in row}.union(FOR, AGAINST)
    return {trait: (trait in FOR) - (trait in AGAINST) for trait in sorted(traits)}


def rank(case: Case, points: Points) -> float:
    """That of the first true line, where a block's headline stands before its best line."""
    scores = score(case.rows, points)
    order = sorted(range(len(scores)), key=lambda row: -scores[row])
    shown = dict.fromkeys(line for i in order for line in (case.headlines[i], case.lines[i]))
    return next((place for place, line in enumerate(shown, 1) if line in case.truth), math.inf)


def ranks_when_left_out(cases: Sequence[Case], folds: int) -> list[float]:
    projects = sorted({case.project for case in cases})
    fold_of = [projects.index(case.project) % folds for case in cases]
    signs = signs_of(cases)
    points = {
        fold: fit_points([case for case, its in zip(cases, fold_of) if its != fold], signs)
        for fold in set(fold_of)
    }
    return [rank(case, points[fold]) for case, fold in zip(cases, fold_of)]


def report(title: str, cases: Sequence[Case], ranks: Sequence[float]) -> None:
    print(f"\n{title:36} cases  first  top 10  a candidate")
    for kind in sorted({case.kind for case in cases}):
        own = [place for case, place in zip(cases, ranks) if case.kind == kind]
        shares = [sum(place <= most for place in own) / len(own) for most in (1, 10, 1e9)]
        print(f"  {kind:34} {len(own):5}" + "".join(f" {share:6.3f}" for share in shares))


def source_of(points: Points) -> str:
    ordered = sorted(points.items(), key=lambda item: -item[1])
    rows = "".join(f"    [TRAIT_{trait}] = {value:.2f},\n" for trait, value in ordered)
    return (
        '/* Written by src/tools/fit_logs.py. */\n#include "logs/traits.h"\n\n'
        f"const double trait_points[TRAIT_COUNT] = {{\n{rows}}};\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", metavar="FOLDER")
    parser.add_argument("--culprit", default="culprit", help="the program to take traits from")
    parser.add_argument("--folds", type=int, default=5, help="groups of projects to leave out")
    parser.add_argument("--write", type=Path, metavar="FILE", help="where to put the points, as C")
    args = parser.parse_args()

    try:
        cases = [case for folder in args.folders for case in read_cases(args.culprit, folder)]
        weigh(cases)
        points = fit_points(cases, signs_of(cases))
        report("Fitted to all", cases, [rank(case, points) for case in cases])
        if args.write:
            args.write.write_text(source_of(points))
        if min(args.folds, len({case.project for case in cases})) > 1:
            report("Fitted to other projects", cases, ranks_when_left_out(cases, args.folds))
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        sys.exit(f"fit_logs: {error}")


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Fits the weights of "commits", which are in src/investigation/measures.c.

CASES is a JSON list of failures whose cause is known. Each has:

  answer      the file, from that of CASES, with what "commits --features --format json" printed
  project     the figures are for each project left out of the fit in turn
  set         the row of the figures in which it counts
  commit      the breaking commit, or null for the uncommitted changes
  hunks       optional: [path, first line, last line] in that commit, for each faulty hunk
  functions   optional: "path:function" at the bad end, for each faulty function
  worth       optional: how much it counts in the fit, where a set is large or repeats another
  deliberate  optional: true if the change was meant, so that its message describes it, and was
              chosen to be some way back. Its message and its age are then hidden from the fit
"""
import argparse
import collections
import json
import statistics
import sys
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from softmax import Question, Vector, fit, fit_without_each, shares

PENALTY = 4.0
THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.9)
HIDDEN_IF_DELIBERATE = ("age", "age_cold", "words", "words_cold")

# What was expected before any fit. The penalty pulls towards it, since there are few cases for so
# many weights. A weight that is not here is set by hand, and stays as it is.
EXPECTED = {
    "ran": 1.5, "suspicion": 2.0, "not_run": -1.5, "used": 2.2, "user_suspicion": 1.5,
    "mentioned": 1.9, "file_run": 0.7, "crash": 2.0, "started": 0.7, "stopped": 2.0,
    "new_calls": 0.7, "lost_calls": 0.3, "switched_call": 1.2, "named_line": 3.0,
    "named_function": 1.0, "named_file": 1.0, "error_name": 3.0, "added_message": 0.7,
    "removed_message": 0.7, "added_test": 0.5, "removed_test": 1.0, "output": 0.3,
    "called_by_test": 0.7, "like_name": 1.0, "like_file": 0.7, "undone": -1.5, "moved": -1.0,
    "moved_whole": -2.0, "style": -3.0, "rename": -1.5, "addition": -0.3, "removal": 0.0,
    "value": 0.7, "whole_function": -0.7, "import": -0.5, "size": 0.1, "siblings": -0.3,
    "commit_size": -0.4, "test_file": -1.5, "failing_test_file": 3.0, "other_file": -1.0,
    "unread": 0.0, "lines": 0.3, "lines_cold": 0.8, "age": -0.3, "age_cold": -0.7, "words": 1.0,
    "words_cold": 1.0, "before_test": -2.0,
}  # fmt: skip

Json = dict[str, Any]


@dataclass
class Case:
    truth: Json
    parts: list[Json]
    rows: list[Vector]
    right: list[int]


@dataclass
class First:
    """The first of a ranking."""

    share: float
    place_of_truth: float


def is_in(part: Json, hunk: tuple[str, int, int]) -> bool:
    (path, first, last), (start, count) = hunk, part["lines"]
    return bool(part["path"] == path and start <= last + 1 and start + count >= first)


def read_case(truth: Json, folder: Path, weights: dict[str, float]) -> Case:
    """Also fills in the weights that culprit has now."""
    answer = json.loads((folder / truth["answer"]).read_text())
    weights.update(answer["weights"])
    parts = [part for part in answer["parts"] if "inert" not in part["features"]]
    rows: list[Vector] = [[part["features"].get(name, 0.0) for name in weights] for part in parts]
    own = [i for i, part in enumerate(parts) if part["commit"] == truth["commit"]]
    faulty = [i for i in own if any(is_in(parts[i], hunk) for hunk in truth.get("hunks", []))]
    return Case(truth, parts, rows, faulty or own)


def question_of(case: Case, names: Sequence[str]) -> Question:
    hidden = HIDDEN_IF_DELIBERATE if case.truth.get("deliberate") else ()
    rows: list[Vector] = [
        [0.0 if name in hidden else value for name, value in zip(names, row)] for row in case.rows
    ]
    return Question(case.truth["project"], rows, case.right, case.truth.get("worth", 1.0))


def first_of(keys: Sequence[Hashable], weights: Vector, wanted: set[Hashable]) -> First:
    """Adds up the weights by key. An empty key is no candidate."""
    sums: dict[Hashable, float] = collections.defaultdict(float)
    for key, weight in zip(keys, weights):
        if key != "":
            sums[key] += weight
    best = max((sums[key] for key in wanted if key in sums), default=None)
    place = float("inf") if best is None else 1 + sum(value > best for value in sums.values())
    return First(max(sums.values(), default=0), place)


def firsts_of(case: Case, weights: Vector) -> dict[str, First]:
    parts, each = case.parts, shares(case.rows, weights)
    hunks = [(part["commit"], part["path"], *part["lines"]) for part in parts]
    firsts = {"commit": first_of([p["commit"] for p in parts], each, {case.truth["commit"]})}
    if case.truth.get("functions"):
        functions = [part["function"] or "" for part in parts]
        firsts["function"] = first_of(functions, each, set(case.truth["functions"]))
    if case.truth.get("hunks"):
        firsts["hunk"] = first_of(hunks, each, {hunks[i] for i in case.right})
    return firsts


def report(title: str, cases: Sequence[Case], weights: dict[str, Vector]) -> None:
    sets: dict[tuple[str, str], list[First]] = collections.defaultdict(list)
    for case in cases:
        for kind, first in firsts_of(case, weights[case.truth["project"]]).items():
            sets[kind, case.truth["set"]].append(first)

    print(f"\n{title}\n{'':30} cases first top 3 top 5  right/all from a share of", *THRESHOLDS)
    for (kind, name), firsts in sorted(sets.items()):
        reached = [statistics.mean(f.place_of_truth <= most for f in firsts) for most in (1, 3, 5)]
        print(f"  {kind:8} {name:19} {len(firsts):5}", *(f"{r:5.2f}" for r in reached), end=" ")
        for threshold in THRESHOLDS:
            above = [first.place_of_truth == 1 for first in firsts if first.share >= threshold]
            print(f"{sum(above):4}/{len(above):<3}", end="")
        print()


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("cases", type=Path, metavar="CASES")
    path = parser.parse_args().cases
    now: dict[str, float] = {}
    try:
        cases = [read_case(truth, path.parent, now) for truth in json.loads(path.read_text())]
    except KeyError as error:
        sys.exit(f"fit_changes: a case or its answer has no {error}")
    except (OSError, ValueError) as error:
        sys.exit(f"fit_changes: {error}")
    cases = [case for case in cases if case.rows]
    if not any(case.right for case in cases):
        sys.exit("fit_changes: no case has its commit among those that were ranked")

    def keep_hand_set(weights: Vector) -> Vector:
        return [new if name in EXPECTED else now[name] for name, new in zip(now, weights)]

    questions = [question_of(case, list(now)) for case in cases]
    centre = [EXPECTED.get(name, weight) for name, weight in now.items()]
    fitted = fit(questions, list(now.values()), PENALTY, centre)
    print("measure              now  fitted")
    for (name, old), new in zip(now.items(), keep_hand_set(fitted)):
        print(f"{name:18} {old:5.2f} {new:7.2f}")

    projects = {question.project for question in questions}
    report("Fitted to all", cases, dict.fromkeys(projects, keep_hand_set(fitted)))
    if len(projects) > 1:
        without = fit_without_each(questions, fitted, PENALTY, centre)
        weights = {project: keep_hand_set(without[project]) for project in projects}
        report("Fitted to the other projects", cases, weights)


if __name__ == "__main__":
    main()

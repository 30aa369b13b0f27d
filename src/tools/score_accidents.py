#!/usr/bin/env python3
"""Tells how often `culprit report` names the commit and the function of seed_accidents.py's cases.

Each case is reported on with its green run and without it, in a copy of its session. No answer is a
miss. A fault that is in no function counts only for the commit.
"""
import argparse
import json
import os
import shutil
import sqlite3
import subprocess
import sys
import tempfile
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from typing import Any

Json = dict[str, Any]
MEASURES = ("commit", "function", "commit, no green", "function, no green")


def forget_green_run(session: Path) -> None:
    with closing(sqlite3.connect(session)) as db:
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("DELETE FROM evidence WHERE baseline NOTNULL")
        db.execute("DELETE FROM runs WHERE green")
        db.commit()


def first_findings(culprit: str, case: Path, green: bool) -> dict[str, Json]:
    with tempfile.TemporaryDirectory(prefix="accidents-") as home:
        session = Path(home, "session.db")
        shutil.copy(case / "session.db", session)
        if not green:
            forget_green_run(session)
        done = subprocess.run(
            [culprit, "-C", case / "repo", "report", "--session", session, "--format", "json"],
            env={"PATH": os.environ["PATH"], "HOME": home},
            capture_output=True,
            text=True,
        )
    if done.returncode:
        sys.exit(f"{case}: {done.stderr.strip()}")
    return {finding["kind"]: finding for finding in reversed(json.loads(done.stdout)["findings"])}


def judge(truth: Json, findings: dict[str, Json]) -> list[bool | None]:
    commit = "commit" in findings and findings["commit"].get("commit") == truth["breaking"]
    function = all(
        findings.get("function", {}).get(key) == truth[key] for key in ("path", "function")
    )
    return [commit, function if truth["function"] else None]


def share(verdicts: tuple[bool | None, ...]) -> str:
    right, counted = verdicts.count(True), len(verdicts) - verdicts.count(None)
    return f"{right}/{counted} {right / counted:4.0%}" if counted else "-"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--culprit", default="culprit", help="the program to measure")
    args = parser.parse_args()
    if not shutil.which(args.culprit):
        parser.error(f"{args.culprit} is not a program")
    rows: dict[str, list[list[bool | None]]] = defaultdict(list)
    for path in sorted(args.folder.glob("*/truth.json")):
        truth = json.loads(path.read_text())
        row = [
            verdict
            for green in (True, False)
            for verdict in judge(truth, first_findings(args.culprit, path.parent, green))
        ]
        rows["all"].append(row)
        rows[truth["language"]].append(row)
    if not rows:
        sys.exit(f"{args.folder} holds no case")
    print(" " * 10 + "".join(f"{measure:>20}" for measure in MEASURES))
    for language in sorted(rows):
        print(f"{language:10}" + "".join(f"{share(column):>20}" for column in zip(*rows[language])))


if __name__ == "__main__":
    main()

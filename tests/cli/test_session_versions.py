"""Sessions that earlier releases wrote open whole. A released schema below is never edited."""
import gzip
import hashlib
import json
import sqlite3
from contextlib import closing

from support.case import Case
from support.samples import STACKS

VERSION_1 = """
PRAGMA application_id = 0x434c5053;
PRAGMA user_version = 1;
CREATE TABLE state (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    created INTEGER NOT NULL,
    command TEXT NOT NULL,
    commit_hash TEXT,
    dirty INTEGER NOT NULL);
CREATE TABLE evidence (
    id INTEGER PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    kind TEXT NOT NULL,
    continues INTEGER NOT NULL,
    name TEXT NOT NULL,
    path TEXT,
    digest TEXT NOT NULL);
CREATE INDEX evidence_by_run ON evidence (run);
CREATE TABLE chunks (
    digest TEXT NOT NULL,
    number INTEGER NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (digest, number));
CREATE TABLE results (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    command TEXT NOT NULL,
    created INTEGER NOT NULL,
    request TEXT NOT NULL,
    answer TEXT NOT NULL,
    UNIQUE (run, command));
CREATE TABLE notes (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    created INTEGER NOT NULL,
    text TEXT NOT NULL,
    commit_hash TEXT,
    path TEXT,
    function TEXT,
    digest TEXT,
    first_line INTEGER NOT NULL,
    last_line INTEGER NOT NULL,
    quote TEXT);
"""

COMMIT = "c" * 40
SAVED = {"formula": "ochiai", "passed": 2, "failed": 2, "suspects": [{"name": "as:saved"}]}


class Version1(Case):
    def setUp(self):
        super().setUp()
        self.env["CULPRIT_SESSION"] = str(self.home / "old.session")
        digest = hashlib.sha256(STACKS.encode()).hexdigest()
        rows = [
            ("state", "folder", str(self.folder)),
            ("state", "created", "86400"),
            ("runs", 7, 86400, "suspects s", COMMIT, 1),
            ("evidence", 1, 7, "stacks", 0, "s", "/gone/s", digest),
            ("chunks", digest, 0, gzip.compress(STACKS.encode())),
            ("results", 1, 7, "suspects", 86400, '{"formula": ["ochiai"]}', json.dumps(SAVED)),
            ("notes", 1, 86400, "look here", COMMIT, "p.c", None, None, 3, 4, "int parse(void)"),
        ]
        with closing(sqlite3.connect(self.env["CULPRIT_SESSION"])) as db, db:
            db.executescript(VERSION_1)
            for table, *values in rows:
                db.execute(f"INSERT INTO {table} VALUES ({','.join('?' * len(values))})", values)

    def test_its_runs_results_notes_and_copies_are_all_there(self):
        [run] = self.json("session", "runs")["runs"]
        self.assertEqual(
            [run[key] for key in ["run", "command", "commit", "dirty", "status"]],
            [7, "suspects s", COMMIT, True, None],
        )
        answer = self.json()
        self.assertEqual(answer["suspects"], SAVED)
        self.assertEqual(
            [(note["text"], note["about"], note["quote"]) for note in answer["notes"]],
            [("look here", "p.c:3-4 at ccccccc", "int parse(void)")],
        )
        self.assertEqual(
            self.json("suspects"), self.json("suspects", self.write("s", STACKS), "--no-session")
        )

    def test_it_takes_recordings(self):
        self.text("run", "--", "true")
        runs = self.json("session", "runs")["runs"]
        self.assertEqual([(run["run"], run["status"]) for run in runs], [(7, None), (8, 0)])

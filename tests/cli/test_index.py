"""The index may be absent, stale, shared, half built or damaged. The answers never change."""
import json
import random
import signal
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from support.case import CULPRIT, PATIENCE, Case
from support.generate import copy_long_history

COMMITS = 1500


class Index(Case):
    def setUp(self):
        super().setUp()
        self.git = self.repo()
        copy_long_history(self.git, COMMITS)
        self.batch = ["trace", "HEAD", "HEAD~7", "HEAD~900", "--algorithm", "b", "--no-session"]
        self.expected = self.json(*self.batch, XDG_CACHE_HOME="/dev/null")

    def file(self):
        [path] = (self.home / ".cache/culprit").glob("*.db")
        return path

    def indexed(self):
        with closing(sqlite3.connect(self.file())) as db:
            self.assertEqual(db.execute("PRAGMA integrity_check").fetchall(), [("ok",)])
            return db.execute("SELECT count(*) FROM commits").fetchone()[0]

    def test_one_blame_does_not_wait_for_it_and_a_batch_builds_and_extends_it(self):
        self.text("trace", "HEAD", "--algorithm", "b")
        self.assertEqual(self.indexed(), 0)
        self.assertEqual(self.json(*self.batch), self.expected)
        self.assertEqual(self.indexed(), COMMITS)

        self.git.git("reset", "-q", "--hard")
        newest = self.git.commit({"dir0/sub0/file0.c": ["new"]})
        self.assertEqual(self.json("blame", "dir0/sub0/file0.c")["lines"][0]["commit"], newest)
        self.text(*self.batch)
        self.assertEqual(self.indexed(), COMMITS + 1)

    def test_it_is_done_without_if_it_cannot_be_written(self):
        self.assertIn(
            "cannot be written", self.run_culprit(*self.batch, XDG_CACHE_HOME="/dev/null").stderr
        )

    def test_processes_build_it_together(self):
        with ThreadPoolExecutor(3) as pool:
            answers = list(pool.map(lambda _: self.json(*self.batch), range(3)))
        self.assertEqual(answers, [self.expected] * 3)
        self.assertEqual(self.indexed(), COMMITS)

    def test_it_is_rebuilt_when_damaged(self):
        self.text(*self.batch)
        sound = self.file().read_bytes()
        half = len(sound) // 2
        for damaged in (
            b"words " * 999,
            sound[:half],
            sound[:8192] + bytes(half) + sound[8192 + half :],
        ):
            self.file().write_bytes(damaged)
            self.assertEqual(self.json(*self.batch), self.expected)
            self.assertEqual(self.indexed(), COMMITS)

    def test_flipped_bytes_never_change_an_answer(self):
        self.text(*self.batch)
        sound, rng = self.file().read_bytes(), random.Random(1)
        for _ in range(8):
            damaged = bytearray(sound)
            for at in rng.sample(range(4096, len(sound)), 40):
                damaged[at] ^= 1 << rng.randrange(8)
            self.file().write_bytes(damaged)
            self.assertEqual(self.json(*self.batch), self.expected)

    def test_an_interruption_leaves_it_sound_and_the_next_batch_finishes_it(self):
        fixes = self.write("../fixes", json.dumps(["HEAD~9"] * 100_000))
        with subprocess.Popen(
            [CULPRIT, "trace", "--fixes", fixes, "--no-session"],
            cwd=self.folder,
            env=self.env,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as run:
            while not list(self.home.glob(".cache/culprit/*.db")) and run.poll() is None:
                time.sleep(0.005)
            run.send_signal(signal.SIGINT)
            self.assertEqual(run.wait(PATIENCE), 130)
        self.assertEqual(self.json(*self.batch), self.expected)
        self.assertEqual(self.indexed(), COMMITS)

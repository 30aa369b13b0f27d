"""Whatever befalls a cache, the answer is the same, and the cache heals itself."""
import json
import random
import shutil
import signal

from support.faults import FaultCase, break_table, query, ruins, script
from support.generate import copy_long_history

COMMITS = 120


class CacheFaults:
    """For a command `question`, whose cache `pattern` has a row for each commit in `table`."""

    def setUp(self):
        super().setUp()
        copy_long_history(self.repo(), COMMITS)
        self.cache = self.home / ".cache/culprit"
        self.args = [*self.question, "--no-session", "--format", "json"]
        self.expected = json.loads(self.text(*self.args))
        [self.file] = self.cache.glob(self.pattern)

    def ask(self, **env):
        done = self.run_culprit(*self.args, **env)
        self.assertEqual(json.loads(done.stdout), self.expected)
        return done.stderr

    def assert_heals(self):
        self.assertEqual(self.ask(), "")
        self.assert_sound(self.file)
        self.assertEqual(query(self.file, f"SELECT count(*) FROM {self.table}"), [(COMMITS,)])

    def test_two_builders_killed_at_random(self):
        rng, statuses = random.Random(1), set()
        for _ in range(5):
            shutil.rmtree(self.cache)
            runs = [(self.args, self.faults(self.cache, kill_at=rng.randint(1, 70))) for _ in "ab"]
            for status, output, errors in self.together(*runs):
                statuses.add(status)
                if status != -signal.SIGKILL:
                    self.assertEqual(json.loads(output or "null"), self.expected, errors)
            self.assert_heals()
        self.assertIn(-signal.SIGKILL, statuses)

    def test_a_full_disk(self):
        for room in (0, 40000, 85000):
            shutil.rmtree(self.cache)
            self.assertRegex(self.ask(**self.faults(self.cache, room=room)), self.complaint)
            self.assert_heals()

    def test_a_read_only_folder(self):
        self.make_read_only(self.cache)
        self.assertRegex(self.ask(**self.faults()), self.complaint)
        self.assertRegex(self.ask(**self.faults(), XDG_CACHE_HOME=str(self.cache)), self.complaint)

    def test_ruin(self):
        for name, ruin in ruins(self.file.read_bytes()).items():
            with self.subTest(name):
                self.file.write_bytes(ruin)
                self.assert_heals()

    def test_a_newer_version(self):
        version = query(self.file, "PRAGMA user_version")
        script(self.file, "PRAGMA user_version = 999")
        self.assert_heals()
        self.assertEqual(query(self.file, "PRAGMA user_version"), version)


class HistoryIndex(CacheFaults, FaultCase):
    question = ["trace", "HEAD", "HEAD~7", "--algorithm", "b"]
    pattern, table = "*.history-*.db", "commits"
    complaint = "the history index cannot be written"


class IndexOfCommits(CacheFaults, FaultCase):
    question = ["similar", "--query", "Change 77", "--top", "3"]
    pattern, table = "commits-*.db", "bugs"

    # It is made in the scratch folder instead.
    complaint = r"\A\Z"

    def test_damage_that_only_a_search_meets_is_mended_at_once(self):
        for table in "terms", "bugs", "changes":
            with self.subTest(table):
                break_table(self.file, table)
                self.assert_heals()

"""What a session keeps of culprit run, and what the other commands make of it."""
import base64
import random
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from support.case import Case
from support.samples import CAUSE, FAILING_LOG, PASSING_LOG, STACKS

# As doc/sessions.md and doc/limits.md state them.
RECENT = 50
BASELINES = 3

SUM = "int zero(void) { return 0; }\nint sum(int a, int b) { return %s; }\n"
PROJECT = {
    ".gitignore": "*.o\n/test\n",
    "Makefile": [
        ".PHONY: check",
        "check:",
        "\tcc -o test test.c src/sum.c",
        "\t./test zero",
        "\t./test sum",
    ],
    "test.c": "int zero(void), sum(int, int);\n"
    "int main(int argc, char **argv) { return *argv[1] == 'z' ? zero() : sum(1, 2) != 3; }\n",
}


class KeptCase(Case):
    def setUp(self):
        super().setUp()
        self.file = self.home / "kept.session"
        self.env["CULPRIT_SESSION"] = str(self.file)

    def record(self, log, status=0, name="suite"):
        """Records a command that prints the log and ends with the status."""
        script = f"cat {self.write('log', log)}; exit $STATUS"
        return self.run_culprit(
            "run", "--", "sh", "-c", script, name, status=status, STATUS=str(status)
        )

    def make(self, expression, status):
        self.write("src/sum.c", SUM % expression)
        self.run_culprit("run", "--", "make", "check", status=status)

    def runs(self, *keys):
        runs = self.json("session", "runs")["runs"]
        return [tuple(run[key] for key in keys) if keys else run["run"] for run in runs]


class Kept(KeptCase):
    def test_each_recording_is_a_run_with_its_status(self):
        for status in [0, 0, 3, 3]:
            self.record("same\n", status)
        self.text("suspects", self.write("s", STACKS))
        self.assertEqual(
            self.runs("outcome", "status"), [("green", 0)] * 2 + [("red", 3)] * 2 + [(None, None)]
        )
        self.assertRegex(self.text("session", "runs"), r"(?m)^ +3 .* red +3$")

    def test_the_commit_is_the_one_from_before_the_command(self):
        commit = self.repo().commit({"a": "1"})
        for _ in range(2):
            self.text("run", "--", "sh", "-c", "echo 2 >a")
        self.assertEqual(self.runs("commit", "dirty"), [(commit, False), (commit, True)])

    def test_no_session_keeps_nothing(self):
        self.text("run", "--no-session", "--", "true")
        self.assertFalse(self.file.exists())

    def test_the_latest_green_runs_of_the_same_command_are_the_baselines(self):
        for _ in range(BASELINES + 1):
            self.record(PASSING_LOG)
        self.record(FAILING_LOG, name="another")
        self.record(FAILING_LOG, 1)
        self.record(FAILING_LOG, 1)
        self.assertEqual(self.runs("baselines")[-2:], [([2, 3, 4],)] * 2)
        self.assertIn("compared with 3 passing runs", self.text("log"))
        self.assertIn(CAUSE, self.json("log")["lines"][0]["text"])

    def test_a_command_that_prints_nothing_has_an_empty_log(self):
        self.record("")
        self.record(FAILING_LOG, 1)
        self.assertNotIn("gone", self.run_culprit("log").stderr)

    def test_culprit_alone_answers_from_the_newest_red_run(self):
        self.repo().commit(PROJECT)
        self.text("suspects", self.write("s", STACKS))
        self.make("a + b", 0)
        self.make("a - b", 2)
        answer = self.json()
        self.assertEqual(answer["latest"], {"run": 3, "outcome": "red", "status": 2})
        self.assertEqual(answer["runs"], {"suspects": 3, "log": 3})
        self.assertEqual(answer["suspects"]["suspects"][0]["name"], "src/sum.c:sum")
        self.assertEqual(answer["log"], self.json("log"))
        self.assertNotIn("older", self.text())

    def test_an_older_run_is_never_shown_as_the_present_one(self):
        self.repo().commit(PROJECT)
        self.make("a - b", 2)
        self.make("no such thing", 2)
        self.assertIn(
            "2, recorded no stacks; using the older run 1", self.run_culprit("suspects").stderr
        )
        self.assertEqual(self.json()["runs"], {"suspects": 1, "log": 2})

        self.make("a + b", 0)
        self.assertIn("3, was green; using the older run 1", self.run_culprit("suspects").stderr)
        self.assertIn("3, was green; using the older run 2", self.run_culprit("log").stderr)
        self.assertRegex(self.text(), r"(?s)\AThe latest run, 3, was green.*older run 1.*run 2")

    def test_with_only_green_runs_there_is_nothing_to_rank(self):
        self.record(PASSING_LOG)
        self.assert_refused(["suspects"], "latest run, 1, was green")
        self.assert_refused(["log"], "latest run, 1, was green")
        self.assertEqual(self.text().strip(), "The latest run, 1, was green.")

    def test_an_export_carries_the_recordings(self):
        self.record(PASSING_LOG)
        self.record(FAILING_LOG, 7)
        runs, answer = self.json("session", "runs"), self.json()
        self.text("session", "export", "copy")
        del self.env["CULPRIT_SESSION"]
        self.text("session", "open", "copy")
        self.assertEqual((self.json("session", "runs"), self.json()), (runs, answer))
        self.record(FAILING_LOG, 1)
        self.assertEqual(self.runs("baselines")[-1], ([1],))

    def test_a_log_past_the_cap_keeps_its_start_and_end_and_their_line_numbers(self):
        noise = base64.b64encode(random.Random(1).randbytes(66 << 20))
        lines = [noise[at : at + 60000] for at in range(0, len(noise), 60000)]
        done = self.record(b"\n".join([b"error: first", *lines, b"error: last\n"]), 1)
        self.assertIn("only its start and its end", done.stderr)
        ranked = self.json("log", "--top", 2, "--mask", r"[\w+/=]{99,}")["lines"]
        self.assertCountEqual(
            [(line["line"], line["text"]) for line in ranked],
            [(1, "error: first"), (len(lines) + 2, "error: last")],
        )


class Pruned(KeptCase):
    def crowd_out(self):
        """Records as many runs as are kept for being recent, two at a time."""
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(lambda _: self.text("run", "--", "false", status=1), range(RECENT)))

    def test_old_runs_go_with_their_copies_but_what_is_needed_stays(self):
        self.text("suspects", self.write("s", STACKS))  # 1: named by the user
        self.record("a\n")  # 2: a baseline of 3
        self.record("b\n", 1)  # 3: noted
        self.text("note", "this is the one")
        self.record("c\n", 1)  # 4
        self.text("log")
        self.record("f\n", 1)  # 5: the latest red run of its command
        self.record("d\n")  # 6
        self.record("e\n")  # 7: the latest green run of its command
        self.crowd_out()
        self.assertEqual(self.runs(), [1, 2, 3, 5, 7, *range(8, 8 + RECENT)])
        self.assertIn("compared with 1 passing run", self.text("log", "--run", 3))
        self.assert_refused(["log", "--run", 4], "no such run")
        with closing(sqlite3.connect(self.file)) as db:
            copies = db.execute("SELECT DISTINCT digest FROM chunks").fetchall()
            self.assertCountEqual(copies, db.execute("SELECT DISTINCT digest FROM evidence"))

    def test_a_note_keeps_the_older_run_that_was_being_read_in_an_export_too(self):
        for log in "abc":
            self.record(log, 1)
        self.text("log", "--run", 1)
        self.text("note", "about the first")
        self.text("session", "export", "copy")
        self.env["CULPRIT_SESSION"] = str(self.folder / "copy")
        self.crowd_out()
        self.assertEqual(self.runs()[:3], [1, 3, 4])


class Guarded(Case):
    def test_a_session_that_is_cut_short_does_not_keep_the_tests_from_running(self):
        self.text("note", "keep me", "--session", "cached")
        cut = (self.folder / "cached").read_bytes()[:5000]
        self.write("cached", cut)
        done = self.run_culprit(
            "run", "--session", "cached", "sh", "-c", "echo RAN; exit 3", status=3
        )
        self.assertIn("RAN", done.stdout)
        self.assertRegex(done.stderr, "this run is not saved: .* is damaged")
        self.assertEqual((self.folder / "cached").read_bytes(), cut)

    def test_our_credentials_are_masked_whatever_their_shape(self):
        secrets = {"GH_TOKEN": "plainvalue", "CULPRIT_MODEL_KEY": "otherthing"}
        self.env |= secrets
        script = 'echo "error: $GH_TOKEN$GH_TOKEN and $CULPRIT_MODEL_KEY"; exit 1'
        self.run_culprit("run", "sh", "-c", script, status=1)
        self.text("session", "export", "copy")
        for shown in self.text("report"), self.text("log", "--session", "copy"):
            self.assertIn(f"error: {'*' * 16} and {'*' * 8}", shown)
            self.assertNotRegex(shown, "|".join(secrets.values()))

    def test_an_endless_device_is_refused(self):
        self.assert_refused(["log", "/dev/zero"], "/dev/zero is a device")

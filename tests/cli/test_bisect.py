"""culprit bisect, on small histories whose first bad commit is known by construction."""
import json
import os
import re
import signal
import sqlite3
from contextlib import closing

from support.case import Case

# It notes each commit that it runs on.
CHECK = """
git rev-parse HEAD >> "$HOME/ran"
touch built
test -e broken && exit 125
if grep bug state; then exit 1; fi
"""


class History(Case):
    def setUp(self):
        super().setUp()
        self.git = self.repo()
        self.good = self.git.commit({"check.sh": CHECK, "state": "fine\n"}, "Start")

    def grow(self, count, name="work"):
        return [self.git.commit({name: f"{self.git.time}\n"}) for _ in range(count)]

    def plant(self, before=5, after=6):
        self.grow(before)
        bad = self.git.commit({"state": "a bug\n"}, "Break it")
        self.grow(after)
        return bad

    def bisect(self, *options, command=("sh", "check.sh"), good=None, **keywords):
        args = ["bisect", "--good", good or self.good, *options]
        return self.answer(*args, command=command, **keywords)

    def answer(self, *args, command=("sh", "check.sh"), **keywords):
        return json.loads(self.text(*args, "--format", "json", "--", *command, **keywords))

    def ran(self):
        path = self.home / "ran"
        return path.read_text().split() if path.exists() else []


class Finding(History):
    def test_it_names_the_commit_and_repeats_only_it_and_the_bad_end(self):
        bad = self.plant()
        answer = self.bisect()
        self.assertEqual(
            [answer[key] for key in ["outcome", "first_bad", "range", "fixes", "output"]],
            ["found", bad, 12, f'Fixes: {bad[:12]} ("Break it")', ["a bug"]],
        )
        self.assertEqual(self.ran()[:2], [self.git.git("rev-parse", "HEAD"), self.good])
        self.assertEqual(len(self.ran()), answer["runs"])
        searched = [step["commit"] for step in answer["steps"]]
        self.assertEqual(self.ran()[: len(searched)], searched)
        self.assertEqual(set(self.ran()[len(searched):]), {bad, searched[0]})
        self.assertEqual((answer["certainty"], answer["hunks"][0]["path"]), ("proven", "state"))

    def test_the_copy_keeps_what_a_run_built_unless_it_is_clean(self):
        bad = self.plant()
        command = ["sh", "-c", "test -e built && exit 200; sh check.sh"]
        self.assertEqual(self.bisect(command=command, status=1)["outcome"], "aborted")
        self.assertEqual(self.bisect("--clean", command=command)["first_bad"], bad)

    def test_the_answer_is_on_standard_output_and_each_run_on_standard_error(self):
        bad = self.plant()
        done = self.run_culprit("bisect", "--good", self.good, "sh", "-e", "check.sh")
        self.assertIn(f"{bad[:7]} is the first bad commit", done.stdout)
        told = re.findall(r"^culprit: experiment \d+, [^:]+: (\w+)", done.stderr, re.M)
        self.assertEqual(set(told), {commit[:7] for commit in self.ran()})

    def test_the_repository_is_untouched_and_no_copy_is_left(self):
        self.plant()
        self.write("untracked", "x")

        def files():
            return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

        before = files()
        self.bisect(GIT_DIR=str(self.folder / ".git"))
        self.assertEqual(files(), before)
        self.assertEqual(list((self.home / "tmp").iterdir()), [])

    def test_the_session_and_its_export_keep_the_answer_and_the_mark(self):
        bad = self.plant()
        self.bisect()
        export = self.home / "export"
        self.text("session", "export", export)
        for options in [], ["--session", export]:
            self.assertEqual(self.json(*options)["bisect"]["first_bad"], bad)
        with closing(sqlite3.connect(export)) as db:
            marks = db.execute("SELECT confirmed, subject, name, author FROM marks").fetchall()
        self.assertEqual(marks, [(1, "commit", bad, "bisect")])

    def test_the_ends_come_from_the_recorded_runs(self):
        command = ["sh", "-c", "! grep bug state"]
        self.text("run", "--", *command)
        bad = self.plant()
        self.text("run", "--", *command, status=1)
        for options in [], ["--run", 2]:
            self.assertEqual(self.answer("bisect", *options, command=command)["first_bad"], bad)

    def test_newer_failures_with_no_green_run_are_passed_over(self):
        command = ["sh", "-c", "! grep bug state"]
        self.text("run", "--", *command)
        bad = self.plant()
        self.text("run", "--", *command, status=1)
        self.text("log", self.write(self.home / "other.log", "error: something else\n"))
        self.text("run", "--", "sh", "-c", "echo error: never green; false", status=1)

        done = self.run_culprit("bisect", "--format", "json", "--", *command)
        self.assertEqual(json.loads(done.stdout)["first_bad"], bad)
        self.assertIn("using run 2:", done.stderr)
        named = self.answer("bisect", "--run", 4, command=[], status=1)
        self.assertEqual(named["outcome"], "no good commit")

    def test_without_a_good_commit_it_finds_one(self):
        bad = self.plant()
        self.assertEqual(self.answer("bisect")["first_bad"], bad)

    def test_a_commit_on_a_merged_branch(self):
        self.git.git("checkout", "-qb", "side")
        bad = self.plant(2, 2)
        self.git.git("checkout", "-q", "main")
        self.grow(4, "other")
        self.git.merge("side")
        self.assertEqual(self.bisect()["first_bad"], bad)

    def test_a_merge_itself(self):
        self.git.git("checkout", "-qb", "side")
        self.grow(3)
        self.git.git("checkout", "-q", "main")
        self.grow(3, "other")
        merge = self.git.merge("side", {"state": "a bug\n"})
        self.grow(2)
        self.assertEqual(self.bisect()["first_bad"], merge)

    def test_uncommitted_changes(self):
        self.grow(3)
        self.write("state", "a bug\n")
        answer = self.bisect()
        self.assertEqual((answer["uncommitted"], answer["first_bad"]), (True, None))

    def test_a_submodule_is_as_each_commit_has_it(self):
        library = self.repo(self.home / "library")
        library.commit({"state": "fine\n"})
        self.git.git("-c", "protocol.file.allow=always", "submodule", "add", library.folder, "lib")
        good = self.grow(3)[0]
        library.commit({"state": "a bug\n"})
        self.git.git("-C", "lib", "pull", "-q")
        bad = self.grow(3)[0]
        answer = self.bisect(good=good, command=["grep", "fine", "lib/state"])
        self.assertEqual(answer["first_bad"], bad)

    def test_an_untracked_script_goes_along_and_editing_it_forgets_its_results(self):
        bad = self.plant()
        for script in self.folder / "mine.sh", self.home / "mine.sh":
            for name in script, os.path.relpath(script, self.folder):
                script.write_text(f"{CHECK}# {name}\n")
                answer = self.bisect(command=["sh", name])
                self.assertEqual((answer["first_bad"], answer["reused_runs"]), (bad, 0))
            script.write_text("exit 0\n")
            answer = self.bisect(command=["sh", name], status=1)
            self.assertEqual(answer["outcome"], "bad end passes")

    def test_repeat_sees_through_a_flaky_test(self):
        bad = self.plant()
        flaky = "echo >> ~/$(git rev-parse HEAD); test $(wc -l < ~/$(git rev-parse HEAD)) -lt 3"
        answer = self.bisect("--repeat", 3, command=["sh", "-c", f"grep fine state || ({flaky})"])
        self.assertEqual(answer["first_bad"], bad)
        self.assertEqual({step["runs"] for step in answer["steps"]}, {3})

    def test_a_hang_is_bad(self):
        bad = self.plant(0, 0)
        answer = self.bisect("--timeout", 2, command=["sh", "-c", "grep fine state || sleep 600"])
        self.assertEqual((answer["first_bad"], answer["steps"][0]["status"]), (bad, 124))


class Resuming(History):
    def test_it_goes_on_after_an_interrupt(self):
        bad = self.plant()
        # The third run has culprit stopped, and waits to be killed.
        stop = 'test "$(cat ~/ran | wc -l)" = 2 && mkdir ~/stopped && kill $PPID && sleep 600'
        command = ["sh", "-c", f"{stop}; sh check.sh"]
        self.bisect(command=command, status=128 + signal.SIGTERM)
        answer = self.bisect(command=command)
        self.assertEqual((answer["first_bad"], answer["reused_runs"]), (bad, 1))
        self.assertEqual(self.ran().count(self.good), 1)

    def test_only_the_failure_and_its_proof_are_run_again_unless_something_has_changed(self):
        bad = self.plant()
        searched = {step["commit"] for step in self.bisect()["steps"]}
        for options, env, commits in [
            ([], {}, {self.git.committed(), bad}),
            (["--restart"], {}, searched),
            ([], {"CFLAGS": "-O3"}, searched),
        ]:
            (self.home / "ran").unlink()
            self.assertEqual(self.bisect(*options, **env)["certainty"], "proven")
            self.assertEqual(set(self.ran()), commits)

    def test_an_end_that_failed_is_tried_afresh(self):
        bad = self.plant()
        command = ["sh", "-c", "cat ~/tool && sh check.sh"]
        answer = self.bisect(command=command, status=1)
        self.assertEqual(answer["outcome"], "good end fails")
        self.assertIn("No such file", answer["output"][0])
        (self.home / "tool").touch()
        self.assertEqual(self.bisect(command=command)["first_bad"], bad)


class FallingShort(History):
    def test_skips_leave_several_candidates(self):
        self.grow(3)
        hidden = [self.git.commit({"broken": ""}), self.git.commit({"state": "a bug\n"})]
        hidden.append(self.git.commit({"broken": None}))
        self.grow(3)
        answer = self.bisect(status=1)
        self.assertEqual((answer["outcome"], answer["first_bad"]), ("skipped", None))
        self.assertCountEqual([row["commit"] for row in answer["candidates"]], hidden)

    def test_statuses_at_the_bad_end(self):
        self.plant(1, 1)
        for script, outcome in [
            ("exit 0", "bad end passes"),
            ("exit 125", "end skipped"),
            ("exit 127", "good end fails"),
            ("exit 128", "aborted"),
            ("kill -KILL $$", "aborted"),
        ]:
            with self.subTest(script):
                answer = self.bisect(command=["sh", "-c", script], status=1)
                self.assertEqual((answer["outcome"], answer["left"]), (outcome, 3))

    def test_a_command_that_is_not_there(self):
        self.plant(1, 1)
        self.assertIn("cannot run ./no", self.bisect(command=["./no"], status=1)["output"][0])

    def test_a_failure_that_every_commit_has_blames_none(self):
        self.plant()
        answer = self.answer("bisect", command=["false"], status=1)
        self.assertEqual((answer["outcome"], answer["first_bad"]), ("no good commit", None))
        self.assertIn(self.good[:7], answer["problem"])

    def test_swapped_ends(self):
        self.plant()
        answer = self.bisect("--bad", self.good, good="HEAD", status=1)
        self.assertEqual(answer["outcome"], "empty range")

    def test_a_good_commit_on_another_branch_stands_for_the_fork(self):
        self.git.git("checkout", "-qb", "side")
        self.grow(2, "other")
        self.git.git("checkout", "-q", "main")
        bad = self.plant()
        answer = self.bisect(good="side")
        self.assertEqual((answer["first_bad"], self.ran()[1]), (bad, self.good))
        self.assertIn("not an ancestor", answer["remarks"][0])

    def test_a_shallow_clone_does_not_blame_its_oldest_commit(self):
        self.git.git("branch", "old")
        self.plant()
        url, self.folder = self.folder.as_uri(), self.home / "clone"
        self.git.git("clone", "-q", "--depth", "3", "--no-single-branch", url, self.folder)
        answer = self.bisect(good="origin/old", status=1)
        self.assertEqual((answer["outcome"], answer["first_bad"]), ("shallow", None))
        self.assertIn("--unshallow", answer["problem"])

    def test_no_repository(self):
        self.assert_refused(["-C", self.home / "tmp", "bisect", "true"], "no history to bisect")

"""culprit why, on small histories whose faulty lines are known by construction."""
import os
import re
import shutil
import subprocess
import termios
import unittest

from support.case import CULPRIT
from support.suite import CHECK, COMMAND, SuiteCase, findings, library

GOOD = {"add": "echo $(($1 + $2))", "twice": "echo $(($1 * 2))", "idle": ": 0"}
BAD_ADD, BAD_TWICE = "echo $(($1 - $2))", "echo $(($1 * 3))"
EVERY_OTHER = "read n < ~/count; echo $((n + 1)) > ~/count; echo $((2 + n % 2))"
ADD_LINE, TWICE_LINE = 2, 12

PROJECT = {
    "check.sh": CHECK,
    "src/lib.sh": library(**GOOD),
    "tests/add.sh": 'test "$(add 1 2)" = 3\n',
    "tests/twice.sh": 'test "$(twice 2)" = 4\n',
}


class Project(SuiteCase):
    files, command = PROJECT, COMMAND

    def setUp(self):
        super().setUp()
        self.git = self.repo()
        self.bodies = dict(GOOD)
        self.good = self.git.commit(self.files, "Start")

    def grow(self, count=2, name="notes"):
        return [self.git.commit({name: f"{self.git.time}\n"}) for _ in range(count)]

    def change(self, **bodies):
        self.bodies.update(bodies)
        return self.git.commit({"src/lib.sh": library(**self.bodies)}, "Tidy up")

    def bury(self, files):
        self.grow()
        bad = self.git.commit(files, "Tidy up")
        self.grow()
        return bad

    def plant(self):
        """One bad hunk beside a harmless one, among other commits."""
        self.bodies.update(add=BAD_ADD, idle=": 1")
        return self.bury({"src/lib.sh": library(**self.bodies)})

    def why(self, *options, status=1, **keywords):
        keywords.setdefault("command", self.command)
        return self.ask("why", *options, status=status, **keywords)

    def record(self, status, **env):
        self.text("run", "--", *self.command, status=status, **env)

    def kept(self):
        """The answer of the experiments, as the session has it."""
        return self.json()["bisect"]

    def shell(self, script):
        return subprocess.run(
            ["sh", "-c", script], cwd=self.folder, env=self.env, capture_output=True
        ).returncode

    def proven(self, verdict, kind, *keys):
        return [
            tuple(finding.get(key) for key in keys)
            for finding in findings(verdict, kind)
            if finding["certainty"] == "proven"
        ]

    def assert_proves(self, verdict, commit, path="src/lib.sh", line=ADD_LINE):
        self.assertEqual(self.proven(verdict, "commit", "commit"), [(commit,)], verdict)
        self.assertEqual(self.proven(verdict, "change", "path", "line"), [(path, line)], verdict)

    def assert_proves_nothing(self, verdict):
        self.assertNotIn("proven", [finding.get("certainty") for finding in verdict["findings"]])
        self.assertFalse([finding for finding in verdict["findings"] if finding.get("confirmed")])


class Answering(Project):
    def test_the_verdict_leads_with_the_change_and_then_its_commit(self):
        bad = self.plant()
        verdict = self.why()
        self.assert_proves(verdict, bad)
        causes = [finding for finding in verdict["findings"] if "certainty" in finding]
        self.assertEqual([finding["kind"] for finding in causes[:2]], ["change", "commit"])
        self.assertEqual(
            [causes[0][key] for key in ["function", "diff", "commit", "tests", "group"]],
            ["add", f"-    {GOOD['add']}\n+    {BAD_ADD}\n", bad, ["tests/add.sh"], 1],
        )
        self.assertEqual((causes[1]["author"], causes[1]["group"]), ("Tests", 1))
        self.assertEqual(self.json("report")["findings"], verdict["findings"])

    def test_the_proof_leads_commits_and_outlasts_a_log_of_the_same_tree(self):
        def commits(*args):
            answer = self.json("commits", *args)
            return answer["commits"][0], answer

        bad = self.plant()
        decoy = self.git.commit({"tests/add.sh": 'test 3 = "$(add 1 2)"\n'}, "Add")
        self.record(1)
        self.assertEqual(commits()[0]["commit"], decoy)
        self.why(command=None, status=0)
        self.text("log", self.write("other.log", "error: no such thing\n"))

        first, answer = commits()
        self.assertEqual((first["commit"], answer["good"]), (bad, self.kept()["good"]))
        self.assertIn("proved", first["reasons"][0])
        self.assertEqual(answer["hunks"][0]["function"], "add")
        self.assert_proves(self.json("report"), bad)
        self.assertIn("--run 2", self.run_culprit("report").stderr)
        self.assertIn(bad[:7], " ".join(commits("--run", "2")[1]["remarks"]))
        self.assertIn(bad[:7], " ".join(commits("--good", bad)[1]["remarks"]))

        self.grow(1)
        self.text("log", "other.log")
        self.assertEqual(self.json("report")["run"], 3)
        self.assertIn("--run 1", self.run_culprit("report").stderr)

    def test_with_no_terminal_each_experiment_is_a_line_on_standard_error(self):
        bad = self.plant()
        done = self.run_culprit("why", "--", *COMMAND, status=1)
        for words in "src/lib.sh:2 in add", f"+ {BAD_ADD}", f"{bad[:7]} Tidy up", "By Tests":
            self.assertIn(words, done.stdout)
        self.assertNotIn("not ok 1 - tests/add.sh\nok 2", done.stdout)
        for told in (
            r"\d+ commits left: [0-9a-f]{7} (passes|fails)",
            f"proving: {bad[:7]} without src/lib.sh:2 passes",
        ):
            self.assertRegex(done.stderr, rf"experiment \d+, {told}")

    def test_on_a_terminal_no_line_of_progress_wraps(self):
        name = f"src/{'長い名前-' * 8}module.sh"
        self.git.commit({name: f"add() {{ {BAD_ADD}; }}\n"})
        screen, terminal = os.openpty()
        termios.tcsetwinsize(terminal, (24, 80))
        words = [CULPRIT, "why", "--format", "json", "--", *COMMAND]
        env = {**self.env, "TERM": "xterm"}
        subprocess.run(words, cwd=self.folder, env=env, stdout=subprocess.DEVNULL, stderr=terminal)
        os.write(terminal, b"\0")
        shown = b""
        while not shown.endswith(b"\0"):
            shown += os.read(screen, 4096)
        os.close(screen)
        os.close(terminal)

        rows = re.findall(r"experiment \d+, [^\r]*", shown.decode())
        self.assertRegex("\n".join(rows), r"proving: \w{7} without \.\..*module.sh:1 passes \(.*\)")
        for row in rows:
            self.assertLess(sum(1 if char.isascii() else 2 for char in row), 80, row)

    def test_it_ends_as_the_command_did(self):
        command = ["sh", "-c", "sh check.sh || exit 7"]
        self.assert_proves_nothing(self.why(command=command, status=0))
        self.assertEqual(self.runs(), 1)
        bad = self.plant()
        self.assert_proves(self.why(command=command, status=7), bad)

    def test_with_no_command_it_takes_the_latest_red_run(self):
        self.assert_refused(["why"], "culprit why -- ")
        bad = self.plant()
        self.record(1)
        self.assert_proves(self.why(command=None, status=0), bad)

    def test_the_tree_the_index_and_the_refs_are_untouched_whatever_the_command_does(self):
        self.write("untracked", "x")
        bad = self.plant()
        self.write("notes", "uncommitted\n")

        def files():
            return {
                path: (path.stat().st_mtime_ns, path.read_bytes())
                for path in self.folder.rglob("*")
                if path.is_file()
            }

        before = files()
        script = "rm -f untracked; echo x > new; git add new; git tag -f mine; sh check.sh"
        self.assert_proves(self.why(command=["sh", "-c", script]), bad)
        self.assertEqual(files(), before)
        self.assertEqual(list((self.home / "tmp").iterdir()), [])

    def test_in_a_folder_below_the_root_paths_are_from_the_root(self):
        self.git.commit({f"part/{name}": text for name, text in PROJECT.items()})
        bad = self.bury({"part/src/lib.sh": library(**{**GOOD, "add": BAD_ADD})})
        self.folder /= "part"
        self.assert_proves(self.why("--output", "mend.patch"), bad, "part/src/lib.sh")
        self.git.git("apply", "part/mend.patch")
        self.assertEqual(self.shell("sh check.sh"), 0)

    def test_a_proof_holds_for_another_run_of_the_same_commit_and_not_of_the_next(self):
        bad = self.plant()
        self.why()
        self.run_culprit("run", "--", "sh", "check.sh", status=1)
        self.assert_proves(self.json("report"), bad)
        self.git.commit({"notes": "later\n"})
        self.run_culprit("run", "--", "sh", "check.sh", status=1)
        self.assertEqual(self.proven(self.json("report"), "change", "path"), [])

    def test_no_hunks_proves_only_the_commit(self):
        bad = self.plant()
        verdict = self.why("--no-hunks")
        self.assertEqual(self.proven(verdict, "commit", "commit"), [(bad,)])
        self.assertEqual(self.proven(verdict, "change", "path"), [])
        self.assertIsNone(self.kept()["patch"])

    def test_the_copy_has_the_ignored_files_unless_it_is_clean(self):
        self.git.commit({".gitignore": "built\n"})
        bad = self.plant()
        self.write("built", "x")
        script = 'test -e b?ilt && echo >> "$HOME/seen"; sh check.sh'
        self.assert_proves(self.why("--clean", command=["sh", "-c", script]), bad)
        self.assertFalse((self.home / "seen").exists())
        runs = self.runs()
        self.assert_proves(self.why(command=["sh", "-c", script]), bad)
        self.assertEqual(len((self.home / "seen").read_text()), self.runs() - runs)

    def test_no_session_is_needed_or_written(self):
        bad = self.plant()
        self.assert_proves(self.why("--no-session"), bad)
        self.assertEqual(list(self.home.rglob("*.session")), [])

    def test_outside_a_repository_it_still_says_what_failed(self):
        self.plant()
        shutil.rmtree(self.folder / ".git")
        verdict = self.why()
        self.assert_proves_nothing(verdict)
        self.assertIn("tests/add.sh", verdict["failing_tests"])
        self.assertIn("repository", str(findings(verdict, "missing")))
        self.assertEqual(self.runs(), 1)

    def test_no_secret_that_a_run_prints_is_stored(self):
        bad = self.plant()
        secrets = {"API_TOKEN": "quartz-Lemur-7731"}, "ghp_" + "a1B2c3D4e" * 4
        self.write(self.home / "key", secrets[1])
        script = 'sh check.sh; s=$?; echo "# $API_TOKEN $(cat ~/key)"; exit $s'
        verdict = self.why(command=["sh", "-c", script], **secrets[0])
        self.assert_proves(verdict, bad)
        export = self.home / "export"
        self.text("session", "export", export)
        (self.home / "key").unlink()
        self.assertNotIn(secrets[1].encode(), export.read_bytes())
        for path in filter(os.path.isfile, self.home.rglob("*")):
            self.assertNotIn(secrets[0]["API_TOKEN"].encode(), path.read_bytes(), path)


class Histories(Project):
    def test_running_in_a_copy_is_no_change_from_any_green_run(self):
        self.text("run", "--scratch", "--", *self.command)
        self.plant()
        self.assertEqual(findings(self.why(), "machine"), [])

    def test_uncommitted_changes(self):
        self.grow()
        self.write("src/lib.sh", library(**{**GOOD, "add": BAD_ADD, "idle": ": 1"}))
        self.assert_proves(self.why("--output", self.home / "patch"), None)
        self.assertTrue(self.kept()["uncommitted"])
        self.git.git("apply", self.home / "patch")
        self.assertEqual(self.shell("sh check.sh"), 0)

    def test_harmless_uncommitted_changes_move_the_line(self):
        bad = self.plant()
        self.write("src/lib.sh", "# One\n# Two\n" + library(**self.bodies))
        self.assert_proves(self.why(), bad, line=ADD_LINE + 2)

    def test_a_commit_on_a_merged_branch_or_by_first_parents_its_merge(self):
        self.git.git("checkout", "-qb", "side")
        bad = self.plant()
        self.git.git("checkout", "-q", "main")
        self.grow(3, "other")
        merge = self.git.merge("side")
        self.grow()
        self.assert_proves(self.why(), bad)
        self.assert_proves(self.why("--first-parent"), merge)

    def clone(self, depth):
        url, self.folder = self.folder.as_uri(), self.home / "clone"
        self.git.git("clone", "-q", "--depth", str(depth), url, self.folder)

    def test_a_shallow_clone_that_holds_the_commit_and_its_parent(self):
        bad = self.plant()
        self.clone(4)
        self.assert_proves(self.why(), bad)

    def test_a_shallow_clone_that_ends_too_soon_blames_nothing(self):
        self.plant()
        self.clone(3)
        verdict = self.why()
        self.assertEqual(findings(verdict, "commit"), [])
        self.assertIn("git fetch --unshallow", findings(verdict, "next")[0]["command"])

    def test_no_good_commit_is_needed_however_old_the_fault(self):
        bad = self.change(add=BAD_ADD)
        self.grow(40)
        self.assert_proves(self.why(), bad)

    def test_a_test_that_is_newer_than_the_fault_is_carried_back(self):
        self.git.commit({"tests/add.sh": None})
        self.grow(9)
        bad = self.plant()
        self.record(0)
        self.bury({"tests/sum.sh": PROJECT["tests/add.sh"]})
        self.assert_proves(self.why(), bad)

    def test_a_test_that_never_passed_has_no_proven_cause(self):
        added = self.bury({"tests/new.sh": 'test "$(add 1 1)" = 3\n'})
        verdict = self.why()
        self.assert_proves_nothing(verdict)
        self.assertEqual([finding["commit"] for finding in findings(verdict, "commit")], [added])
        self.assertTrue(self.kept()["causes"][0]["new_test"])


class Causes(Project):
    def test_a_test_that_always_failed_does_not_hide_a_regression(self):
        self.write("tests/always.sh", "false\n")
        self.git.git("add", "-A")
        self.git.git("commit", "-q", "--amend", "-m", "Start")
        bad = self.plant()
        verdict = self.why()
        self.assert_proves(verdict, bad)
        self.assertEqual(findings(verdict, "change")[0]["tests"], ["tests/add.sh"])
        self.assertIn("1 of the failing tests", str(findings(verdict, "missing")))

    def test_an_older_failure_of_another_test_is_not_this_one(self):
        self.change(twice=BAD_TWICE)
        bad = self.plant()
        self.change(twice=GOOD["twice"])
        self.assert_proves(self.why(), bad)

    def test_two_tests_with_a_cause_each(self):
        first, second = self.plant(), self.change(twice=BAD_TWICE)
        self.grow()
        verdict = self.why("--output", self.home / "patch")
        changes = self.proven(verdict, "change", "group", "commit", "line", "tests")
        self.assertEqual([change[0] for change in changes], [1, 2])
        self.assertCountEqual(
            [change[1:] for change in changes],
            [(first, ADD_LINE, ["tests/add.sh"]), (second, TWICE_LINE, ["tests/twice.sh"])],
        )
        self.git.git("apply", self.home / "patch")
        self.assertEqual(self.shell("sh check.sh"), 0)

    def test_the_patch_says_so_if_it_lacks_a_cause_whose_lines_are_gone(self):
        self.change(add=BAD_ADD)
        self.change(twice=BAD_TWICE)
        self.change(add=f"{BAD_ADD} # the sum")
        done = self.run_culprit("why", "--output", self.home / "patch", "--", *COMMAND, status=1)
        self.assertIn("lacks 1 cause", done.stderr)
        self.git.git("apply", self.home / "patch")
        self.assertEqual(self.shell(". ./src/lib.sh; . ./tests/twice.sh"), 0)

    def test_the_patch_is_for_the_failing_code_while_that_has_the_lines(self):
        bad = self.plant()
        self.git.git("mv", "src/lib.sh", "src/sums.sh")
        self.git.commit({})
        why = ["why", "--output", self.home / "patch", "--", *COMMAND]
        self.assertIn("reverts the cause in the failing", self.run_culprit(*why, status=1).stderr)
        self.git.git("apply", self.home / "patch")
        self.assertEqual(self.shell("sh check.sh"), 0)

        self.git.commit({"src/sums.sh": library(**{**GOOD, "add": f"{BAD_ADD} # the sum"})})
        notices = self.run_culprit(*why, status=1).stderr
        self.assertIn(f"applies to commit {bad[:7]} but not to the failing code", notices)
        self.git.git("checkout", "-q", bad)
        self.git.git("apply", self.home / "patch")
        self.assertEqual(self.shell("sh check.sh"), 0)

    def move_add(self, before=""):
        """To another file, with other indentation."""
        moved = f"add() {{\n{before}\t{BAD_ADD}\n}}\n"
        self.git.commit({"src/lib.sh": library(twice=GOOD["twice"]), "src/sums.sh": moved})
        why = ["why", "--output", self.home / "patch", "--", *COMMAND]
        return self.run_culprit(*why, status=1).stderr

    def test_the_patch_follows_lines_that_were_moved_and_indented(self):
        self.plant()
        self.assertIn("reverts the cause in the failing", self.move_add())
        self.assertIs(self.kept()["mends_bad_end"], True)
        self.git.git("apply", self.home / "patch")
        mended = (self.folder / "src/sums.sh").read_text()
        self.assertEqual(mended, f"add() {{\n\t{GOOD['add']}\n}}\n")

    def test_it_does_not_follow_them_unless_the_tests_then_pass(self):
        bad = self.plant()
        notices = self.move_add(before="\techo 0; return\n")
        self.assertRegex(notices, "reverting in the failing code: .* fails")
        self.assertIn(f"applies to commit {bad[:7]} but not to the failing code", notices)
        self.assertIsNone(self.kept()["mends_bad_end"])

    def test_a_test_that_only_later_came_to_rest_on_the_fault_is_explained_by_it(self):
        self.plant()
        self.change(twice="add $1 $1")
        self.grow()
        verdict = self.why()
        self.assertEqual(
            self.proven(verdict, "change", "line", "tests"),
            [(ADD_LINE, ["tests/add.sh", "tests/twice.sh"])],
        )
        self.assertEqual(findings(verdict, "missing"), [])

    def test_a_test_that_is_skipped_does_not_pass(self):
        skip = 'if test -e skip -a $count = 1; then echo "ok 1 - $file # SKIP"\n    elif (.'
        skips = CHECK.replace("if (.", skip)
        self.git.commit({"check.sh": skips, "skip": ""})
        self.plant()
        unskipped = self.bury({"skip": None})
        self.assertNotIn((unskipped,), self.proven(self.why(), "commit", "commit"))

    def test_one_test_is_followed_alone(self):
        first, second = self.plant(), self.change(twice=BAD_TWICE)
        self.assert_proves(self.why("--test", "tests/twice.sh"), second, line=TWICE_LINE)
        self.assert_proves(self.why("--test", "tests/add.sh", command=None, status=0), first)
        self.assert_refused(["why", "--test", "nothing"], "nothing")

    def test_one_commit_that_breaks_two_tests_has_a_hunk_for_each(self):
        bad = self.bury({"src/lib.sh": library(add=BAD_ADD, twice=BAD_TWICE, idle=": 1")})
        self.assertCountEqual(
            self.proven(self.why(), "change", "commit", "line"),
            [(bad, ADD_LINE), (bad, TWICE_LINE)],
        )

    def test_a_fault_that_was_mended_and_came_back_is_proven_where_it_is_now(self):
        self.change(add=BAD_ADD)
        self.grow(8)
        self.change(add=GOOD["add"])
        bad = self.change(add="echo 0")
        self.grow(1)
        self.assert_proves(self.why("--good", self.good), bad)

    def test_nor_is_a_change_blamed_that_its_test_was_then_adapted_to(self):
        self.change(add="echo $(($1 + $2)).0")
        self.grow(7)
        self.git.commit({"tests/add.sh": 'test "$(add 1 2)" = 3.0\n'})
        bad = self.git.commit({"src/more.sh": "add() { :; }\n"})
        self.assert_proves(self.why("--good", self.good), bad, "src/more.sh", 1)

    def test_one_test_with_two_causes(self):
        both = 'test "$(twice "$(add 1 2)")" = 6\n'
        self.git.commit({"tests/add.sh": both, "tests/twice.sh": None})
        first, second = self.plant(), self.change(twice=BAD_TWICE)
        self.grow()
        verdict = self.why("--output", self.home / "patch")
        self.assertEqual(
            self.proven(verdict, "change", "group", "commit", "line"),
            [(1, first, ADD_LINE), (2, second, TWICE_LINE)],
        )
        self.assertEqual([cause["mends_bad_end"] for cause in self.kept()["causes"]], [False, True])
        self.git.git("apply", self.home / "patch")
        self.assertEqual(self.shell("sh check.sh"), 0)

    def test_a_reversal_mends_the_bad_end_unless_its_lines_are_gone(self):
        bad = self.plant()
        self.why()
        self.assertIs(self.kept()["mends_bad_end"], True)
        self.change(add=f"{BAD_ADD} # the sum")
        self.assert_proves(self.why(), bad)
        self.assertIsNone(self.kept()["mends_bad_end"])

    def test_a_flaky_test_gets_a_probability_and_no_proof(self):
        self.write(self.home / "count", "0\n")
        bad = self.bury({"src/lib.sh": library(**{**GOOD, "add": EVERY_OTHER})})
        verdict = self.why()
        self.assert_proves_nothing(verdict)
        (commit,) = findings(verdict, "commit")
        self.assertEqual((commit["commit"], commit["certainty"]), (bad, "likely"))
        self.assertTrue(0.9 < commit["probability"] < 1, commit)
        self.assertAlmostEqual(self.kept()["failure_rate"], 0.5, delta=0.1)

    def test_a_slow_flaky_test_does_not_get_through_the_toggle_by_a_little_luck(self):
        self.write(self.home / "count", "0\n")
        self.change(add=EVERY_OTHER.replace("n % 2", "n % 4 / 3"))
        command = ["sh", "-c", 'test "$(cat ~/count)" -gt 3 || sleep 0.1; sh check.sh']
        self.assert_proves_nothing(self.why("--good", self.good, command=command))
        self.assertGreater(self.kept()["failure_rate"], 0)

    def test_a_flaky_test_that_passed_by_luck_still_has_its_commit(self):
        self.write(self.home / "count", "1\n")
        bad = self.bury({"src/lib.sh": library(**{**GOOD, "add": EVERY_OTHER})})
        self.record(0)
        verdict = self.why()
        self.assertEqual([finding["commit"] for finding in findings(verdict, "commit")], [bad])
        self.assertFalse(self.kept()["outside"])

    def test_a_cause_outside_the_repository_blames_no_commit_and_says_what_differs(self):
        self.git.commit({"tests/zone.sh": 'test "$TZ" = UTC\n'})
        self.record(0, TZ="UTC")
        for commits in 0, 3:
            with self.subTest(commits=commits):
                self.grow(commits)
                verdict = self.why(TZ="Asia/Tokyo")
                self.assertEqual(findings(verdict, "commit") + findings(verdict, "change"), [])
                self.assertIn("No commit is to blame", str(findings(verdict, "machine")))
                self.assertIn("Asia/Tokyo", str(findings(verdict, "machine")))

    def test_a_failure_that_does_not_come_back_is_not_taken_for_another(self):
        self.plant()
        script = "mkdir ~/once 2>/dev/null && echo error: no licence && exit 1; sh check.sh"
        self.assert_proves_nothing(self.why(command=["sh", "-c", script]))

    def test_a_command_that_does_not_start_proves_nothing(self):
        self.plant()
        self.assert_proves_nothing(self.why(command=["sh", "-c", "./absent"], status=127))
        done = self.run_culprit("why", "--", "./absent", status=127)
        self.assertIn("./absent", done.stderr)


class Patches(Project):
    """The test reads data files. Each patch must take the tree back to one that passes."""

    def assert_mends(self, test, before, after, *paths, prepare=lambda: None):
        self.git.commit({"tests/data.sh": f"{test}\n", **before})
        self.grow(9)
        prepare()
        bad = self.git.commit({**after, "notes": "harmless\n"})
        self.grow(1, "other")
        verdict = self.why("--output", self.home / "patch")
        self.assertEqual(self.proven(verdict, "commit", "commit"), [(bad,)], verdict)
        self.assertCountEqual(self.proven(verdict, "change", "path"), [(path,) for path in paths])
        self.assertIs(self.kept()["mends_bad_end"], True)

        saved = (self.home / "patch").read_bytes()
        self.assertEqual(self.kept()["patch"], saved.decode(errors="replace"))
        for commit in bad, "main":
            self.git.git("checkout", "-qf", "--detach", commit)
            self.git.git("apply", "--index", self.home / "patch")
            self.assertEqual(self.shell("sh check.sh"), 0)
            self.assertCountEqual(
                self.git.git("diff", "HEAD", "--no-renames", "--name-only", "-z").split("\0")[:-1],
                set(paths),
            )

    def test_an_added_file(self):
        self.assert_mends("! test -e data/new", {}, {"data/new": "x\n"}, "data/new")

    def test_an_added_empty_file(self):
        self.assert_mends("! test -e new", {}, {"new": ""}, "new")

    def test_a_deleted_file(self):
        self.assert_mends("grep -q x data/old", {"data/old": "x\n"}, {"data/old": None}, "data/old")

    def test_a_renamed_file(self):
        text = "".join(f"line {number}\n" for number in range(20))
        test = "test -e old && ! test -e new"
        self.assert_mends(test, {"old": text}, {"old": None, "new": text}, "old", "new")

    def test_a_binary_file(self):
        before, after = {"blob": b"\0\xffgood\n"}, {"blob": b"\0\xfebad\n"}
        self.assert_mends("grep -qa good blob", before, after, "blob")

    def test_crlf_line_ends(self):
        before, after = {"dos": b"a\r\ngood\r\nz\r\n"}, {"dos": b"a\r\nbad\r\nz\r\n"}
        self.assert_mends("grep -q '^good.$' dos", before, after, "dos")

    def test_text_that_is_not_utf_8(self):
        before, after = {"latin": b"caf\xe9\ngood\n"}, {"latin": b"caf\xe9\nbad\n"}
        self.assert_mends("grep -qa good latin", before, after, "latin")
        self.assertIn("only --output", self.kept()["remarks"][0])

    def test_no_final_newline(self):
        self.assert_mends("grep -q good cut", {"cut": "a\ngood"}, {"cut": "a\nbad"}, "cut")

    def test_a_final_newline_that_was_lost(self):
        self.assert_mends("read line < cut", {"cut": "a\n"}, {"cut": "a"}, "cut")

    def test_a_name_that_git_quotes(self):
        name = 'a "é"\tb'
        self.assert_mends("grep -q good a*b", {name: "good\n"}, {name: "bad\n"}, name)

    def drop_mode(self):
        (self.folder / "tool").chmod(0o644)

    def test_a_mode(self):
        (self.folder / self.write("tool", "true\n")).chmod(0o755)
        self.assert_mends("test -x tool", {}, {}, "tool", prepare=self.drop_mode)

    def test_a_mode_that_changed_with_the_text(self):
        (self.folder / self.write("tool", "true\n")).chmod(0o755)
        self.assert_mends("test -x tool", {}, {"tool": ":\n"}, "tool", prepare=self.drop_mode)

    def test_a_mode_and_a_line_that_are_both_needed(self):
        (self.folder / self.write("tool", "true\n")).chmod(0o755)
        self.assert_mends("./tool", {}, {"tool": "false\n"}, "tool", "tool", prepare=self.drop_mode)

    def test_a_file_that_became_a_link(self):
        def link():
            (self.folder / "file").unlink()
            (self.folder / "file").symlink_to("notes")

        self.assert_mends("grep -q good file", {"file": "good\n"}, {}, "file", prepare=link)

    def test_a_symbolic_link(self):
        def point(target):
            (self.folder / "link").unlink(missing_ok=True)
            (self.folder / "link").symlink_to(target)

        point("one")
        files = {"one": "good\n", "two": "bad\n"}
        self.assert_mends("grep -q good link", files, {}, "link", prepare=lambda: point("two"))

    def test_a_file_that_was_moved_since_is_named_as_it_is_now(self):
        bad = self.plant()
        self.git.commit({"src/lib.sh": None, "src/math.sh": library(**self.bodies)})
        self.assert_proves(self.why(), bad, "src/math.sh")
        self.assertIs(self.kept()["mends_bad_end"], True)

    def test_an_output_that_cannot_be_written_is_refused_before_any_run(self):
        self.plant()
        self.assert_refused(["why", "--output", "absent/patch", "--", *COMMAND], "absent")
        self.assert_refused(["why", "--output", "-", "--", *COMMAND], "--output", status=2)
        self.assertEqual(self.runs(), 0)


class Stopping(Project):
    def at_run(self, number, action):
        return ["sh", "-c", f'test "$(wc -l < ~/ran)" = {number} && {action}; sh check.sh']

    def assert_resumes(self, verdict, bad):
        self.assert_proves_nothing(verdict)
        self.assertIn("culprit why", findings(verdict, "next")[0]["command"])
        self.assertEqual(self.kept()["outcome"], "stopped")
        self.assertIn(bad, [row["commit"] for row in self.kept()["candidates"]])
        self.assert_proves(self.why(command=None, status=0), bad)

    def test_an_interrupt_stops_with_what_is_known_and_the_next_goes_on(self):
        bad = self.plant()
        self.write(self.home / "ran", "")
        self.command = self.at_run(3, "echo >> ~/ran && kill -INT $PPID && sleep 600")
        self.assert_resumes(self.why("--good", self.good), bad)
        self.assertGreaterEqual(self.kept()["reused_runs"], 1)

    def test_so_does_a_budget(self):
        bad = self.plant()
        self.command = ["sh", "-c", "test -e ~/ran -a ! -e ~/quick && sleep 600; sh check.sh"]
        verdict = self.why("--good", self.good, "--budget", 1)
        self.assertIn("budget", str(findings(verdict, "missing")))
        (self.home / "quick").touch()
        self.assert_resumes(verdict, bad)

    def test_a_timeout_stops_a_first_run_that_only_repeats_itself(self):
        bad = self.bury({"wait": ""})
        waiting = "n=0; while test -e wait; do echo try $((n += 1)); sleep 0.2; done"
        verdict = self.why(
            "--timeout", 1, "--no-hunks", "--budget", 3, "--good", f"{bad}~", status=124,
            command=["sh", "-c", f"(test -e wait && sleep 600) & {waiting}"],
        )
        self.assertEqual(verdict["outcome"], "red")
        self.assertEqual(self.kept()["steps"][0]["result"], "bad")
        self.assertIn("culprit why --timeout 1 -- sh", " ".join(verdict["reproduce"]))

    def test_but_not_one_that_gets_on(self):
        slow = "for test in a b c d; do echo $test passed; sleep 1; done"
        self.why("--timeout", 1, command=["sh", "-c", slow], status=0)

    def test_a_step_that_hangs_is_given_up_by_itself(self):
        bad = self.plant()
        self.write(self.home / "ran", "")
        command = self.at_run(3, "echo >> ~/ran && sleep 600")
        done = self.run_culprit("why", "--good", self.good, "--", *command, status=1)
        self.assertRegex(done.stderr, r"experiment 3, .* hangs")
        self.assertIn(bad, [row["commit"] for row in self.kept()["candidates"]])
        self.assertIn("src/lib.sh:2 in add", done.stdout)


SUM = "#include \"sum.h\"\nint sum(const int *pair)\n{\n    %s\n}\n"
SUM_H = "#define FIRST %d\nint sum(const int *pair);\n"
RIGHT_SUM = "return pair[FIRST] + pair[1];"


@unittest.skipUnless(shutil.which("cc") and shutil.which("make"), "needs cc and make")
class Compiled(Project):
    command = ("make", "check")
    files = {
        ".gitignore": "*.o\n/main\n/build\n",
        "Makefile": "CFLAGS = -g\ncheck: main\n\t./main\nmain: main.o sum.o\n",
        "CMakeLists.txt": "cmake_minimum_required(VERSION 3.13)\nproject(sum C)\n"
        "enable_testing()\nadd_executable(main main.c sum.c)\nadd_test(sum main)\n",
        "sum.h": SUM_H % 0,
        "sum.c": SUM % RIGHT_SUM,
        "main.c": '#include "sum.h"\nint main(void) { return sum((int[]){ 1, 2 }) != 3; }\n',
    }

    def test_a_compile_error_and_not_an_older_one(self):
        self.bury({"main.c": "int main(void) { return 0 }\n"})
        bad = self.bury({"main.c": self.files["main.c"], "sum.c": SUM % "return missing;"})
        self.assert_proves(self.why(status=2), bad, "sum.c", 4)

    def test_a_crash(self):
        bad = self.bury({"sum.c": SUM % "return *(volatile int *)0 + pair[1];"})
        self.shell("make main")
        verdict = self.why(status=2)
        self.assert_proves(verdict, bad, "sum.c", 4)
        self.assertEqual(findings(verdict, "change")[0]["function"], "sum")

    def test_commits_that_do_not_build_are_passed_over(self):
        self.bury({"sum.c": SUM % "return missing;"})
        self.git.commit({"sum.c": SUM % RIGHT_SUM})
        bad = self.bury({"sum.c": SUM % "return pair[1];"})
        self.assert_proves(self.why("--good", self.good, status=2), bad, "sum.c", 4)

    def test_a_build_that_misses_a_header_does_not_blame_the_commit_that_rebuilds(self):
        bad = self.bury({"sum.h": SUM_H % 1})
        self.bury({"sum.c": SUM % RIGHT_SUM + "/* The end. */\n"})
        self.shell("make main")
        self.assert_proves(self.why(status=2), bad, "sum.h", 1)
        self.assertIn("may miss a dependency", str(self.kept()["remarks"]))

    @unittest.skipUnless(shutil.which("ctest"), "needs CMake")
    def test_ctest_alone_is_given_a_build(self):
        bad = self.bury({"sum.c": SUM % "return pair[1];"})
        self.assertEqual(self.shell("cmake -B build && cmake --build build"), 0)
        verdict = self.why(command=["ctest", "--test-dir", "build"], status=8)
        self.assert_proves(verdict, bad, "sum.c", 4)


UNITTESTS = """\
import os
import unittest

import lib


class Tests(unittest.TestCase):
    def test_early(self):
        lib.is_ready = True
        with open(os.path.expanduser("~/ran"), "a") as ran:
            ran.write("\\n")

    def test_late(self):
        self.assertTrue(lib.add(1, 2) == 3 or %s)
"""


class Selecting(Project):
    command = ("python3", "-m", "unittest")
    files = {".gitignore": "__pycache__\n"}

    def prove(self, excuse):
        source = "is_ready = False\n\n\ndef add(a, b):\n    return a %s b\n"
        self.git.commit({"lib.py": source % "+", "test_lib.py": UNITTESTS % excuse})
        good = self.git.committed()
        bad = self.bury({"lib.py": source % "-"})
        self.assert_proves(self.why("--good", good), bad, "lib.py", 5)

    def test_only_the_failing_tests_are_run_again(self):
        self.prove("False")
        self.assertEqual(self.runs(), 1)

    def test_all_are_if_the_failure_needs_those_before_it(self):
        self.prove("not lib.is_ready")
        self.assertEqual(self.runs(), self.kept()["runs"])

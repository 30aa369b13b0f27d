import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from support.case import Case
from support.samples import CAUSE, FAILING_LOG, PASSING_LOG, STACKS, hidden_bug


class Session(Case):
    def files(self):
        return sorted((self.home / ".local/state/culprit").glob("*.session"))

    def notes(self, *args):
        return [note["text"] for note in self.json("note", *args)["notes"]]

    def test_culprit_alone_gives_the_latest_results_and_the_notes(self):
        suspects = self.json("suspects", self.write("s", STACKS))
        log = self.json("log", self.write("bad", FAILING_LOG))
        self.text("note", "look", "here'); DROP TABLE notes; --")
        answer = self.json()
        self.assertEqual((answer["suspects"], answer["log"]), (suspects, log))
        self.assertEqual(answer["notes"][0]["text"], "look here'); DROP TABLE notes; --")
        self.assertEqual([path.stat().st_mode & 0o777 for path in self.files()], [0o600])

    def test_nothing_is_kept_without_evidence_or_with_no_session(self):
        self.assertIn("Nothing has been investigated", self.text())
        self.text("suspects", self.write("s", STACKS), "--no-session")
        self.assertEqual(self.files(), [])
        self.assert_refused(["note", "x", "--no-session"], "--no-session")
        self.assert_refused(["suspects"], "name a stacks file")

    def test_given_no_file_a_command_uses_the_newest_run_and_says_which(self):
        self.text("suspects", self.write("s", STACKS))
        self.text("suspects", self.write("s", STACKS + "test\tpass\textra\n"))
        self.text("log", self.write("bad", FAILING_LOG))
        (self.folder / "s").unlink()
        self.assertIn("using run 2", self.run_culprit("suspects").stderr)
        self.assertEqual(self.run_culprit("suspects", "--quiet").stderr, "")
        self.assertEqual(self.json("suspects")["passed"], 3)
        self.assertEqual(self.json("suspects", "--run", 1)["passed"], 2)
        self.assert_refused(["suspects", "--run", 3], "run 3 has no stacks")
        self.assert_refused(["suspects", "--run", 9], "no such run")

    def test_a_run_knows_its_commit_and_whether_the_tree_was_dirty(self):
        fix = hidden_bug(self.repo())["fix"]
        self.text("trace", "HEAD")
        self.text("trace", "HEAD")
        self.write("parse.c", "changed")
        self.text("trace", "HEAD")
        runs = self.json("session", "runs")["runs"]
        self.assertEqual(
            [(run["commit"], run["dirty"]) for run in runs], [(fix, False), (fix, True)]
        )

    def test_a_traced_fix_stays_the_same_when_head_moves(self):
        repo = self.repo()
        fix = hidden_bug(repo)["fix"]
        self.text("trace", "HEAD")
        repo.commit({"later": "x"})
        self.assertEqual(self.json("trace")[0]["fix_commit_hash"], fix)

    def test_a_piped_log_is_kept_and_a_passing_run_can_be_added_later(self):
        self.text("log", "-", stdin="\n".join(FAILING_LOG).encode())
        answer = self.json("log", "--passed", self.write("ok", PASSING_LOG), "--order", "time")
        self.assertEqual([entry["text"] for entry in answer["lines"]], [CAUSE])

    def test_a_log_that_changes_or_goes_is_reported_and_its_result_stays(self):
        self.text("log", self.write("bad", FAILING_LOG), "--passed", self.write("ok", PASSING_LOG))
        self.write("bad", FAILING_LOG + ["finished"])
        self.assertIn("bad has changed since run 1", self.run_culprit("log").stderr)
        self.assertEqual(len(self.json("session", "runs")["runs"]), 2)
        (self.folder / "ok").unlink()
        self.assertIn("ok is gone", self.run_culprit("log").stderr)
        (self.folder / "bad").unlink()
        self.assert_refused(["log"], "bad is gone")
        self.assertIn(CAUSE, self.text())

    def test_a_run_s_logs_are_read_with_the_same_patterns_again(self):
        first = self.json("log", self.write("bad", FAILING_LOG), "--mask", r"\w+")
        self.assertEqual(self.json("log"), first)

    def test_top_cuts_what_is_printed_and_not_what_is_kept(self):
        self.assertEqual(
            len(self.json("suspects", self.write("s", STACKS), "--top", 1)["suspects"]), 1
        )
        self.assertEqual(len(self.json()["suspects"]["suspects"]), 3)
        self.assertEqual(len(self.json("--top", 2)["suspects"]["suspects"]), 2)

    def test_an_export_keeps_the_logs_that_are_left(self):
        self.text("log", self.write("bad", FAILING_LOG), "--passed", self.write("ok", PASSING_LOG))
        (self.folder / "ok").unlink()
        self.assertIn("ok is gone", self.run_culprit("session", "export", "out").stderr)
        self.assertIn(CAUSE, self.text("log", "--session", "out"))

    def test_the_flag_comes_before_the_variable_and_both_before_the_work_tree(self):
        self.repo().commit({"sub/f": "x"})
        self.text("note", "flag", "--session", "../a", CULPRIT_SESSION="../b")
        self.text("note", "variable", CULPRIT_SESSION="../b")
        self.text("-C", "sub", "note", "tree")
        self.assertEqual(
            [self.notes("--session", "../a"), self.notes("--session", "../b"), self.notes()],
            [["flag"], ["variable"], ["tree"]],
        )

    def test_new_open_and_delete(self):
        self.text("note", "first")
        [first] = self.json("session", "list")["sessions"]
        second = self.json("session", "new")["name"]
        self.assertEqual(self.notes(), [])
        self.text("session", "open", first["name"])
        self.assertEqual(self.notes(), ["first"])

        self.text("session", "delete", second)
        self.assert_refused(["session", "delete", first["name"]], "1 note", "--force")
        self.text("session", "delete", first["name"], "--force")
        self.assertEqual(self.files(), [])

    def test_an_export_stands_alone_and_hides_secrets(self):
        secret = "ghp_" + "a1B2" * 9
        self.text(
            "log",
            self.write("bad", FAILING_LOG + [f"pushing with {secret}"]),
            "--passed",
            self.write("ok", PASSING_LOG),
            "--order",
            "time",
        )
        self.text("note", f"the token was {secret}")
        self.text("session", "export", "../out")
        self.assert_refused(["session", "export", "../out"], "new file")
        self.assertNotIn(secret.encode(), (self.home / "out").read_bytes())

        for name in ("bad", "ok"):
            (self.folder / name).unlink()
        elsewhere = {"XDG_STATE_HOME": str(self.home / "elsewhere")}
        self.text("session", "open", "../out", **elsewhere)
        self.assertEqual(
            [e["text"] for e in self.json("log", "--order", "time", **elsewhere)["lines"]],
            [CAUSE, "pushing with ********"],
        )
        self.assertIn("the token was ********", self.text("note", **elsewhere))

    def test_a_newer_or_foreign_file_is_refused_untouched(self):
        self.text("note", "x", "--session", "newer")
        with closing(sqlite3.connect(self.folder / "newer")) as db:
            db.execute("PRAGMA user_version = 999")
        for name, words in [
            ("newer", "newer culprit"),
            (self.write("text", "words " * 99), "not a session"),
        ]:
            before = (self.folder / name).read_bytes()
            self.assert_refused(["note", "y", "--session", name], words)
            self.assert_refused(["session", "open", name], words)
            self.assertEqual((self.folder / name).read_bytes(), before)
        self.assertEqual(self.files(), [])

    def test_an_answer_is_still_given_when_it_cannot_be_kept(self):
        nowhere = str(self.folder / self.write("s", STACKS))
        done = self.run_culprit("suspects", "s", XDG_STATE_HOME=nowhere)
        self.assertIn("not saved", done.stderr)
        self.assertIn("parse", done.stdout)

    def test_processes_may_share_a_session_from_its_creation(self):
        words = [f"note{n}" for n in range(12)]
        with ThreadPoolExecutor(6) as pool:
            list(pool.map(lambda word: self.text("note", word), words))
        self.assertCountEqual(self.notes(), words)

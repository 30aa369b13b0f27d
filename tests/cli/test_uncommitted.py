"""trace --uncommitted answers as if the changes had been committed, and writes nothing."""
import os
import random
import re

from support.case import Case
from support.samples import function, hidden_bug

ALGORITHMS = ["auto", "b", "ag", "dj", "ma", "l", "r", "ra", "a", "tc"]


class Uncommitted(Case):
    def setUp(self):
        super().setUp()
        self.git = self.repo()

    def answer(self, *args, algorithm="b"):
        return self.json("trace", *(args or ["--uncommitted"]), "--algorithm", algorithm)[0]

    def origins(self, *args, algorithm="b"):
        return set(self.answer(*args, algorithm=algorithm)["inducing_commit_hash"])

    def three_folders(self):
        return {
            folder: self.git.commit({f"{folder}/{folder[0]}.c": function(folder[0])})
            for folder in ["a", "b", "c/deep"]
        }

    def git_files(self):
        paths = [path for path in (self.folder / ".git").rglob("*") if path.is_file()]
        return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in paths}

    def test_every_algorithm_answers_as_for_the_commit(self):
        hidden_bug(self.git)
        self.git.git("commit", "--amend", "--allow-empty-message", "-m", "")
        expected = {name: self.origins("HEAD", algorithm=name) for name in ALGORITHMS}
        for state in ["--soft", "--mixed"]:
            self.git.git("reset", "-q", state, "HEAD~1" if state == "--soft" else "HEAD")
            found = {name: self.origins(algorithm=name) for name in ALGORITHMS}
            self.assertEqual(found, expected)
        self.assertTrue(all(expected.values()))

    def test_random_edits_answer_as_their_commit_does(self):
        dice = random.Random(6)
        names = ["a.c", "a/b.c", "a-b.c", "a/b/c.c", "a0.c", "ab/c.c", "z/y/x.c"]
        for turn in range(12):
            for name in dice.sample(names, 3):
                path = self.folder / name
                if path.exists() and dice.random() < 0.4:
                    path.unlink()
                else:
                    self.write(name, [f"int n{turn}_{dice.random()};", f"int in_{len(name)};"])
            self.write("turn.c", [f"int turn{turn};"])
            found = self.origins() if turn else set()
            self.git.commit({})
            self.assertEqual(found, self.origins("HEAD"))

    def test_the_repository_is_not_written(self):
        self.three_folders()
        self.write("a/a.c", function("b"))
        self.write("new.c", function("new"))
        before = self.git_files()
        self.assertTrue(self.origins(algorithm="auto"))
        self.assertEqual(self.git_files(), before)

    def test_no_made_up_hash_is_shown_or_kept(self):
        self.three_folders()
        self.write("a/a.c", function("a", "0"))
        answer = self.answer()
        self.assertIsNone(answer["fix_commit_hash"])
        self.assertIs(answer["uncommitted"], True)
        self.assertIn("uncommitted changes", self.text("trace", "--uncommitted"))

        shown = self.text("--format", "json") + self.text("session", "runs", "--format", "json")
        commits = self.git.git("rev-list", "HEAD").split()
        self.assertLessEqual(set(re.findall("[0-9a-f]{40}", shown)), set(commits))

    def test_a_session_keeps_the_answer_and_traces_afresh_when_asked(self):
        wrote = self.three_folders()
        self.write("a/a.c", function("a", "0"))
        saved = self.answer()
        self.git.git("checkout", ".")
        self.assertEqual(self.json()["trace"], [saved])
        self.write("b/b.c", function("b", "0"))
        self.assertEqual(self.origins("--run", 1), {wrote["b"]})

    def test_a_moved_file_is_blamed_for_its_edits_alone(self):
        self.git.commit({"old.c": function("parse")})
        bug = self.git.commit({"old.c": function("parse", "size + 1")})
        (self.folder / "old.c").unlink()
        self.write("src/new.c", function("parse", "size + 2"))
        self.assertEqual(self.origins(), {bug})

    def test_a_file_and_a_folder_may_change_places(self):
        wrote = self.three_folders()
        self.git.git("rm", "-qr", "a")
        os.symlink("b", self.folder / "a")
        self.git.git("add", "a")
        self.assertEqual(self.origins(), {wrote["a"]})

    def test_converted_line_ends_are_no_change(self):
        self.git.commit({".gitattributes": ["*.c text eol=crlf"], "p.c": function("parse")})
        bug = self.git.commit({"p.c": function("parse", "size + 1")})
        self.write("p.c", [line + "\r" for line in function("parse", "size + 2")])
        self.assertEqual(self.origins(), {bug})

    def test_a_split_index(self):
        wrote = self.three_folders()
        self.git.git("update-index", "--split-index")
        self.write("a/a.c", function("a", "0"))
        self.git.git("rm", "-q", "b/b.c")
        self.assertEqual(self.origins(), {wrote["a"], wrote["b"]})

    def test_what_a_sparse_checkout_leaves_out_is_not_deleted(self):
        wrote = self.three_folders()
        for index in ["--no-sparse-index", "--sparse-index"]:
            self.git.git("sparse-checkout", "set", "--cone", index, "a", "c/deep")
            self.assert_refused(["trace", "--uncommitted"], "no uncommitted changes")
            self.write("a/a.c", function("a", "0"))
            (self.folder / "c/deep/c.c").unlink()
            self.assertEqual(self.origins(), {wrote["a"], wrote["c/deep"]})
            self.git.git("checkout", ".")

    def test_a_linked_work_tree_has_its_own_changes(self):
        wrote = self.three_folders()
        self.git.git("worktree", "add", "-q", "../linked")
        self.write("a/a.c", function("a", "0"))
        self.write("../linked/b/b.c", function("b", "0"))
        self.assertEqual(self.origins("--uncommitted", "-C", "../linked/c"), {wrote["b"]})

    def test_logs_ignored_files_and_build_folders_are_no_change(self):
        self.git.commit({".gitignore": ["made.c"], "p.c": function("parse")})
        for name in ["build.log", "made.c", "out/CMakeCache.txt", "out/probe/id.c"]:
            self.write(name, ["int x;"])
        self.assert_refused(["trace", "--uncommitted"], "no uncommitted changes")
        self.write("p.c", function("parse", "0"))
        self.write("new/q.c", function("quit"))
        notice = self.run_culprit("trace", "--uncommitted").stderr
        self.assertIn("1 new file, such as new/q.c", notice)

    def test_what_cannot_be_traced_gets_one_line(self):
        args = ["trace", "--uncommitted"]
        self.assert_refused(args, "no commits yet")
        self.git.commit({"f": ["base"]})
        self.assert_refused([*args, "HEAD"], "either --uncommitted or a FIX", status=2)
        self.assert_refused([*args, "--fixes", "f"], "or --fixes", status=2)
        self.git.git("clone", "-q", "--bare", ".", "../bare")
        self.assert_refused([*args, "-C", "../bare"], "bare repository")

        self.git.git("checkout", "-qb", "side")
        self.git.commit({"f": ["side"]})
        self.git.git("checkout", "-q", "main")
        self.git.commit({"f": ["main"]})
        self.git.git("merge", "side", check=False)
        self.assert_refused(args, "merge is in progress")
        self.git.git("merge", "--abort")
        self.git.git("cherry-pick", "side", check=False)
        self.assert_refused(args, "unresolved conflicts")

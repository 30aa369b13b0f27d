"""Checkouts as build servers have them."""
import os
import re
import shutil
import unittest

from support.case import Case
from support.samples import function, hidden_bug

NOBODY = 65534


class Checkouts(Case):
    def setUp(self):
        super().setUp()
        self.excuse_libgit2_leak()
        self.git = self.repo(self.folder / "origin")
        self.commits = hidden_bug(self.git)

    def clone(self, *options, name="clone"):
        self.git.git("clone", "-q", *options, f"file://{self.git.folder}", f"../{name}")
        return name

    def trace(self, folder, algorithm="ma"):
        return self.json("-C", folder, "trace", "HEAD", "--algorithm", algorithm)[0]

    def assert_works(self, folder):
        self.assertEqual(self.trace(folder)["inducing_commit_hash"], [self.commits["bug"]])

    def is_dirty(self, folder):
        self.assert_works(folder)
        return self.json("-C", folder, "session", "runs")["runs"][-1]["dirty"]

    def test_a_shallow_clone_marks_its_boundary_until_it_is_deepened(self):
        self.git.git("-C", f"../{self.clone('--depth', '3')}", "worktree", "add", "-q", "../linked")
        for folder in ("clone", "linked"):
            self.text("-C", folder, "trace", "HEAD", "HEAD~1")
            [candidate] = self.trace(folder)["candidates"]
            self.assertEqual(
                (candidate["commit"], candidate["boundary"]), (self.commits["reformat"], True)
            )
            self.assertIn("--unshallow", self.run_culprit("-C", folder, "blame", "frame.c").stderr)
        self.assertIn("--unshallow", self.json("-C", "clone", "trace", "HEAD~2")[0]["remark"])

        self.git.git("-C", "../clone", "fetch", "-q", "--unshallow")
        self.assert_works("clone")

    def test_a_partial_clone_says_what_to_fetch_and_never_guesses(self):
        self.git.git("config", "uploadpack.allowFilter", "true")
        self.git.git("config", "uploadpack.allowAnySHA1InWant", "true")
        self.clone("--filter=blob:none")
        for pattern in (r"git (cat-file -t \w+)", r"git (fetch [\w -]+) fetches all"):
            done = self.run_culprit("-C", "clone", "trace", "HEAD", "--algorithm", "ma", status=1)
            self.assertRegex(done.stderr, "partial clone lacks the blob [0-9a-f]{40}")
            self.git.git("-C", "../clone", *re.search(pattern, done.stderr)[1].split())
        self.assert_works("clone")

    def clone_without_large_files(self):
        self.git.git("config", "uploadpack.allowFilter", "true")
        return self.clone("--filter=blob:limit=10k", "--bare")

    def test_a_partial_clone_does_without_other_files_and_says_so(self):
        table = [f"row {n}" for n in range(3000)]
        self.git.commit({"table.txt": table, "data.txt": table[1:]})
        code = function("limit", "9")
        bug = self.git.commit({"table.txt": None, "data.txt": table[2:], "a.c": code})
        self.git.commit({"a.c": function("limit", "10")}, f"Fix it\n\nFixes: {bug}")
        clone = self.clone_without_large_files()

        for algorithm in ("auto", "auto", "b", "ma", "l", "ra"):
            asked = ("-C", clone, "trace", "HEAD", "--algorithm", algorithm)
            self.assertEqual(self.json(*asked)[0]["inducing_commit_hash"], [bug])
            self.assertIn("not read: a version of table.txt", self.run_culprit(*asked).stderr)
        self.assertIn(bug[:7], self.text("-C", clone, "blame", "a.c"))
        self.assertEqual(self.json("-C", clone, "fixes")[0]["bug_commit_hash"], [bug])

    def test_commits_are_ranked_without_a_file_that_a_partial_clone_lacks(self):
        table = [f"int row{n};" for n in range(3000)]
        good = self.git.commit({"table.c": table, "a.c": function("limit", "10")})
        bug = self.git.commit({"a.c": function("limit", "9")})
        self.git.commit({"table.c": table[1:]})
        log = self.folder / self.write("red.log", ["a.c:4: limit: Assertion `left == 0' failed."])
        asked = ("-C", self.clone_without_large_files(), "commits", log, "--good", good)
        self.assertEqual(self.json(*asked)["commits"][0]["commit"], bug)
        self.assertIn("not read: a version of table.c", self.run_culprit(*asked).stderr)

    def test_a_rename_that_could_not_be_read_is_seen_after_a_fetch(self):
        table = [f"row {n}" for n in range(1400)]
        first = self.git.commit({"large.txt": table, "old/same.txt": table[1:]})
        cut = self.git.commit({"large.txt": None, "small.txt": table[:1000]})
        self.git.commit({"old/same.txt": None, "same.txt": table[1:1000]})
        clone = self.clone_without_large_files()

        self.assertIn(cut[:7], self.text("-C", clone, "blame", "small.txt"))
        refused = self.run_culprit("-C", clone, "blame", "same.txt", status=1)
        self.assertIn("partial clone lacks the blob", refused.stderr)
        self.git.git("-C", "../clone", "fetch", "-q", "--refetch", "--no-filter")
        for path in ("small.txt", "same.txt"):
            self.assertIn(first[:7], self.text("-C", clone, "blame", path))

    def test_harmless_extensions_are_accepted(self):
        self.git.git("config", "core.repositoryFormatVersion", "1")
        self.git.git("config", "extensions.worktreeConfig", "true")
        self.git.git("config", "extensions.partialClone", "origin")
        self.assert_works("origin")

    def test_a_split_or_sparse_index_is_done_without(self):
        (self.git.folder / "sub").mkdir()
        (self.git.folder / "sub/left-out").write_text("x")
        self.git.git("add", "sub")
        self.git.git("commit", "-q", "--amend", "-m", "Fix")
        for name, command in [
            ("split", "update-index --split-index"),
            ("sparse", "sparse-checkout set --sparse-index none"),
            ("cone", "sparse-checkout set none"),
        ]:
            with self.subTest(name):
                self.git.git("-C", f"../{self.clone(name=name)}", *command.split())
                self.assertFalse(self.is_dirty(name))
                self.write(f"{name}/parse.c", "changed")
                self.assertTrue(self.is_dirty(name))

    def test_a_linked_work_tree_a_submodule_and_a_bare_clone(self):
        self.git.git("worktree", "add", "-q", "../linked")
        outer = self.repo(self.folder / "outer")
        outer.git("-c", "protocol.file.allow=always", "submodule", "add", "-q", "../origin", "sub")
        for folder in ("linked", "outer/sub", self.clone("--bare")):
            self.assert_works(folder)
            self.assertEqual(len(self.json("-C", folder, "blame", "parse.c")["lines"]), 7)

    def test_nested_relative_alternates(self):
        for name, lender in [("middle", "origin"), ("leaf", "middle")]:
            self.git.git("clone", "-q", "--shared", f"../{lender}", f"../{name}")
            self.write(f"{name}/.git/objects/info/alternates", [f"../../../{lender}/.git/objects"])
        self.assert_works("leaf")
        self.write("leaf/parse.c", "changed")
        self.assertTrue(self.is_dirty("leaf"))

    def test_sha_256_and_reftable_are_refused_by_name(self):
        self.git.git("init", "-q", "--object-format=sha256", "../sha")
        self.assert_refused(["-C", "sha", "trace", "HEAD"], "SHA-256")
        self.git.git("config", "core.repositoryFormatVersion", "1")
        self.git.git("config", "extensions.refStorage", "reftable")
        self.assert_refused(["-C", "origin", "trace", "HEAD"], "reftable")

    def test_replace_refs_and_grafts_get_a_warning(self):
        self.assertEqual(self.run_culprit("-C", "origin", "trace", "HEAD").stderr, "")
        self.git.git("replace", "--graft", "HEAD~1")
        self.write("origin/.git/info/grafts", [self.commits["bug"]])
        self.assertRegex(
            self.run_culprit("-C", "origin", "trace", "HEAD").stderr, "(?s)grafts.*replace refs"
        )

    def test_ignored_revisions_are_honoured_outside_b(self):
        ignored = ["# tidying", self.commits["move"], self.commits["reformat"]]
        self.git.git("config", "blame.ignoreRevsFile", "configured")
        for name in (".git-blame-ignore-revs", "configured"):
            self.write(f"origin/{name}", ignored)
            self.assertEqual(
                self.trace("origin", "b")["inducing_commit_hash"], [self.commits["move"]]
            )
            for algorithm in ("ag", "tc"):
                self.assertEqual(
                    self.trace("origin", algorithm)["inducing_commit_hash"][0], self.commits["bug"]
                )
            (self.git.folder / name).unlink()

    @unittest.skipUnless(os.geteuid() == 0, "only root can give a folder away")
    def test_another_user_s_repository_names_the_line_to_add(self):
        for path in (self.git.folder, self.git.folder / ".git"):
            shutil.chown(path, NOBODY)
        for _ in ("with no safe.directory", "with another"):
            self.assert_refused(
                ["-C", "origin", "trace", "HEAD"],
                "another user",
                f"safe.directory '{self.git.folder}'",
            )
            self.git.git("config", "--global", "--add", "safe.directory", "/elsewhere")
        self.git.git("config", "--global", "--add", "safe.directory", str(self.git.folder))
        self.assert_works("origin")

    def test_mailmap_latin_1_and_an_empty_address(self):
        self.write("origin/.mailmap", ["Mapped <tests@example.invalid>"])
        self.assertEqual(self.trace("origin")["candidates"][0]["author"], "Mapped")

        self.git.git("reset", "-q", "--hard", "HEAD~1")
        self.git.commit({"parse.c": function("parse", "9")})
        tree, parent = self.git.git("rev-parse", "HEAD^{tree}", "HEAD~1").split()
        who = f"Ren\xe9 <> {self.git.time} +0000"
        for header in ("encoding ISO-8859-1\n", ""):
            raw = (
                f"tree {tree}\nparent {parent}\nauthor {who}\ncommitter {who}\n{header}\nCaf\xe9\n"
            )
            commit = self.git.git(
                "hash-object",
                "-t",
                "commit",
                "-w",
                "--stdin",
                "--literally",
                stdin=raw.encode("latin-1"),
            )
            step = self.json("-C", "origin", "blame", commit, "parse.c", "-L4,4", "--chain")[
                "lines"
            ][0]["chain"][0]
            self.assertEqual((step["author"], step["subject"]), ("René", "Café"))

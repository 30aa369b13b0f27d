"""culprit run --scratch: what the copy holds, and that the original stays as it is."""
import os
import subprocess
import unittest

from support.case import Case

# What git and the file system say of a work tree. The copy must give the same answers.
STATE = """
git rev-parse --verify -q HEAD; git symbolic-ref -q HEAD; git describe --tags --dirty 2>/dev/null
git log --oneline 2>/dev/null; git status --porcelain -uall; git diff --cached; git diff
git submodule foreach -q --recursive 'git rev-parse HEAD; git status --porcelain; git diff'
find . -name .git -prune -o ! -type d -printf '%p %m %l\\n' | sort
"""

PROJECT = {
    "Makefile": "check: test\n\t./test good\n\t./test bad\ntest: test.o src/sum.o\n",
    "src/sum.c": "int zero(void) { return 0; }\nint sum(int a, int b) { return a - b; }\n",
    "test.c": "int zero(void), sum(int, int);\n"
    "int main(int argc, char **argv) { return *argv[1] == 'g' ? zero() : sum(1, 2) != 3; }\n",
}


class Scratch(Case):
    def in_copy(self, script, folder="."):
        return self.run_culprit("-C", folder, "run", "--scratch", "--", "sh", "-c", script)

    def in_place(self, script, folder="."):
        return subprocess.run(
            ["sh", "-c", script], cwd=self.folder / folder, env=self.env, capture_output=True
        ).stdout.decode()

    def snapshot(self):
        return {
            path: (path.lstat().st_mtime_ns, path.is_file() and path.read_bytes())
            for path in [self.folder, *self.folder.rglob("*")]
        }

    def assert_copied(self, folder="."):
        before = self.snapshot()
        copied = self.in_copy(STATE, folder).stdout
        self.assertEqual(self.snapshot(), before)
        self.assertEqual(copied, self.in_place(STATE, folder))
        self.assertEqual(list((self.home / "tmp").iterdir()), [])
        return copied

    def files_in_copy(self):
        return self.in_copy("find . -name .git -prune -o ! -type d -printf '%P\\n'").stdout.split()

    def add_submodule(self, repo, other, path):
        allow = ("-c", "protocol.file.allow=always")
        repo.git(*allow, "submodule", "add", "-q", str(other.folder), path)
        repo.git(*allow, "submodule", "update", "-q", "--init", "--recursive")
        repo.commit({})

    def test_every_kind_of_uncommitted_change_is_carried(self):
        repo = self.repo()
        names = ["staged", "unstaged", "both", "deleted", "removed", "mode", "link", "folder"]
        repo.commit({name: f"{name}\n" for name in names})
        repo.git("tag", "-a", "-m", "One", "v1")
        repo.git("checkout", "-q", "-b", "topic/x")
        repo.commit({"later": "x\n"})
        for name in ["staged", "both", "added"]:
            repo.git("add", self.write(name, "first\n"))
        for name in ["deleted", "link", "folder"]:
            (self.folder / name).unlink()
        for name in ["unstaged", "both", "new/deep/a b\n.c", "folder/inside"]:
            self.write(name, "second\n")
        repo.git("rm", "-q", "removed")
        (self.folder / "mode").chmod(0o755)
        (self.folder / "link").symlink_to("nowhere")
        self.assertRegex(self.assert_copied(), r"refs/heads/topic/x\nv1-1-g\w+-dirty\n")

    def test_a_clean_tree_is_clean_in_the_copy(self):
        repo = self.repo()
        repo.commit({".gitattributes": "*.txt text eol=crlf\n", "a.txt": "a\r\n", "b": "b"})
        self.in_copy("git diff-index --quiet HEAD")
        self.assert_copied()

    def test_a_merge_in_conflict(self):
        repo = self.repo()
        repo.commit({"a": "base\n"})
        repo.git("checkout", "-q", "-b", "side")
        repo.commit({"a": "side\n"})
        repo.git("checkout", "-q", "main")
        repo.commit({"a": "main\n"})
        repo.git("merge", "side", check=False)
        self.assertIn("UU a", self.assert_copied())

    def test_nested_submodules_and_the_changes_in_them(self):
        inner, outer = self.repo(self.home / "inner"), self.repo(self.home / "outer")
        inner.commit({"i.c": "inner\n"})
        outer.commit({"o.c": "outer\n"})
        self.add_submodule(outer, inner, "deep")
        self.add_submodule(self.repo(), outer, "lib/outer")
        self.write("lib/outer/deep/i.c", "edited\n")
        self.write("lib/outer/new.c", "new\n")
        self.assertIn("+edited", self.assert_copied())

    def test_an_uninitialised_submodule_is_named(self):
        repo, other = self.repo(), self.repo(self.home / "other")
        other.commit({"o.c": "x"})
        self.add_submodule(repo, other, "lib")
        repo.git("submodule", "deinit", "-q", "lib")
        self.assertRegex(self.in_copy("test -d lib").stderr, "submodule .*/lib is not initialised")

    def test_a_linked_work_tree_at_a_detached_head(self):
        repo = self.repo(self.folder / "main")
        first = repo.commit({"a": "1"})
        repo.commit({"a": "2"})
        repo.git("worktree", "add", "-q", "--detach", "../linked", first)
        self.write("linked/a", "3")
        self.assertTrue(self.assert_copied("linked").startswith(first))

    def test_a_shallow_clone_keeps_its_boundary(self):
        repo = self.repo(self.home / "whole")
        repo.commit({"a": "1"}, "Hidden")
        repo.commit({"a": "2"}, "Shown")
        repo.git("clone", "-q", "--depth=1", f"file://{repo.folder}", str(self.folder))
        self.assertIn("Shown", self.assert_copied())

    def test_a_repository_with_no_commit(self):
        self.repo().git("add", self.write("staged", "x"))
        self.write("untracked", "y")
        self.assertIn("A  staged\n?? untracked", self.assert_copied())

    def test_a_split_index_which_libgit2_cannot_read(self):
        repo = self.repo()
        repo.commit({"a": "1\n", "b": "1\n"})
        repo.git("update-index", "--split-index")
        self.write("a", "2\n")
        self.assertIn(" M a", self.assert_copied())

    @unittest.skipUnless(os.geteuid() == 0, "only root can give a folder away")
    def test_another_user_s_repository_that_is_declared_safe(self):
        repo = self.repo()
        repo.commit({"a": "1"})
        repo.git("config", "--global", "safe.directory", str(self.folder))
        for path in self.snapshot():
            os.chown(path, 1, 1)
        self.assert_copied()

    def test_the_command_starts_in_the_same_subfolder_and_may_write_anything(self):
        self.repo().commit({"a": "1", "sub/dir/b": "2"})
        before = self.snapshot()
        script = "git rev-parse --show-prefix; git tag t; rm b; ln -s {} out; chmod -R a-w ../.."
        self.assertEqual(self.in_copy(script.format(self.folder), "sub/dir").stdout, "sub/dir/\n")
        self.assertEqual(self.snapshot(), before)
        self.assertEqual(list((self.home / "tmp").iterdir()), [])

    def test_a_link_into_the_original_leads_into_the_copy(self):
        self.repo().commit({"data/a": "1"})
        (self.folder / "link").symlink_to(self.folder / "data")
        self.assertEqual(self.in_copy("echo 2 >link/a; cat data/a").stdout, "2\n")
        self.assertEqual((self.folder / "data/a").read_text(), "1")

    def test_an_untracked_clone_is_copied_as_one_and_a_broken_one_as_a_folder(self):
        self.repo().commit({"a": "1"})
        commit = self.repo(self.folder / "clone").commit({"b": "2"})
        self.write("broken/.git", "gitdir: nowhere\n")
        self.write("broken/c", "3")
        done = self.in_copy("git -C clone rev-parse HEAD; cat broken/c")
        self.assertEqual(done.stdout, f"{commit}\n3")

    def test_ignored_files_and_build_products_are_there(self):
        self.repo().commit({".gitignore": "*.out\ncache/\n", "fixture": b"\x7fELF tracked"})
        products = {
            "a.out": "ignored",
            "cache/x": "ignored",
            "program": b"\x7fELF\x02",
            "src/libx.a": "!<arch>\n",
            "b1/CMakeCache.txt": "",
            "b1/generated.c": "",
            "b2/meson-private/x": "",
            "b3/config.status": "",
            "config.status": "",
            "Makefile": "# Makefile.  Generated from Makefile.in by configure.\n",
        }
        sources = {"src/new.c": "int x;", "run.sh": "#!/bin/sh\n", "image.png": b"\x89PNG\0"}
        for name, content in {**products, **sources}.items():
            self.write(name, content)
        (self.folder / "src/libx.so").symlink_to("../program")
        self.assertCountEqual(
            self.files_in_copy(), [".gitignore", "fixture", "src/libx.so", *products, *sources]
        )

    def test_a_generated_file_is_remade_only_if_its_source_was_edited(self):
        rule = "configure: configure.ac\n\t@echo remade\n"
        self.repo().commit({"Makefile": rule, "configure": "old", "configure.ac": "old"})
        os.utime(self.folder / "configure.ac", (1000, 1000))
        os.utime(self.folder / "configure", (2000, 2000))
        self.assertEqual(self.in_copy("make -s").stdout, "")
        self.write("configure.ac", "edited")
        self.assertEqual(self.in_copy("make -s").stdout, "remade\n")

    def test_what_is_built_stays_up_to_date(self):
        self.repo().commit(PROJECT)
        self.in_place("make test")
        self.in_copy("make -q test")

    def test_a_tree_that_is_already_built_is_recorded_and_left_alone(self):
        self.repo().commit(PROJECT)
        self.in_place("make test")
        self.assertTrue((self.folder / "src/sum.o").exists())
        before = self.snapshot()
        self.run_culprit("run", "--scratch", "--", "make", "check", status=2)
        self.assertEqual(self.snapshot(), before)
        self.assertEqual(self.json("suspects")["suspects"][0]["name"], "src/sum.c:sum")

    def test_it_needs_a_repository(self):
        self.assert_refused(["run", "--scratch", "--", "true"], "git repository")

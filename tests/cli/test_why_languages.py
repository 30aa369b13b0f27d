"""culprit why, with tests as the runners of several languages have them."""

import os
import shutil
import sys
import unittest

from support.case import Case

UNITTEST = [sys.executable, "-B", "-m", "unittest"]
HALF = ["def half(n):", "    return n // 2"]
BROKEN_HALF = ["def half(n):", "    return n >> 2"]
TEST_HALF = [
    "import unittest",
    "from shop import half",
    "class Half(unittest.TestCase):",
    "    def test_half(self):",
    "        self.assertEqual(half(0), 0)",
]
CHECK = "        self.assertEqual(half(8), 4)"


class WhyCase(Case):
    def pad(self, repo, count=3):
        for _ in range(count):
            repo.commit({"NOTES": str(repo.time)})

    def assert_proves(self, command, commit, path, status=1, **env):
        done = self.run_culprit("why", "--", *command, status=status, **env)
        self.assertRegex(done.stdout, rf"(?m)^Change +{path}:\d+.*\n +Proven", done.stderr)
        self.assertRegex(done.stdout, rf"(?m)^Commit +{commit[:7]}", done.stderr)
        return done


class NewerTests(WhyCase):
    def test_a_check_that_was_added_to_an_old_test_is_carried_back(self):
        repo = self.repo()
        repo.commit({"shop.py": HALF, "test_half.py": TEST_HALF})
        self.pad(repo)
        fault = repo.commit({"shop.py": BROKEN_HALF})
        self.pad(repo)
        repo.commit({"test_half.py": TEST_HALF + [CHECK]})
        self.assert_proves(UNITTEST, fault, "shop.py")

    def test_a_check_that_was_changed_may_be_the_fault(self):
        repo = self.repo()
        repo.commit({"shop.py": HALF, "test_half.py": TEST_HALF + [CHECK]})
        self.pad(repo)
        fault = repo.commit({"test_half.py": TEST_HALF + [CHECK.replace("4", "5")]})
        self.pad(repo)
        self.assert_proves(UNITTEST, fault, "test_half.py")

    def test_one_that_cannot_load_does_not_hide_the_older_ones(self):
        repo = self.repo()
        old = TEST_HALF + [CHECK]
        repo.commit({"shop.py": HALF, "test_half.py": old})
        self.pad(repo)
        fault = repo.commit({"shop.py": BROKEN_HALF})
        self.pad(repo)
        quarter = ["from shop import half", "def quarter(n):", "    return half(half(n))"]
        new = ["from more import quarter", *old, "    def test_quarter(self):"]
        new += ["        self.assertEqual(quarter(8), 2)"]
        repo.commit({"more.py": quarter, "test_half.py": new})
        self.pad(repo)
        self.assert_proves(UNITTEST, fault, "shop.py")


class OldHistory(WhyCase):
    def test_a_good_commit_is_looked_for_where_the_project_still_builds(self):
        repo = self.repo()
        repo.commit({"shop.py": "print 'old'", "test_half.py": TEST_HALF + [CHECK]})
        self.pad(repo, 60)
        repo.commit({"shop.py": HALF})
        self.pad(repo, 1)
        fault = repo.commit({"shop.py": BROKEN_HALF})
        self.pad(repo, 17)
        done = self.assert_proves(UNITTEST, fault, "shop.py")
        tried = done.stderr.count("cannot be tested") + done.stderr.count("does not build")
        self.assertLessEqual(tried, 4, done.stderr)


class Tape(WhyCase):
    def test_checks_of_one_name_are_told_apart_by_their_test(self):
        def script(*tests):
            lines = ["echo TAP version 13", ". ./shop"]
            for number, (name, check) in enumerate(tests, 1):
                lines += [f"echo '# {name}'", f"{check} || {{ printf 'not '; status=1; }}"]
                lines += [f"echo ok {number} should be truthy"]
            return lines + [f"echo 1..{len(tests)}", "exit $status"]

        repo = self.repo()
        price = ("price", "[ $price = 1 ]")
        repo.commit({"shop": "price=1\n", "run": script(price)})
        self.pad(repo)
        fault = repo.commit({"shop": "price=2\n"})
        self.pad(repo)
        repo.commit({"run": script(("stock", "true"), price)})
        done = self.assert_proves(["sh", "run"], fault, "shop")
        self.assertIn("price > should be truthy", " ".join(done.stdout.split()))


class Maven(WhyCase):
    def test_an_experiment_installs_and_deploys_nothing(self):
        script = ["#!/bin/sh", "grep -q sound shop || exit 1"]
        for goal in "install", "deploy":
            script += [f'case "$*" in *-Dmaven.{goal}.skip=true*) ;; *) cp shop ~/jar;; esac']
        self.write("mvnw", script)
        (self.folder / "mvnw").chmod(0o755)
        repo = self.repo()
        repo.commit({"mvnw": script, "shop": "sound\n"})
        fault = repo.commit({"shop": "broken\n"})
        self.assert_proves(["./mvnw", "deploy"], fault, "shop")
        self.assertFalse((self.home / "jar").exists())


@unittest.skipUnless(shutil.which("go"), "needs Go")
class Go(WhyCase):
    def test_a_newer_test_that_panics_in_the_product_is_carried_back_and_always_run(self):
        def shop(index):
            return ["package shop", f"func Last(all []int) int {{ return all[{index}] }}"]

        repo = self.repo()
        repo.commit({"go.mod": "module shop\n", "shop.go": shop("len(all)-1")})
        fault = repo.commit({"shop.go": shop("len(all)")})
        self.pad(repo, 1)
        test = ["package shop", 'import ("testing"; "syscall")', "func TestLast(t *testing.T) {"]
        test += ["Last([]int{1})", f'fd, _ := syscall.Open("{self.home}/passes",']
        test += ["syscall.O_WRONLY|syscall.O_CREAT|syscall.O_APPEND, 0600)"]
        test += ['syscall.Write(fd, []byte("x"))', "}"]
        repo.commit({"shop_test.go": test})
        done = self.assert_proves(["go", "test", "./..."], fault, "shop.go")
        self.assertRegex(done.stdout, r"at \w+; 1\s+test\s+failed")
        passes = len((self.home / "passes").read_text())
        self.assertGreaterEqual(passes, done.stderr.count(" passes ("))


@unittest.skipUnless(shutil.which("cargo"), "needs Cargo")
class Rust(WhyCase):
    def test_only_the_program_of_the_failing_test_is_built(self):
        def shop(by):
            test = "#[test] fn halves() { assert_eq!(half(8), 4); }"
            return [f"pub fn half(n: u32) -> u32 {{ n / {by} }}", "", test]

        repo = self.repo()
        manifest = ["[package]", 'name = "shop"', 'version = "1.0.0"', 'edition = "2021"']
        files = {"Cargo.toml": manifest, ".gitignore": ["target", "Cargo.lock"]}
        repo.commit({**files, "src/lib.rs": shop(2), "tests/other.rs": "does not compile"})
        fault = repo.commit({"src/lib.rs": shop(4)})
        repo.commit({"tests/other.rs": ""})
        toolchains = os.environ.get("RUSTUP_HOME", os.path.expanduser("~/.rustup"))
        self.assert_proves(["cargo", "test"], fault, "src/lib.rs", 101, RUSTUP_HOME=toolchains)

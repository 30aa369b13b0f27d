"""The installed completions, in the real shells, each on a terminal."""
import os
import pty
import re
import select
import shutil
import subprocess
import unittest

from support.case import PATIENCE, Case
from support.installing import installed

BASH_COMPLETION = "/usr/share/bash-completion/bash_completion"
STAND_IN = '#!/bin/sh\nprintf "<%s>" "$@"; echo " were the words"\n'

# What is typed, and the last word once the shell has completed it.
LINES = [
    ("culprit templ\t", "templates"),
    ("culprit --format json -C . susp\t", "suspects"),
    ("culprit --no-se\t", "--no-session"),
    ("culprit trace --uncomm\t", "--uncommitted"),
    ("culprit trace HEAD --qui\t", "--quiet"),
    ("culprit blame --uncomm\t", "--uncomm"),
    ("culprit suspects --formula tara\t", "tarantula"),
    ("culprit report --format=mark\t", "--format=markdown"),
    ("culprit session exp\t", "export"),
    ("culprit session delete x --forc\t", "--force"),
    ("culprit eval log night\t", "nightly 1.log"),
    ("culprit log a --passed night\t", "nightly 1.log"),
    ("culprit trace --fixes night\t", "nightly 1.log"),
    ("culprit trace --depth night\t", "night"),
    ("culprit trace --repos clon\t", "clones"),
    ("culprit trace rele\t", "release-1"),
    ("culprit trace odd\t", "odd$(>ran)"),
    ("culprit fixes HEAD..rele\t", "HEAD..release-1"),
    ("culprit commits --good rele\t", "release-1"),
    ("culprit blame rele\t", "release-1"),
    ("culprit blame HEAD night\t", "nightly 1.log"),
    ("culprit why --budg\t", "--budget"),
    ("culprit why --good rele\t", "release-1"),
    ("culprit why -- run-all-th\t", "run-all-the-tests"),
    ("culprit run --scra\t", "--scratch"),
    ("culprit run -- run-all-th\t", "run-all-the-tests"),
    ("culprit bisect --good HEAD run-all-th\t", "run-all-the-tests"),
    ("culprit run -- run-all-the-tests night\t", "nightly 1.log"),
    ("culprit run -- run-all-the-tests --scra\t", "--scra"),
    ("git-culprit suspects --formula tara\t", "tarantula"),
]

# It takes git's own completions, which in fish 3.6.0 overlook such commands.
THROUGH_GIT = [("git culprit suspects --formula tara\t", "tarantula")]


class Completions(Case):
    def setUp(self):
        super().setUp()
        self.share = self.home / "share"
        self.share.symlink_to(installed() / "share")
        git = self.repo()
        git.commit({"nightly 1.log": "", "clones/a": ""})
        git.git("tag", "release-1")
        git.git("branch", "odd$(>ran)")
        for name in ("culprit", "git-culprit", "run-all-the-tests"):
            (self.folder / self.write(f"../bin/{name}", STAND_IN)).chmod(0o755)
        self.env["PATH"] = f"{self.home}/bin:{self.env['PATH']}"
        self.env["XDG_DATA_DIRS"] = f"{self.share}:/usr/share"
        self.env["TERM"] = "xterm"

    def read_until(self, terminal, pattern):
        seen = b""
        while not (match := re.search(pattern, seen, re.S)):
            self.assertTrue(select.select([terminal], [], [], PATIENCE)[0], seen)
            seen += os.read(terminal, 4096)
        return match

    def assert_completes(self, *shell, lines=LINES):
        """The shell's prompt must be "ready:"."""
        terminal, other_end = pty.openpty()
        self.addCleanup(os.close, terminal)
        streams = dict.fromkeys(["stdin", "stdout", "stderr"], other_end)
        process = subprocess.Popen(
            ["setsid", "-c", *shell], cwd=self.folder, env=self.env, **streams
        )
        os.close(other_end)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)

        self.read_until(terminal, b"ready:")
        completed = []
        for typed, _ in lines:
            os.write(terminal, f"{typed}\r".encode())
            last = self.read_until(terminal, rb"<([^<\n]*)> were the words.*ready:")[1]
            completed.append((typed, last.decode().rstrip("/")))
        self.assertEqual(completed, lines)
        self.assertFalse((self.folder / "ran").exists())

    @unittest.skipUnless(os.path.exists(BASH_COMPLETION), "there is no bash-completion")
    def test_bash(self):
        start = self.write("../bashrc", f"PS1=ready:; . {BASH_COMPLETION}")
        self.assert_completes("bash", "--rcfile", start, lines=LINES + THROUGH_GIT)

    def test_bash_without_its_completion_package(self):
        start = self.write(
            "../bashrc", f"PS1=ready:; . {self.share}/bash-completion/completions/culprit"
        )
        self.assert_completes("bash", "--rcfile", start)

    @unittest.skipUnless(shutil.which("zsh"), "there is no zsh")
    def test_zsh(self):
        self.write(
            "../.zshrc",
            f"PS1=ready:; fpath=({self.share}/zsh/site-functions $fpath)\n"
            "autoload compinit; compinit -u -D",
        )
        self.assert_completes("zsh", "--no-globalrcs", lines=LINES + THROUGH_GIT)

    @unittest.skipUnless(shutil.which("fish"), "there is no fish")
    def test_fish(self):
        # With this folder there, fish does not start to read every manual page.
        (self.home / ".local/share/fish/generated_completions").mkdir(parents=True)
        self.env["TERM"] = "dumb"
        self.assert_completes("fish", "-C", "function fish_prompt; echo ready:; end")

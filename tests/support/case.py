"""A test case that runs the real program in a home of its own."""
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

from support.repo import Repo

SOURCE = Path(__file__).resolve().parents[2]
CULPRIT = os.path.abspath(os.environ.get("CULPRIT", SOURCE / "build/culprit"))

# The one that has the packages which bootstrap installs.
SYSTEM_PYTHON = "/usr/bin/python3"

# It only stops a hang.
PATIENCE = 240

# A sanitizer's report must not pass for one of the program's own statuses.
SANITIZER_STATUS = 99


class Case(unittest.TestCase):
    maxDiff = None

    # A method of this name runs in the program's process, before the program does.
    before_start = None

    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="culprit-test-")
        self.addCleanup(scratch.cleanup)
        self.home = Path(scratch.name).resolve()
        self.folder = self.home / "work"
        self.folder.mkdir()
        (self.home / "tmp").mkdir()
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.home),
            "TMPDIR": str(self.home / "tmp"),
            "LANG": "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1",
            "G_SLICE": "always-malloc",
            "GCOV_ERROR_FILE": os.devnull,
            "G_DEBUG": "fatal-warnings",
            "ASAN_OPTIONS": f"exitcode={SANITIZER_STATUS}",
            "UBSAN_OPTIONS": f"exitcode={SANITIZER_STATUS}",
        }

    def excuse_libgit2_leak(self):
        """Its 1.5 leaks while it reads a repository's extensions. Only slow unwinding sees that."""
        (self.home / "leaks").write_text("leak:git_config_foreach_match\n")
        self.env["ASAN_OPTIONS"] += ":fast_unwind_on_malloc=0"
        self.env["LSAN_OPTIONS"] = f"suppressions={self.home}/leaks:print_suppressions=0"

    def repo(self, folder=None):
        return Repo(folder or self.folder, self.env)

    def write(self, name, content):
        """Writes bytes, text or a list of lines in the working folder, and returns the name."""
        if isinstance(content, list):
            content = "".join(f"{line}\n" for line in content)
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return name

    def run_culprit(self, *args, status=0, stdin=b"", **env):
        done = subprocess.run(
            [CULPRIT, *map(str, args)],
            cwd=self.folder,
            input=stdin,
            env={**self.env, **env},
            capture_output=True,
            preexec_fn=self.before_start,
            timeout=PATIENCE,
        )
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        if status is not None:
            self.assertEqual(done.returncode, status, done.stderr)
        return done

    def text(self, *args, **options):
        return self.run_culprit(*args, **options).stdout

    def json(self, *args, **options):
        return json.loads(self.text(*args, "--format", "json", **options))

    def assert_refused(self, args, *words, status=1, **options):
        """The command prints nothing but one line of error, which has all the words."""
        done = self.run_culprit(*args, status=status, **options)
        self.assertEqual(done.stdout, "")
        self.assertRegex(done.stderr, r"\Aculprit: .+\n\Z")
        for word in words:
            self.assertIn(word, done.stderr)

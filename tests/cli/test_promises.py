"""What holds of every command: the repository, scratch files, the locale and the threads."""
import os
import shutil
import subprocess

from support.case import Case
from support.samples import FAILING_LOG, PASSING_LOG, STACKS, hidden_bug

# Turkish has a decimal comma, its own order of letters, and an I whose small form is not i.
LOCALE = "tr_TR.ISO-8859-9"


class Promises(Case):
    def setUp(self):
        super().setUp()
        self.git = self.repo()
        commits = hidden_bug(self.git)
        self.git.commit({"Init.c": ["int x;"]}, "FIX THE INDEX OF A TRAILER")
        stacks = STACKS + "test\tfail\tties\nI.c:f\ni.c:f\nZ.c:f\n_.c:f\n"
        bad = self.write("../bad", FAILING_LOG + ["FATAL: INVALID caf\u00e9 after 1.5 s"])
        self.rankings = [
            ["suspects", self.write("../stacks", stacks)],
            ["log", bad, "--passed", self.write("../ok", PASSING_LOG)],
            ["trace", *commits.values()],
            ["commits", "../stacks", "--good", commits["birth"]],
            ["similar", "--query", "Index of the trailer"],
            ["blame", "--chain", "parse.c"],
            ["fixes"],
        ]

    def test_no_command_writes_to_the_repository(self):
        def state():
            paths = [self.folder, *self.folder.rglob("*")]
            return {
                path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes())
                for path in paths
            }

        self.write("parse.c", (self.folder / "parse.c").read_text().replace("+ 2", "+ 3"))
        (self.folder / "frame.c").touch()
        before = state()
        for args in self.rankings + [
            ["trace", "--uncommitted"],
            ["run", "--scratch", "--", "touch", "built"],
            ["index", "."],
            ["note", "x"],
            ["report"],
            ["session", "export", "../out"],
            [],
        ]:
            self.text(*args)
        self.assertEqual(state(), before)

    def test_what_is_kept_and_scratch_files_are_private_whatever_the_umask(self):
        self.addCleanup(os.umask, os.umask(0))
        seen = self.text(
            "run", "--scratch", "--", "sh", "-c", 'stat -c %a "$0"/*', self.env["TMPDIR"]
        )
        self.assertEqual(set(seen.split()), {"700"})

        for args in (*self.rankings, ["index", "."], ["session", "export", "../.local/out"]):
            self.text(*args)
        self.text("session", "open", "../.local/out")
        kept = [*(self.home / ".local").rglob("*"), *(self.home / ".cache").rglob("*")]
        self.assertEqual({path.stat().st_mode & 0o777 for path in kept}, {0o600, 0o700})
        self.assertEqual(list((self.home / "tmp").iterdir()), [])

    def answers(self, *options, **env):
        return [self.json(*args, *options, "--no-session", **env) for args in self.rankings]

    def test_rankings_are_the_same_on_one_thread_and_on_many(self):
        cores = os.sched_getaffinity(0)
        many = self.answers("--jobs", 8)
        self.addCleanup(os.sched_setaffinity, 0, cores)
        os.sched_setaffinity(0, {min(cores)})
        self.assertEqual(self.answers("--jobs", 1, XDG_CACHE_HOME="/dev/null"), many)

    def test_rankings_are_the_same_in_plain_c_and_in_another_time_zone(self):
        self.assertEqual(self.answers(LC_ALL="C", TZ="EAST-13"), self.answers())

    def test_rankings_are_the_same_in_turkish(self):
        name, charset = LOCALE.split(".")
        if shutil.which("localedef"):
            command = ["localedef", "-i", name, "-f", charset, self.home / LOCALE]
            subprocess.run(command, capture_output=True)
        if not (self.home / LOCALE / "LC_CTYPE").exists():
            self.skipTest("the sources of the locales are not installed")
        turkish = self.answers(LC_ALL=LOCALE, LOCPATH=str(self.home), XDG_CACHE_HOME="/dev/null")
        self.assertEqual(turkish, self.answers())

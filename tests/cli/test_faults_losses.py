"""Nothing of the user's is lost in silence, and nothing of ours is left for ever."""
import gzip
import io
import os
import random
import select
import shutil
import signal
import subprocess
import sys
import tarfile
from functools import partial

from support.case import CULPRIT, PATIENCE
from support.faults import FaultCase, break_table, query, script

KILLED = -signal.SIGKILL
PAGE = 4096

KILLED_WRITER = """
import os, sqlite3, sys
db = sqlite3.connect(sys.argv[1], isolation_level=None)
db.execute("PRAGMA cache_size = 1")
db.execute("BEGIN")
for _ in range(200):
    db.execute("INSERT INTO notes (created, text, first_line, last_line) VALUES (1, ?, 0, 0)",
               ["x" * 4000])
os._exit(0)
"""


class LossCase(FaultCase):
    def notes(self, session):
        return sorted(note["text"] for note in self.json("note", "--session", session)["notes"])


class Neighbours(LossCase):
    def start(self, name, has_identity=True):
        self.text("note", name, "--session", name)
        if not has_identity:
            script(self.folder / name, "PRAGMA schema_version = 20")

    def kill_writer(self, name):
        subprocess.run([sys.executable, "-c", KILLED_WRITER, self.folder / name], check=True)
        return self.folder / f"{name}-journal"

    def test_a_file_with_the_name_of_a_journal_stays(self):
        self.start("old")
        self.write("bugs.jsonl", '{"number": 1, "title": "A crash", "body": "It crashes"}\n')
        for suffix in ("-journal", "-wal"):
            for name, args in (
                ("new", ["note", "x", "--session", "new"]),
                ("out", ["session", "export", "out", "--session", "old"]),
                ("corpus", ["index", "bugs.jsonl", "--corpus", "corpus"]),
                ("old", ["note", "x", "--session", "old"]),
            ):
                diary = self.folder / self.write(name + suffix, "my diary\n" * 99)
                self.assert_refused(args, diary.name, "in the way")
                self.assertEqual(diary.read_text(), "my diary\n" * 99)
                self.assertEqual((self.folder / name).exists(), name == "old")
                diary.unlink()

    def test_the_journal_of_another_session_is_not_played(self):
        for has_identity in (True, False):
            a, b = f"a{has_identity}", f"b{has_identity}"
            self.start(a, has_identity)
            self.start(b, has_identity)
            before = (self.folder / b).read_bytes()
            shutil.copy(self.kill_writer(a), self.folder / f"{b}-journal")
            self.assert_refused(["note", "--session", b], "in the way")
            self.assertEqual((self.folder / b).read_bytes(), before)
            self.assertEqual(self.notes(a), [a])
            self.assertFalse((self.folder / f"{a}-journal").exists())

    def test_a_session_is_rolled_back_wherever_its_writer_is_killed(self):
        self.start("s", has_identity=False)
        for last in range(1, 30):
            faults = self.faults(self.folder, kill_at=last)
            self.run_culprit("note", "x" * 9000, "--session", "s", status=None, **faults)
            self.assertIn("s", self.notes("s"))

    def test_deleting_a_session_leaves_the_files_beside_it(self):
        self.text("note", "x")
        [file] = (self.home / ".local/state/culprit").glob("*.session")
        others = {file.with_name(file.name + suffix) for suffix in ("-journal", "-wal", "-shm")}
        for other in others:
            other.write_text("mine")
        self.text("session", "delete", file.stem, "--force")
        self.assertEqual(set(file.parent.iterdir()), others)


class Pruning(LossCase):
    def test_the_latest_red_run_of_each_command_stays(self):
        for _ in range(2):
            self.text("run", "--", "false", status=1)
        for _ in range(50):
            self.text("run", "--", "true")
        runs = self.json("session", "runs")["runs"]
        self.assertEqual([run["run"] for run in runs if run["outcome"] == "red"], [2])


class DamagedExport(LossCase):
    NOTES = ["note 1", "note 2", "note 3"]

    def setUp(self):
        super().setUp()
        for seed, note in enumerate(self.NOTES):
            self.write("out", [random.Random(seed).randbytes(5000).hex(), f"error: {note}"])
            self.text("note", note, "--session", "s")
            self.text("run", "--session", "s", "--", "sh", "-c", "cat out; exit 1", status=1)
        self.file, self.copy = self.folder / "s", self.folder / "e"
        self.sound = self.file.read_bytes()

    def export(self):
        self.copy.unlink(missing_ok=True)
        before = self.file.read_bytes()
        done = self.run_culprit("session", "export", "e", "--session", "s")
        self.assertEqual(self.file.read_bytes(), before)
        self.assert_sound(self.copy)
        return done.stderr

    def test_any_one_page_costs_only_what_is_on_it(self):
        [(notes,)] = query(self.file, "SELECT rootpage FROM sqlite_master WHERE name = 'notes'")
        for page in range(1, len(self.sound) // PAGE + 1):
            with self.subTest(page=page):
                end = page * PAGE
                self.file.write_bytes(self.sound[: end - PAGE] + bytes(PAGE) + self.sound[end:])
                said = self.export()
                self.assertIn("damaged", said)
                self.assertEqual("notes" in said, page == notes)
                self.assertEqual(self.notes("e"), [] if page == notes else self.NOTES)
                self.assertGreaterEqual(len(query(self.copy, "SELECT id FROM runs")), 3)

    def test_a_file_that_is_cut_short_keeps_its_start(self):
        self.write("out", [random.Random(9).randbytes(50000).hex()])
        self.text("run", "--session", "s", "--", "sh", "-c", "cat out; exit 2", status=2)
        self.file.write_bytes(self.file.read_bytes()[: len(self.sound) + 20001])
        self.assertIn("copies of logs", self.export())
        self.assertEqual(self.notes("e"), self.NOTES)
        self.assertIn("error: note 1", self.text("log", "--run", 1, "--session", "e"))

    def test_a_long_log_keeps_what_follows_a_broken_page(self):
        rng = random.Random(9)
        self.write("out", [rng.randbytes(500).hex() for _ in range(1500)] + ["error: the end"])
        self.text("run", "--session", "s", "--", "sh", "-c", "cat out; exit 2", status=2)
        with open(self.file, "r+b") as file:
            file.seek(len(self.sound) + 20 * PAGE)
            file.write(bytes(PAGE))
        self.assertIn("in run 4 is lost", self.export())
        self.assertIn("error: the end", self.text("log", "--run", 4, "--session", "e"))

    def test_rows_outlive_the_page_that_leads_to_them(self):
        long_notes = [letter * 3000 for letter in "xyz"]
        for note in long_notes:
            self.text("note", note, "--session", "s")
        break_table(self.file, "notes")
        self.export()
        self.assertEqual(self.notes("e"), self.NOTES + long_notes)

    def test_logs_outlive_the_table_of_runs(self):
        break_table(self.file, "runs")
        self.assertIn("may be lost: runs", self.export())
        self.assertIn("error: note 2", self.text("log", "--run", 2, "--session", "e"))

    def test_a_file_that_never_was_a_session_is_refused(self):
        self.write("s", "words " * 9999)
        self.assert_refused(["session", "export", "e", "--session", "s"], "nothing in it")
        self.assertFalse(self.copy.exists())


class CompressedLogs(LossCase):
    TOOLS = ("gzip", "xz", "zstd", "bzip2")

    def pipe(self, data, *command):
        return subprocess.run(command, input=data, capture_output=True).stdout

    def test_a_cut_log_gives_the_last_line_that_its_own_tool_recovers(self):
        rng = random.Random(1)
        words = ["".join(rng.choices("ghijklmnop", k=12)) for _ in range(20000)]
        for tool in self.TOOLS:
            with self.subTest(tool):
                lines = [f"compiled unit {word}\n".encode() for word in words]
                cut = self.pipe(b"".join(lines), tool, "-1")[: -rng.randrange(100, 900)]
                recovered = self.pipe(cut, tool, "-dc").split(b"\n")[-2].decode()
                done = self.run_culprit("log", self.write("cut", cut), "--session", tool)
                self.assertIn("cut is truncated", done.stderr)
                self.text("session", "export", f"{tool}.out", "--session", tool)
                chunks = query(self.folder / f"{tool}.out", "SELECT data FROM chunks")
                self.assertIn(recovered, gzip.decompress(b"".join(c for c, in chunks)).decode())

    def test_padding_between_members_is_passed_over_and_junk_is_reported(self):
        for tool in self.TOOLS:
            with self.subTest(tool):
                first, last = (self.pipe(text, tool) for text in (b"step\n", b"error: no disk\n"))
                done = self.run_culprit("log", self.write("padded", first + bytes(8) + last))
                self.assertIn("error: no disk", done.stdout)
                self.assertEqual(done.stderr, "")
                for name, rest in (("between", last), ("after", b"")):
                    done = self.run_culprit("log", self.write(name, first + b"junk" + rest))
                    self.assertIn("other bytes follow", done.stderr)

    def tar(self, name, text):
        out, member = io.BytesIO(), tarfile.TarInfo(name)
        member.size = len(text)
        with tarfile.open(fileobj=out, mode="w") as archive:
            archive.addfile(member, io.BytesIO(text))
        return out.getvalue()

    def test_what_follows_the_end_of_a_tar_or_junk_in_it_is_read(self):
        first, last = self.tar("a", b"step\n"), self.tar("b", b"error: no disk\n")
        for junk in (b"", b"junk" * 128):
            done = self.run_culprit("log", self.write("both.tar", first + junk + last))
            self.assertIn("error: no disk", done.stdout)
            self.assertEqual("damaged" in done.stderr, bool(junk))


class LostOutput(LossCase):
    def shell(self, line):
        return subprocess.run(
            ["sh", "-c", f'"$0" {line}', CULPRIT], cwd=self.folder, env=self.env,
            capture_output=True, text=True, timeout=PATIENCE,
        )

    def test_it_is_never_a_success(self):
        for line in (
            "run -- echo hi >/dev/full",
            "run --quiet -- echo hi >&-",
            "run --output /dev/full -- true",
            "run --format json -- true >/dev/full",
            "session list >&-",
        ):
            done = self.shell(line)
            self.assertEqual(done.returncode, 1, line)
            self.assertIn("cannot write", done.stderr)
        self.assertEqual(self.shell("run -- sh -c 'echo hi >&2' 2>/dev/full").returncode, 1)

    def test_a_pipe_that_is_not_waited_for_is_named(self):
        self.text("log", self.write("old", ["error: an earlier failure"]))
        reader, writer = os.pipe()
        self.addCleanup(os.close, writer)
        with open(reader) as pipe:
            done = subprocess.run(
                [CULPRIT, "log"], cwd=self.folder, env=self.env, stdin=pipe, capture_output=True
            )
        self.assertIn(b"no data yet, so it is ignored", done.stderr)

    def test_a_red_command_keeps_its_status(self):
        self.assertEqual(self.shell("run -- sh -c 'echo hi; exit 7' >/dev/full").returncode, 7)


class Leftovers(LossCase):
    def setUp(self):
        super().setUp()
        self.tmp = self.home / "tmp"
        self.repo().git("commit", "--allow-empty", "-m", "root")

    def start_waiting_run(self):
        run = subprocess.Popen(
            [CULPRIT, "run", "--scratch", "--", "sh", "-c", "echo $$; exec cat"], cwd=self.folder,
            env=self.env, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
        )
        self.addCleanup(run.communicate)
        return run, os.pidfd_open(int(run.stdout.readline()))

    def test_folders_go_once_no_process_uses_them(self):
        run, command = self.start_waiting_run()
        self.addCleanup(os.close, command)
        made = set(self.tmp.iterdir())
        self.text("run", "--", "true")
        self.assertEqual((len(made), set(self.tmp.iterdir())), (3, made))

        run.kill()
        run.wait()
        self.text("session", "list")
        [copy] = self.tmp.iterdir()
        self.assertIn("workspace", copy.name)

        # A copy of it, a link to one and a folder with a similar name are all the user's.
        duplicate = partial(shutil.copytree, copy, ignore=shutil.ignore_patterns("work-*"))
        outside = duplicate(self.home / "culprit-scratch-linked")
        (outside / f".{outside.name}").touch()
        within = set(os.listdir(outside))
        (self.tmp / outside.name).symlink_to(outside)
        kept = {duplicate(self.tmp / "culprit-scratch-mycopy"), self.tmp / outside.name}
        signal.pidfd_send_signal(command, signal.SIGKILL)
        select.select([command], [], [], PATIENCE)
        self.text("session", "list")
        self.assertEqual(set(self.tmp.iterdir()), kept)
        self.assertEqual(set(os.listdir(outside)), within)

    def test_the_draft_of_a_killed_export_goes_with_the_next(self):
        self.text("note", "x")
        faults = self.faults(self.folder, kill_at=20)
        self.run_culprit("session", "export", "first", status=KILLED, **faults)
        self.assertEqual(len(list(self.folder.glob("culprit-export-*"))), 1)
        self.text("session", "export", "second")
        self.assertEqual(list(self.folder.glob("culprit-export-*")), [])

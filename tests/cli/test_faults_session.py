"""No saved note is lost, a damaged session is never written to, and each fault is named."""
import random
import resource
import signal

from support.faults import FaultCase, break_table, query, ruins, script
from support.samples import FAILING_LOG, STACKS

KILLED = -signal.SIGKILL


class SessionCase(FaultCase):
    def setUp(self):
        super().setUp()
        self.shelf = self.home / ".local/state/culprit"
        self.text("note", "saved")
        [self.file] = self.shelf.glob("*.session")

    def notes(self, *args, **env):
        return [note["text"] for note in self.json("note", *args, **env)["notes"]]


class Kills(SessionCase):
    def test_two_writers_killed_at_random_lose_no_note_that_was_confirmed(self):
        rng, confirmed, statuses = random.Random(1), ["saved"], set()
        for turn in range(16):
            words = [f"{who}{turn}" + "x" * rng.randrange(9000) for who in "ab"]
            runs = [
                (["note", word], self.faults(self.shelf, kill_at=rng.randint(1, 24)))
                for word in words
            ]
            for word, (status, _, errors) in zip(words, self.together(*runs)):
                self.assertIn(status, (0, KILLED), errors)
                statuses.add(status)
                confirmed += [word] if status == 0 else []
        self.assertEqual(statuses, {0, KILLED})
        self.assertLessEqual(set(confirmed), set(self.notes()))
        self.assert_sound(self.file)

    def test_a_run_is_kept_whole_or_not_at_all(self):
        rng = random.Random(2)
        for turn in range(8):
            names = [self.write(who, STACKS + f"test\tpass\t{who}{turn}\n") for who in "ab"]
            runs = [
                (["suspects", name], self.faults(self.shelf, kill_at=rng.randint(1, 70)))
                for name in names
            ]
            for status, _, errors in self.together(*runs):
                self.assertIn(status, (0, KILLED), errors)
        runs = self.json("session", "runs")["runs"]
        self.assertIn(len(runs), range(1, 16))
        for run in runs:
            self.assertEqual(self.json("suspects", "--run", run["run"])["passed"], 3)
        self.assertEqual(self.notes(), ["saved"])

    def test_a_session_whose_making_was_killed_can_be_made_again(self):
        for last in range(1, 40, 6):
            path = self.home / f"new{last}"
            faults = self.faults(path, kill_at=last)
            self.run_culprit("note", "lost", "--session", path, status=KILLED, **faults)
            self.text("note", "kept", "--session", path)
            self.assertEqual(self.notes("--session", path)[-1], "kept")

    def test_a_killed_export_does_not_pass_for_a_session(self):
        self.text("log", self.write("bad", FAILING_LOG))
        faults = self.faults(self.folder, kill_at=70)
        self.run_culprit("session", "export", "out", status=KILLED, **faults)
        self.assert_refused(["session", "open", "out"], "empty")

    def test_deleting_a_session_takes_the_journal_of_a_killed_writer_along(self):
        self.run_culprit("note", "x", status=KILLED, **self.faults(self.shelf, kill_at=10))
        self.assertEqual(len(list(self.shelf.iterdir())), 2)
        self.text("session", "delete", self.file.stem, "--force")
        self.assertEqual(list(self.shelf.iterdir()), [])


class FullDisk(SessionCase):
    def test_a_note_that_does_not_fit_is_refused_and_the_rest_stay(self):
        before = self.file.read_bytes()
        for room in (0, 5000, 30000, 60000):
            faults = self.faults(self.shelf, room=room)
            self.assert_refused(["note", "x" * 90000], str(self.file), "disk is full", **faults)
            self.assertEqual(self.notes(**faults), ["saved"])
            self.assertEqual(self.file.read_bytes(), before)

    def test_an_answer_is_given_and_a_command_s_status_passed_on(self):
        faults = self.faults(self.shelf, room=0)
        done = self.run_culprit("suspects", self.write("s", STACKS), **faults)
        self.assertIn("parse", done.stdout)
        self.assertRegex(done.stderr, "not saved: .*disk is full")
        done = self.run_culprit("run", "--", "sh", "-c", "exit 7", status=7, **faults)
        self.assertRegex(done.stderr, "not saved: .*disk is full")

    def test_no_part_of_a_new_session_an_import_or_an_export_is_left(self):
        self.text("session", "export", "../whole")
        before = set(self.home.rglob("*"))
        faults = self.faults(self.home, room=9000)
        self.assert_refused(["session", "new"], "disk is full", **faults)
        self.assert_refused(["session", "export", "out"], "disk is full", **faults)
        self.assert_refused(["session", "open", "../whole"], "No space left", **faults)
        self.assertEqual(set(self.home.rglob("*")), before)
        self.assertEqual(self.notes(), ["saved"])

    def test_no_part_of_a_stacks_file_is_left(self):
        faults = self.faults(self.folder, room=0)
        done = self.run_culprit("run", "--output", "out", "--", "true", status=1, **faults)
        self.assertIn("cannot write out: No space left", done.stderr)
        self.assertFalse((self.folder / "out").exists())

    def test_a_full_scratch_folder_is_named(self):
        faults = self.faults(self.home / "tmp", room=0)
        self.assert_refused(["log", "-"], "TMPDIR", "No space left", stdin=b"a\n", **faults)


class FileSizeLimit(SessionCase):
    def limit(self, size, action=signal.SIG_DFL):
        def apply():
            signal.signal(signal.SIGXFSZ, action)
            resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

        self.before_start = apply

    def test_a_write_past_it_is_refused_in_the_words_of_the_system(self):
        for action in signal.SIG_DFL, signal.SIG_IGN:
            self.limit(1 << 17, action)
            self.assert_refused(["note", "x" * 90000], "File too large")
            self.assertEqual(self.notes(), ["saved"])

    def test_the_command_meets_it_as_it_would_without_us(self):
        command = ["dd", "if=/dev/zero", "of=large", "bs=1024", "count=2048"]
        for action, status in (signal.SIG_DFL, -signal.SIGXFSZ), (signal.SIG_IGN, 1):
            self.limit(1 << 20, action)
            self.run_culprit("run", "--no-session", "--", *command, status=status)


class ReadOnly(SessionCase):
    def test_the_session_is_read_and_a_write_is_refused(self):
        self.make_read_only(self.shelf)
        faults = self.faults()
        self.assertEqual(self.notes(**faults), ["saved"])
        self.assert_refused(["note", "more"], str(self.file), "read-only", **faults)
        self.assert_refused(["session", "new"], "Permission denied", **faults)
        self.assert_refused(["session", "delete", self.file.stem, "--force"], "denied", **faults)
        done = self.run_culprit("suspects", self.write("s", STACKS), **faults)
        self.assertRegex(done.stderr, "not saved: .*read-only")
        self.text("session", "export", "out", **faults)
        self.assertEqual(self.notes("--session", "out"), ["saved"])

    def test_the_folder_alone_may_be_what_is_read_only(self):
        self.shelf.chmod(0o500)
        self.assert_refused(["note", "more"], "folder is read-only", **self.faults())

    def test_a_folder_that_cannot_be_made_is_named_with_its_variable(self):
        self.make_read_only(self.folder)
        env = {**self.faults(), "XDG_STATE_HOME": str(self.folder)}
        self.assert_refused(["note", "x"], "XDG_STATE_HOME", "Permission denied", **env)

    def test_a_file_that_cannot_be_opened_is_not_called_damaged(self):
        self.file.chmod(0)
        self.assert_refused(["note"], "Permission denied", **self.faults())
        self.assert_refused(["note", "--session", self.folder], "not a plain file")


class Damage(SessionCase):
    def test_a_ruined_session_is_refused_untouched_and_another_can_be_started(self):
        stacks = self.write("s", STACKS)
        for name, ruin in ruins(self.file.read_bytes()).items():
            with self.subTest(name):
                self.file.write_bytes(ruin)
                self.assert_refused(["note", "x"], str(self.file), "damaged", "session new")
                self.assertRegex(self.run_culprit("suspects", stacks).stderr, "not saved.*damaged")
                self.assertEqual(self.file.read_bytes(), ruin)

        self.assert_refused(["session", "delete", self.file.stem], "may hold notes")
        self.text("session", "new")
        self.text("note", "afresh")
        self.assertEqual(self.file.read_bytes(), ruin)
        sessions = self.json("session", "list")["sessions"]
        self.assertCountEqual(["error" in session for session in sessions], [True, False])

    def test_with_damage_elsewhere_the_notes_are_read_and_nothing_is_written(self):
        sound = self.file.read_bytes()
        break_table(self.file, "chunks")
        for damaged in (self.file.read_bytes(), sound[:-100]):
            self.file.write_bytes(damaged)
            self.assertEqual(self.notes(), ["saved"])
            self.assert_refused(["note", "x"], "damaged", "left as it is")
            self.assert_refused(["session", "open", self.file], "damaged")
            self.assertEqual(self.file.read_bytes(), damaged)
            self.assertEqual(list(self.shelf.iterdir()), [self.file])

    def test_flipped_bytes_give_an_answer_or_one_line(self):
        self.text("suspects", self.write("s", STACKS))
        sound, rng = self.file.read_bytes(), random.Random(3)
        used = [at for at in range(8192, len(sound)) if sound[at]]
        for _ in range(15):
            damaged = bytearray(sound)
            for at in rng.sample(used, 6):
                damaged[at] ^= 1 << rng.randrange(8)
            self.file.write_bytes(damaged)
            for status, _, errors in self.together(([], {}), (["suspects"], {})):
                self.assertIn(status, (0, 1), errors)
                self.assertRegex(errors, r"\A(culprit: .+\n)*\Z")

    def test_a_newer_session_is_refused_untouched_whatever_its_tables(self):
        script(self.file, "PRAGMA user_version = 999; DROP TABLE runs")
        before = self.file.read_bytes()
        for args in (["note", "x"], [], ["session", "export", "out"]):
            self.assert_refused(args, "version 999", "use a newer culprit")
        self.assertIn("version 999", self.text("session", "list"))
        self.assertEqual(self.file.read_bytes(), before)


class Deleting(SessionCase):
    def test_marks_and_pins_need_force_as_notes_do(self):
        script(
            self.file,
            """DELETE FROM notes;
            INSERT INTO marks VALUES (1, 1, 'function', 'a.c:f', 'f', 'user', 1, NULL);
            INSERT INTO pins (subject, name, label, created, first_line, last_line)
                VALUES ('bug', 'a', 'a', 1, 0, 0), ('bug', 'b', 'b', 1, 0, 0)""",
        )
        self.assert_refused(["session", "delete", self.file.stem], "has 1 mark, 2 pins;", "--force")
        query(self.file, "DELETE FROM marks")
        self.assert_refused(["session", "delete", self.file.stem], "has 2 pins;")

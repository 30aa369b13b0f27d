"""To the command and to whoever started it, culprit run is as if it were not there."""
import gzip
import json
import os
import pty
import signal
import subprocess

from support.case import CULPRIT, PATIENCE
from support.native import NativeCase, program


class Transparent(NativeCase):
    def start(self, *command, **how):
        process = subprocess.Popen(
            [CULPRIT, "run", "--quiet", "--", *command], cwd=self.folder, env=self.env, **how
        )
        self.addCleanup(process.__exit__, None, None, None)
        return process

    def test_input_output_errors_and_status(self):
        script = "cat; printf 'a\\0\\r\\033[31m' >&2; exit 7"
        done = self.run_culprit("run", "--quiet", "--", "sh", "-c", script, stdin=b"in", status=7)
        self.assertEqual((done.stdout, done.stderr), ("in", "a\0\r\033[31m"))

    def test_output_and_errors_in_one_place_keep_their_order(self):
        script = "for i in $(seq 200); do echo $i; echo $i >&2; done"
        process = self.start("sh", "-c", script, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        expected = "".join(f"{i}\n{i}\n" for i in range(1, 201))
        self.assertEqual(process.communicate(timeout=PATIENCE)[0].decode(), expected)

    def test_a_terminal_stays_a_terminal(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        process = self.start(
            "sh", "-c", "test -t 1 -a -t 2 && echo yes", stdout=theirs, stderr=theirs
        )
        self.assertEqual(process.wait(PATIENCE), 0)
        self.assertEqual(os.read(ours, 100), b"yes\r\n")

    def test_words_after_the_command_are_the_commands(self):
        words = ["--top", "-C", "--", "-", "-", "--help", "-Lx"]
        for start in (["run", "--"], ["run"], ["--quiet", "run", "--timeout", "5"]):
            self.assertEqual(self.text(*start, "printf", "%s ", *words).split(), words)

    def test_a_death_by_a_signal_is_passed_on(self):
        self.run_culprit("run", "--", "sh", "-c", "kill -ABRT $$", status=-signal.SIGABRT)

    def test_a_signal_reaches_the_command_and_the_run_is_kept(self):
        script = "trap 'echo error: stopped; exit 3' TERM; echo ready; while :; do sleep 0.05; done"
        process = self.start("sh", "-c", script, stdout=subprocess.PIPE)
        process.stdout.readline()
        process.terminate()
        self.assertEqual(process.wait(PATIENCE), 3)
        self.assertEqual(self.json("log")["lines"][0]["text"], "error: stopped")

    def test_a_reader_that_leaves_gives_the_command_its_sigpipe(self):
        process = self.start("yes", stdout=subprocess.PIPE)
        process.stdout.readline()
        process.stdout.close()
        self.assertEqual(process.wait(PATIENCE), -signal.SIGPIPE)
        self.assertIn("was interrupted", self.text("report"))

    def test_signals_limits_and_descriptors_are_inherited_as_they_were(self):
        script = "grep -E '^Sig(Ign|Blk)' /proc/self/status; ulimit -n; ls /proc/self/fd"

        def shown(*wrapper):
            line = ["sh", "-c", "trap '' HUP; ulimit -Sn 500; exec \"$@\" 7<&0", "sh", *wrapper]
            return subprocess.check_output(
                [*line, "sh", "-c", script], cwd=self.folder, env=self.env, stdin=subprocess.DEVNULL
            )

        self.assertEqual(shown(CULPRIT, "run", "--quiet"), shown())

    def test_a_command_that_cannot_run_has_a_shells_status(self):
        self.assert_refused(["run", "--", "absent"], "cannot run absent", status=127)
        self.assert_refused(["run", "--", "src/shape.c"], "Permission denied", status=126)
        self.assert_refused(["run"], "too few", status=2)

    def test_what_only_a_shell_can_run_says_how_to_run_it(self):
        self.assert_refused(["run", "--", "true && false"], "sh -c 'true && false'", status=127)
        self.assert_refused(["run", "--", "CC=cc", "make"], "put env before it", status=127)
        self.assertNotIn("sh -c", self.run_culprit("run", "--", "absent", status=127).stderr)

    def test_an_output_that_cannot_be_written_is_refused_before_the_run(self):
        self.assert_refused(["run", "--output", "absent/s", "echo", "ran"], "cannot write absent/s")

    def test_reopening_shows_the_run_that_is_asked_for(self):
        for word in ("first", "second"):
            self.run_culprit("run", "sh", "-c", f"echo error: {word}; exit 1", status=1)
        self.assertEqual(self.json("--run", 1)["log"]["lines"][0]["text"], "error: first")
        self.assertEqual(self.json()["log"]["lines"][0]["text"], "error: second")

    def test_with_a_format_standard_output_is_the_answers(self):
        self.write("tests/t.c", program("area(2, 3) == 6"))
        script = "echo building; cc -Isrc tests/t.c src/shape.c && ./a.out"
        done = self.run_culprit(
            "run", "--format", "json", "--output", "s.gz", "--", "sh", "-c", script, status=1
        )
        answer = json.loads(done.stdout)
        self.assertIn("building", done.stderr)
        self.assertEqual((answer["run"], answer["status"], answer["failed"]), (1, 1, 1))
        self.assertEqual(answer["suspects"], self.json("suspects")["suspects"])
        self.assertIn(b"test\tfail\ta.out\n", gzip.decompress((self.folder / "s.gz").read_bytes()))

"""The command line itself: help, wrong usage, and exit statuses."""
import signal
import subprocess

from support.case import CULPRIT, PATIENCE, Case
from support.samples import STACKS


class Usage(Case):
    def test_a_long_option_must_be_spelled_out(self):
        self.assertIn("unknown option --to", self.run_culprit("note", "--to", "3", status=2).stderr)

    def test_help_lists_commands_and_their_own_options(self):
        self.assertIn("suspects [FILE...]", self.text("--help"))
        self.assertIn("--formula NAME", self.text("suspects", "--help"))
        self.assertNotIn("--formula", self.text("blame", "--help"))

    def test_a_shared_option_is_explained_as_each_command_uses_it(self):
        for command, option, word in [
            ("why", "--output", "patch"),
            ("run", "--output", "stacks"),
            ("why", "--timeout", "experiment"),
            ("trace", "--timeout", "model"),
            ("similar", "--timeout", "GitHub"),
        ]:
            self.assertRegex(self.text(command, "--help"), rf"{option} [^-]*(--assist)?[^-]*{word}")

    def test_version(self):
        self.assertRegex(self.text("--version"), r"\Aculprit \d+\.\d+\.\d+\n\Z")

    def test_wrong_usage_is_status_2_and_one_line(self):
        for args, words in [
            (["frob"], "unknown command 'frob'"),
            (["--frob"], "--frob"),
            (["suspects", "-Zq"], "unknown option -Z"),
            (["suspects", "--top"], "missing argument for --top"),
            (["suspects", "--quiet=no"], "--quiet takes no value"),
            (["log", "--top", "x"], "number"),
            (["suspects", "--formula", "x"], "choose from auto"),
            (["log", "--formula", "ochiai"], "takes no --formula"),
            (["eval", "log", "cases", "--ranking", "auto"], "eval log takes no --ranking"),
            (["eval", "suspects", "t.csv", "--repos", "."], "eval suspects takes no --repos"),
            (["eval", "trace", "oracle", "--formula", "auto"], "eval trace takes no --formula"),
            (["eval", "similar", "q", "--algorithm", "b"], "eval similar takes no --algorithm"),
            (["session", "export", "file", "--force"], "session export takes no --force"),
            (["session", "--force"], "session list takes no --force"),
            (["blame"], "too few"),
            (["templates", "a", "b"], "too many"),
            (["log", "-", "--passed", "-"], "only once"),
            (["log", "a", "--field", "colour=c"], "takes message=KEY"),
            (["log", "a", "--mask", "(x"], "bad regular expression"),
            (["trace", "x", "--algorithm", "b", "--depth", "2"], "tc"),
            (["session", "frob"], "choose from"),
            (["session", "open"], "NAME"),
        ]:
            with self.subTest(args):
                self.assert_refused(args, words, status=2)

    def test_common_options_go_before_or_after_the_command(self):
        self.write("sub/s", STACKS)
        self.assertEqual(
            self.text("-C", "sub", "--top", 1, "suspects", "s"),
            self.text("suspects", "s", "--top=1", "-Csub"),
        )

    def test_two_dashes_end_the_options(self):
        self.write("--top", STACKS)
        self.assertIn("parse", self.text("suspects", "--", "--top"))

    def test_a_name_in_an_error_cannot_steer_the_terminal(self):
        self.assert_refused(["suspects", "a\x1b[2J\nb"], "a^[[2J^Jb")

    def test_a_full_output_is_an_error(self):
        with open("/dev/full", "w") as full:
            done = subprocess.run([CULPRIT, "--help"], stdout=full, stderr=subprocess.PIPE)
        self.assertEqual(done.returncode, 1)
        self.assertIn(b"No space left", done.stderr)

    def test_an_interrupt_is_status_130(self):
        with subprocess.Popen(
            [CULPRIT, "suspects", "-"],
            stdin=subprocess.PIPE,
            env=self.env,
            stderr=subprocess.DEVNULL,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as run:
            run.stdin.write(b"#\n" * 500_000)  # More than a pipe holds, so it has begun to read.
            run.stdin.flush()
            run.send_signal(signal.SIGINT)
            self.assertEqual(run.wait(PATIENCE), 130)

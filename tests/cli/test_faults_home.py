"""With no HOME, or a relative one, nothing is written to a surprising place."""
from support.faults import FaultCase
from support.samples import STACKS, hidden_bug


class NoHome(FaultCase):
    def setUp(self):
        super().setUp()
        hidden_bug(self.repo())
        del self.env["HOME"]
        self.env.update(self.faults())

    def fill(self, **env):
        self.text("trace", "HEAD", **env)
        self.text("index", ".", **env)

    def assert_kept_in(self, home):
        for pattern in (".local/state/*/*.session", ".local/share/*/corpus.db", ".cache/*/*.db"):
            self.assertEqual(len(list(home.glob(pattern))), 1, pattern)

    def test_the_account_s_home_is_used(self):
        self.fill(FAULT_ACCOUNT_HOME=str(self.home))
        self.assert_kept_in(self.home)

    def test_relative_folders_do_not_lead_into_the_repository(self):
        before = set(self.folder.rglob("*"))
        names = ["HOME", "XDG_STATE_HOME", "XDG_DATA_HOME", "XDG_CACHE_HOME"]
        self.fill(FAULT_ACCOUNT_HOME=str(self.home), **dict.fromkeys(names, "here"))
        self.assert_kept_in(self.home)
        self.assertEqual(set(self.folder.rglob("*")), before)

    def test_with_no_account_either_answers_are_given_and_the_variable_is_named(self):
        done = self.run_culprit("suspects", self.write("s", STACKS))
        self.assertIn("parse", done.stdout)
        self.assertRegex(done.stderr, r"\Aculprit: .*not saved: .*set HOME or XDG_STATE_HOME\n\Z")
        self.assertIn("Allow a trailer", self.text("trace", "HEAD"))
        self.assertIn("Fix the bound", self.text("similar", "--query", "the bound"))
        self.assertIn("Nothing has been investigated", self.text())
        self.assertIn("No sessions yet", self.text("session", "list"))

        self.assert_refused(["note", "x"], "set HOME or XDG_STATE_HOME")
        self.assert_refused(["session", "new"], "set HOME or XDG_STATE_HOME")
        self.assert_refused(["session", "open", "old"], "no session is called")
        self.assert_refused(["index", "."], "set HOME or XDG_DATA_HOME")

    def test_named_files_need_no_home(self):
        self.text("note", "kept", "--session", "../named")
        self.assertIn("kept", self.text("note", "--session", "../named"))
        self.text("index", ".", "--corpus", "../corpus")

"""The verdict stays true, and its next command works, whatever else was asked in between."""
import shlex

from support.case import Case


class FollowUps(Case):
    def setUp(self):
        super().setUp()
        self.git = self.repo()
        self.good = self.git.commit({"test.sh": "true\n"})
        self.run_culprit("run", "sh", "test.sh")
        self.bad = self.git.commit({"test.sh": "echo curl -u bob:Pa55word; exit 139\n"})
        self.other = self.git.commit({"notes": "x"})
        self.run_culprit("run", "sh", "test.sh", status=139)

    def finding(self, kind):
        return next(f for f in self.json("report")["findings"] if f["kind"] == kind)

    def test_a_crash_can_be_bisected_and_its_output_is_masked(self):
        printed = self.text(*shlex.split(self.finding("next")["command"])[1:])
        self.assertEqual(self.finding("commit")["commit"], self.bad)
        self.assertIn("bob:********", printed)

    def test_a_bisection_of_another_command_says_so(self):
        self.text("bisect", "--", "test", "!", "-e", "notes")
        self.assertIn("another command: test", self.finding("commit")["why"])

    def test_the_recipe_starts_at_the_green_run(self):
        self.text("commits", "--good", self.bad)
        self.assertIn(f"git checkout {self.good}", self.text("report"))
        self.assert_refused(["report", "--format", "csv"], "as CSV", status=2)

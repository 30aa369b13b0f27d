"""The commands of doc/ci.md work as they are written."""
import re
import shlex

from support.case import SOURCE, Case


class Recipes(Case):
    def test_a_failure_is_reported_exported_and_opened_elsewhere(self):
        page = (SOURCE / "doc/ci.md").read_text()
        commands = {line.strip() for line in re.findall(r"culprit (\w+ [-\w][^'>`\n]*)", page)}
        self.assertIn("run -- make check", commands)

        git = self.repo()
        git.commit({"Makefile": "check: ; @echo fine\n", ".gitignore": "*.session\n"})
        self.env["CULPRIT_SESSION"] = str(self.folder / "ci.session")
        self.text("run", "--", "make", "check")
        bad = git.commit({"Makefile": "check: ; @echo error: no luck; exit 1\n"})
        self.run_culprit("run", "--", "make", "check", status=2)
        for command in sorted(c for c in commands if c.startswith("report")):
            self.assertIn("no luck", self.text(*shlex.split(command)))

        for command in ("session export failure.session", "session open failure.session"):
            self.assertIn(command, commands)
        self.text("session", "export", "failure.session")
        del self.env["CULPRIT_SESSION"]
        git.git("clone", "-q", ".", "../elsewhere")
        self.text("-C", "../elsewhere", "session", "open", self.folder / "failure.session")
        self.assertEqual(self.json("-C", "../elsewhere", "commits")["commits"][0]["commit"], bad)

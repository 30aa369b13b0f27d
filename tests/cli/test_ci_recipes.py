"""The commands of doc/ci.md work as they are written."""
import re
import shlex
import subprocess

from support.case import SOURCE, Case
from support.stored import files_with


class Recipes(Case):
    def test_a_failure_is_reported_exported_and_opened_elsewhere(self):
        page = (SOURCE / "doc/ci.md").read_text()
        commands = {line.strip() for line in re.findall(r"culprit (\w+ [-\w][^'>`;\n]*)", page)}
        [step] = [shlex.split(command) for command in commands if command.startswith("why ")]
        self.assertIn("--budget", step)
        patch = step[step.index("--output") + 1]
        for recipe in re.findall(r"```(?:yaml|groovy)\n(.*?)```", page, re.S):
            self.assertIn(shlex.join(step), recipe)
            self.assertIn(patch, re.split("(?i)artifact", recipe)[1])

        git = self.repo()
        git.commit({"Makefile": "check: ; @echo fine\n", ".gitignore": "*.session\n"})
        self.env["CULPRIT_SESSION"] = str(self.folder / "ci.session")
        self.text(*step)
        self.assertFalse((self.folder / patch).exists())
        bad = git.commit({"Makefile": "check: ; @echo error: no luck; exit 1\n"})
        self.assertRegex(self.text(*step, status=2), r"(?m)^Change +Makefile:1\n +Proven")
        for command in sorted(c for c in commands if c.startswith("report")):
            self.assertIn("no luck", self.text(*shlex.split(command)))

        for command in ("session export failure.session", "session open failure.session"):
            self.assertIn(command, commands)
        self.text("session", "export", "failure.session")
        del self.env["CULPRIT_SESSION"]
        git.git("clone", "-q", ".", "../elsewhere")
        self.text("-C", "../elsewhere", "session", "open", self.folder / "failure.session")
        self.assertEqual(self.json("-C", "../elsewhere", "commits")["commits"][0]["commit"], bad)
        findings = self.json("-C", "../elsewhere", "report")["findings"]
        (change,) = [each for each in findings if each["kind"] == "change"]
        self.assertEqual((change["certainty"], change["commit"]), ("proven", bad))

        git.git("apply", "--unidiff-zero", patch)
        self.text(*step)

    def test_only_an_export_is_cached_and_its_green_runs_are_baselines(self):
        page = (SOURCE / "doc/ci.md").read_text()
        self.assertNotRegex(page, r"paths?: .*ci\.session")
        restore = re.findall(r"if test -f cached.session.*fi", page)
        self.assertEqual(len(restore), 3)
        self.assertEqual(page.count("culprit session export cached.session"), 3)

        git = self.repo()
        self.env["CULPRIT_SESSION"] = str(self.folder / "ci.session")
        check = "echo error: as ever; echo ghp_$1$1; echo $1\n"
        for status, script in enumerate((check, check + "echo no luck; exit 1\n")):
            git.commit({"check": script, ".gitignore": "*.session\n"})
            value = f"madeUp{status}" * 3
            subprocess.run(restore[0], shell=True, cwd=self.folder, check=True)
            self.text("why", "--", "sh", "check", value, status=status, A_TOKEN=value)
            self.text("session", "export", "cached.session")
            (self.folder / "ci.session").unlink()
            self.assertEqual(files_with(self.home, value), [])

        lines = self.json("--session", "cached.session", "log")["lines"]
        self.assertEqual([line["text"] for line in lines if line["stands_out"]], ["no luck"])

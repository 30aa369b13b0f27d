"""What the tests of each runner's row share."""
import json
import subprocess

from support.case import Case


class RunnerCase(Case):
    def run_tests(self, *command, status=1, **env):
        """The answer of "culprit run", with its failures by name."""
        args = ("run", "--no-session", "--format", "json", "--", *command)
        done = json.loads(self.text(*args, status=status, **env))
        done["failures"] = {failure["name"]: failure for failure in done["failures"]}
        return done

    def shell(self, script):
        """Prepares a project. Only the last command has to succeed."""
        done = subprocess.run(
            ["sh", "-c", script], cwd=self.folder, env=self.env, capture_output=True
        )
        self.assertEqual(done.returncode, 0, done.stderr)

    def read_output(self, output, status=1):
        """The same for a command that only prints this text, or these lines."""
        self.write("output.txt", output)
        return self.run_tests("sh", "-c", f"cat output.txt; exit {status}", status=status)

    def assert_counts(self, answer, passed=0, failed=0, skipped=0):
        self.assertEqual(answer["tests"], {"passed": passed, "failed": failed, "skipped": skipped})

    def assert_failure(self, answer, name, **fields):
        self.assertIn(name, answer["failures"])
        self.assertEqual({key: answer["failures"][name][key] for key in fields}, fields)

    def assert_selects(self, answer, status=1, **env):
        """The command that the answer offers runs the failing tests, and no others."""
        again = self.run_tests("sh", "-c", answer["only_failing"], status=status, **env)
        self.assertEqual(sorted(again["failures"]), sorted(answer["failures"]))
        self.assertEqual(again["tests"]["passed"], 0)

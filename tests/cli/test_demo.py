import re
import subprocess

from support.case import Case


class Demo(Case):
    def test_the_engines_find_the_story_and_nothing_is_left_behind(self):
        answer = self.json("demo")
        self.assertEqual(answer["suspects"]["suspects"][0]["name"], "src/option.c:option_next")
        self.assertEqual(
            [candidate["subject"] for candidate in answer["trace"][0]["candidates"]],
            ["Support options longer than 255 bytes"],
        )
        lines = [line["text"] for line in answer["log"]["lines"]]
        self.assertRegex(lines[0], r"^tests/option.c:\d+: expected \d, got \d")
        self.assertRegex("\n".join(lines[:10]), "overruns")
        self.assertEqual([path for path in self.home.rglob("*") if not path.is_dir()], [])

    def test_it_prints_as_text(self):
        self.assertRegex(
            self.text("demo", "--format", "text"), r"(?s)option_next.*Support options.*overruns"
        )

    def test_the_sample_project_fails_as_recorded_and_its_fix_works(self):
        self.text("demo", "kept")
        project = self.folder / "kept"

        def failures():
            done = subprocess.run(
                ["make", "-s", "check"], cwd=project, env=self.env, text=True, capture_output=True
            )
            self.assertIn("PASS: ", done.stdout)
            return re.findall(r"^FAIL: (.*)", done.stdout, re.M)

        recorded = re.findall(r"^test\tfail\t(.*)", (project / "tests.stacks").read_text(), re.M)
        self.assertCountEqual(failures(), recorded)
        subprocess.run(["git", "checkout", "-q", "fix"], cwd=project, env=self.env, check=True)
        self.assertEqual(failures(), [])

    def test_the_earlier_fix_names_a_commit_that_exists(self):
        self.text("demo", "kept")
        [answer] = self.json("-C", "kept", "trace", "main~8")
        self.assertIn("Count the checksum", answer["fix_subject"])
        self.assertEqual(len(answer["declared"]), 1)

    def test_a_folder_in_use_is_refused(self):
        self.write("mine/file", "x")
        self.assert_refused(["demo", "mine"], "not empty")

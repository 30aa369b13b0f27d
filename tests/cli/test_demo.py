import json
import re
import subprocess

from support.case import Case


class Demo(Case):
    def assert_story(self, answer):
        suspects = [row["name"] for row in answer["suspects"]["suspects"]]
        self.assertIn("src/option.c:option_next", suspects[:2])
        origin = answer["trace"][0]["candidates"][0]
        self.assertEqual(origin["subject"], "Support options longer than 255 bytes")
        lines = [line["text"] for line in answer["log"]["lines"]]
        self.assertRegex(lines[0], r"^tests/option.c:\d+: expected \d, got \d")
        self.assertRegex("\n".join(lines[:10]), "overruns")
        self.assertEqual(answer["commits"]["commits"][0]["subject"], origin["subject"])
        leads = {finding["kind"]: finding["title"] for finding in answer["report"]["findings"]}
        self.assertEqual(leads["function"], "src/option.c:option_next")
        self.assertIn(origin["subject"], leads["commit"])
        self.assertIn(leads["log"], lines[0])
        self.assertTrue(answer["similar"]["matches"])
        self.assertEqual([path for path in self.home.rglob("*") if not path.is_dir()], [])
        return {finding["kind"]: finding for finding in answer["report"]["findings"]}

    def test_the_engines_find_the_story_in_fresh_recordings_and_nothing_is_left_behind(self):
        done = self.run_culprit("demo", "--format", "json")
        self.assertRegex(done.stderr, r"\A(culprit: experiment \d+, .*\n)+\Z")
        self.assertRegex(done.stderr, r"proving: \w{7} without .* passes")
        self.assertRegex(done.stderr, r"reverting in the failing code: .* passes")
        answer = json.loads(done.stdout)
        self.assertEqual(answer["latest"], {"run": 3, "outcome": "red", "status": 2})
        self.assertEqual(answer["suspects"]["failed"], 3)
        change = self.assert_story(answer)["change"]
        self.assertEqual(change["certainty"], "proven")
        self.assertEqual(change["title"], "src/option.c:41 in option_next")
        self.assertRegex(change["diff"], r"(?s)-\tif \(end > it->size\).*\+.* end >= it->size")

    def test_without_a_compiler_it_uses_the_shipped_recordings_and_says_so(self):
        done = self.run_culprit("demo", "--format", "json", PATH=str(self.folder))
        self.assertIn("saved recordings instead, with no proof", done.stderr)
        findings = self.assert_story(json.loads(done.stdout))
        self.assertNotIn("proven", [each.get("certainty") for each in findings.values()])
        self.assertEqual(findings["function"]["title"], "src/option.c:option_next")

    def test_a_compiler_that_fails_is_as_good_as_none(self):
        (self.folder / self.write("cc", "#!/bin/sh\nexit 1\n")).chmod(0o755)
        done = self.run_culprit(
            "demo", "--format", "text", PATH=f"{self.folder}:{self.env['PATH']}"
        )
        self.assertIn("saved recordings instead", done.stderr)
        self.assertRegex(
            done.stdout, r"(?s)option_next.*Support options.*overruns.*The verdict.*Next"
        )

    def test_the_sample_project_fails_as_recorded_and_its_fix_works(self):
        self.text("demo", "kept", PATH=str(self.folder))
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
        self.text("demo", "kept", PATH=str(self.folder))
        [answer] = self.json("-C", "kept", "trace", "main~8")
        self.assertIn("Count the checksum", answer["fix_subject"])
        self.assertEqual(len(answer["declared"]), 1)

    def test_a_folder_in_use_is_refused(self):
        self.write("mine/file", "x")
        self.assert_refused(["demo", "mine"], "not empty")

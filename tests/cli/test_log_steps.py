"""The steps that each CI system and build tool marks in its log. The samples are the fuzzer's."""
import zipfile
from pathlib import Path

from support.case import Case

SEEDS = Path(__file__).parent.parent / "fuzz/seeds/log"
STAMP = "2025-03-21T22:37:00.2534402Z "

STEPS = {
    "github": """1-1 passed Set up job
2-5 unknown Run make lint
6-11 failed Run make check
  8-10 unknown Unit tests
12-13 passed cleanup Run upload
14-14 passed cleanup Post job cleanup
15-15 unknown cleanup Complete job""",
    "azure": """1-1 unknown Linux
2-3 passed Initialize job
4-7 failed Test
8-9 passed cleanup Finalize Job""",
    "gitlab": """1-2 passed Getting source
3-7 failed Executing
  4-5 unknown Dependencies
8-9 unknown cleanup Running after_script""",
    "travis": """1-2 passed npm ci
3-7 failed npm test
9-11 passed cleanup npm run lint""",
    "jenkins": """2-3 passed Build
4-8 failed Test
9-11 unknown cleanup Deploy
12-13 unknown cleanup Declarative: Post Actions""",
    "jenkins-freestyle": """1-2 passed /bin/sh -xe /tmp/1.sh
3-4 failed /bin/sh -xe /tmp/2.sh""",
    "buildkite": """1-1 passed Preparing working directory
2-2 unknown Running commands
3-7 failed Tests
8-8 unknown cleanup Running global pre-exit hook""",
    "buildkit": """1-2 failed [a 1/2] RUN fetch
3-4 passed cleanup [b 1/2] COPY . .
5-7 failed [a 1/2] RUN fetch""",
    "make": """1-2 passed make /w/lib
3-7 failed make /w/src
  4-6 failed make /w/src/ui""",
}


class Steps(Case):
    def outline(self, log):
        return [
            "{0}{first_line}-{last_line} {result} {1}{name}".format(
                "  " * step["depth"], "cleanup " * step["cleanup"], **step
            )
            for step in self.json("log", log)["steps"]
        ]

    def test_each_system_has_its_steps_and_their_results(self):
        for system, steps in STEPS.items():
            with self.subTest(system):
                self.assertEqual(self.outline(SEEDS / f"steps-{system}"), steps.splitlines())

    def test_what_stands_before_each_line_hides_no_step(self):
        for system, prefix in ("jenkins", "11:09:31  "), ("github", "Build\tRun Zig\t"):
            with self.subTest(system):
                lines = (SEEDS / f"steps-{system}").read_text().splitlines()
                log = self.write(system, [prefix + line for line in lines])
                self.assertEqual(self.outline(log), STEPS[system].splitlines())

    def test_the_post_actions_of_jenkins_may_fail_alone(self):
        status, other = "script returned exit code 1", "No test report files were found"
        for condition, own, last, stage in [
            ("always", other, other, "passed"),
            ("success", status, status, "passed"),
            ("always", status, status, "unknown"),
            ("always", other, status, "failed"),
            ("failure", status, status, "failed"),
        ]:
            lines = [
                "[Pipeline] { (Test)", "12 tests", "[Pipeline] }",
                "[Pipeline] { (Declarative: Post Actions)",
                f"Error when executing {condition} post condition:",
                "Also:   org.jenkinsci.plugins.workflow.actions.ErrorAction$ErrorId: 1",
                f"hudson.AbortException: {own}", "[Pipeline] }",
                "[Pipeline] End of Pipeline", f"ERROR: {last}", "Finished: FAILURE",
            ]
            steps = self.json("log", self.write("post", lines))["steps"]
            self.assertEqual([step["result"] for step in steps], [stage, "failed"], lines)

    def test_a_gitlab_runner_may_stamp_its_lines(self):
        lines = [
            "00O section_start:1:get_sources\r\x1b[0K",
            "01O fetched",
            "00O section_end:2:get_sources\r\x1b[0K",
            "00O+section_start:2:step_script\r\x1b[0K",
            "00O+\x1b[0K\x1b[36;1mExecuting\x1b[0;m",
            "01E expected 3, got 4",
            "00O section_end:3:step_script\r\x1b[0K",
            "00O+\x1b[31;1mERROR: Job failed: exit code 1",
        ]
        log = self.write("stamped", [STAMP + line for line in lines])
        self.assertEqual(self.outline(log), ["1-3 passed get_sources", "4-7 failed Executing"])

    def test_a_diff_and_a_backtrace_have_no_steps(self):
        lines = ["--- old", "+++ new", "#1 0x40 in main ()", "~~~ a fence", "[x] done", "make it"]
        self.assertEqual(self.outline(self.write("plain", lines)), [])

    def test_directories_that_are_made_side_by_side_have_no_result(self):
        lines = [f"make[1]: Entering directory '{name}'" for name in "ab"]
        lines += ["a/x.c:1: error: no", "make[1]: Leaving directory 'b'"]
        self.assertEqual(
            self.outline(self.write("jobs", lines)), ["1-1 unknown make a", "2-4 unknown make b"]
        )

    def test_a_travis_command_that_ends_the_log_has_failed(self):
        log = self.write("cut", ["travis_time:start:0a", "$ ./configure", "no compiler"])
        self.assertEqual(self.outline(log), ["2-3 failed ./configure"])

    def test_a_file_of_an_archive_is_a_step(self):
        path = Path(self.folder) / "logs.zip"
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("job/2_Build.txt", f"{STAMP}##[group]Run make\n{STAMP}built\n")
            archive.writestr("job/3_Test.txt", f"{STAMP}##[group]Run it\n{STAMP}##[error]no\n")
        self.assertEqual(self.outline(path), ["1-2 passed Build", "1-2 failed Test"])

    def test_the_text_names_the_failed_step(self):
        text = self.text("log", SEEDS / "steps-github")
        self.assertRegex(text, r"Failed step, at lines 6-11 of \S+:\sRun\smake\scheck")

"""culprit report: one verdict, in four formats."""
import json
import re
import sqlite3
import subprocess
from pathlib import Path

from support.case import CULPRIT, Case

CHECK = ["sh", "check.sh"]
SOUND = "def parse_size(text):\n    return int(text)\n\n\ndef shout(text):\n    return text\n"
BROKEN = SOUND.replace("int(text)", "int(text) // 0")
TESTS = """\
import os
import unittest

import sizes


class Sizes(unittest.TestCase):
    def test_parse(self):
        self.assertEqual(sizes.parse_size("3"), 3)

    def test_shout(self):
        self.assertEqual(sizes.shout("b" if os.path.exists("../whim") else "a"), "a")
"""
TOKEN = "ghp_" + "a1B2" * 9
FORMATS = ("text", "markdown", "json", "sarif")


class Report(Case):
    def findings(self, kind, *args):
        return [each for each in self.json("report", *args)["findings"] if each["kind"] == kind]

    def causes(self):
        return [each["cause"] for each in self.findings("machine")]

    def fail_with(self, *lines, passed=None):
        self.write("red.log", ["start", *lines])
        self.write("green.log", ["start", *(passed or []), "done"])
        self.text("log", "red.log", "--passed", "green.log")

    def type_in(self, command, folder=None):
        path = f"{Path(CULPRIT).parent}:{self.env['PATH']}"
        return subprocess.run(
            command,
            shell=True,
            cwd=folder or self.folder,
            env={**self.env, "PATH": path},
            capture_output=True,
            text=True,
        )


class Regression(Report):
    def start(self, is_green_recorded=True):
        self.git = self.repo()
        script = "exec python3 -B -m unittest test_sizes\n"
        self.git.commit({"sizes.py": SOUND, "test_sizes.py": TESTS, "check.sh": script}, "Start")
        if is_green_recorded:
            self.text("run", "--", *CHECK)

    def break_it(self, **options):
        self.start(**options)
        self.git.commit({"a.txt": "one\n"}, "Add a list")
        self.culprit = self.git.commit({"sizes.py": BROKEN}, "Round sizes")
        self.latest = self.git.commit({"a.txt": "two\n"}, "Change the list")
        self.summary = self.run_culprit("run", "--", *CHECK, status=1).stderr

    def mark(self, mark, subject, name):
        (path,) = self.home.rglob("*.session")
        with sqlite3.connect(path) as db:
            db.execute(
                "INSERT INTO marks VALUES (NULL, ?, ?, ?, '', 'user', 1, NULL)",
                (mark == "confirmed", subject, name),
            )
        db.close()

    def test_names_the_function_the_commit_and_the_line(self):
        self.break_it()
        report = self.json("report")
        self.assertEqual((report["status"], report["commit"]), (1, self.latest))
        self.assertEqual(len(report["failing_tests"]), 1)
        kinds = [each["kind"] for each in report["findings"]]
        story = [each["kind"] for each in report["findings"] if not each.get("aside")]
        self.assertEqual(story, ["failure", "test", "change", "function", "commit", "next"])
        change, function, commit = report["findings"][2:5]
        (line,) = self.findings("log")
        self.assertEqual(change["title"], "sizes.py:2 in parse_size")
        self.assertEqual(change["commit"], self.culprit)
        self.assertIn("+    return int(text) // 0", change["diff"])
        for finding in (change, function, commit):
            opening = {"guess": "A guess", "likely": "Likely"}[finding["certainty"]]
            self.assertTrue(finding["why"].startswith(opening), finding["why"])
        self.assertIn("not yet tested", change["why"])
        self.assertIn(f"By {commit['author']}, ", commit["why"])
        self.assertEqual(self.text("report").count("ZeroDivisionError"), 1)
        self.assertEqual((function["title"], function["line"]), ("sizes.py:parse_size", 1))
        self.assertEqual(commit["commit"], self.culprit)
        self.assertIn("ZeroDivisionError", line["quote"])
        self.assertEqual((line["path"], line["line"]), ("sizes.py", 2))
        self.assertEqual(kinds.count("agreement"), 2)

    def test_the_commit_wrote_a_function_whose_name_is_a_plain_word(self):
        def renamed(text):
            return text.replace("parse_size", "parse")

        self.start(is_green_recorded=False)
        self.git.commit({"sizes.py": renamed(SOUND), "test_sizes.py": renamed(TESTS)}, "Rename")
        self.text("run", "--", *CHECK)
        self.git.commit({"sizes.py": renamed(BROKEN)}, "Round sizes")
        self.text("run", "--", *CHECK, status=1)
        for _ in ("computed", "saved"):
            sentences = [finding["why"] for finding in self.findings("agreement")]
            self.assertIn("The commit wrote lines of parse.", sentences)
            self.text("commits")

    def test_saved_results_give_the_verdict_that_fresh_ones_do(self):
        self.break_it()
        fresh = self.json("report")
        for command in ("suspects", "log", "commits", "similar"):
            self.text(command)
        self.assertEqual(self.json("report"), fresh)

    def test_a_folder_or_a_command_may_have_the_words_of_a_run_s_title(self):
        self.start(is_green_recorded=False)
        folder = self.folder / "a run -- b"
        folder.mkdir()
        self.text("-C", folder, "run", "--", "sh", "-c", "false run -- x", status=1)
        report = self.json("report")
        self.assertEqual(report["command"], "sh -c 'false run -- x'")
        self.assertIn(f"culprit -C 'a run -- b' run -- {report['command']}", report["reproduce"])

    def test_the_answer_fits_the_first_screen(self):
        self.break_it()
        lines = self.text("report").splitlines()
        self.assertLessEqual(max(map(len, lines)), 80)
        blame = self.summary[self.summary.index("\nChange ") :].splitlines()[1:-1]
        self.assertEqual([line for line in blame if line not in lines], [])
        self.assertLess([line[:4] for line in lines].index("Next"), 23)

    def test_the_next_command_confirms_the_commit(self):
        for is_green_recorded in (True, False):
            with self.subTest(is_green_recorded=is_green_recorded):
                self.setUp()
                self.break_it(is_green_recorded=is_green_recorded)
                done = self.type_in(self.findings("next")[0]["command"])
                self.assertEqual(done.returncode, 0, done.stderr)
                (commit,) = self.findings("commit")
                self.assertEqual((commit["commit"], commit["confirmed"]), (self.culprit, True))
                self.assertIn("// 0", self.type_in(self.findings("next")[0]["command"]).stdout)

    def test_the_commands_reproduce_it_in_another_clone(self):
        self.break_it()
        clone = self.home / "clone"
        self.git.git("clone", str(self.folder), str(clone))
        done = self.type_in("\n".join(self.json("report")["reproduce"]), clone)
        self.assertRegex(done.stdout, rf"Commit +{self.culprit[:7]} Round sizes")

    def test_a_remark_among_the_commands_is_never_run(self):
        self.break_it()
        self.git.git("remote", "add", "origin", str(self.folder))
        self.git.git("update-ref", "refs/remotes/origin/main", self.culprit)
        commands = self.text("report").partition("root\n")[2]
        self.assertIn("pushed", commands)
        self.assertNotIn("not found", self.type_in(commands).stderr)

    def test_marks_overrule_the_rankings_and_sit_beneath_with_notes(self):
        self.break_it()
        self.text("note", "ask about rounding")
        self.mark("ruled out", "function", "sizes.py:parse_size")
        self.mark("ruled out", "commit", self.culprit)
        self.assertNotIn("sizes.py:parse_size", [f["title"] for f in self.findings("function")])
        self.assertNotEqual(self.findings("commit")[0]["commit"], self.culprit)
        self.mark("confirmed", "commit", self.latest)
        self.assertEqual(self.findings("commit")[0]["commit"], self.latest)
        self.assertRegex(self.text("report"), r"(?s)Next.*Ruled out.*Confirmed.*ask about")

    def test_a_mark_moves_the_change_the_function_and_the_commit_together(self):
        self.break_it()
        other = self.git.commit({"sizes.py": BROKEN.replace("n text", "n text[:]")}, "Copy text")
        self.text("run", "--", *CHECK, status=1)
        (session,) = self.home.rglob("*.session")

        def story():
            rows = {row["kind"]: row for row in self.json("report")["findings"]}
            return rows["change"]["line"], rows["function"]["title"], rows["commit"]["commit"]

        self.assertEqual(story(), (2, "sizes.py:parse_size", self.culprit))
        for mark in (
            ("ruled out", "function", "sizes.py:parse_size"),
            ("ruled out", "commit", self.culprit),
            ("ruled out", "hunks", f"{self.culprit}:sizes.py:2-2"),
            ("confirmed", "function", "sizes.py:shout"),
            ("confirmed", "commit", other),
            ("confirmed", "hunks", f"{other}:sizes.py:6-6"),
        ):
            with self.subTest(mark):
                with sqlite3.connect(session) as db:
                    db.execute("DELETE FROM marks")
                self.mark(*mark)
                self.assertEqual(story(), (6, "sizes.py:shout", other))

    def test_a_commit_confirmed_for_an_earlier_failure_does_not_count(self):
        self.break_it()
        self.mark("confirmed", "commit", self.culprit)
        self.git.commit({"sizes.py": SOUND}, "Mend sizes")
        self.text("run", "--", *CHECK)
        again = self.git.commit({"sizes.py": BROKEN}, "Round again")
        self.text("run", "--", *CHECK, status=1)
        (commit,) = self.findings("commit")
        self.assertEqual((commit["commit"], commit.get("confirmed")), (again, None))

    def test_a_green_run_points_to_the_last_red_one(self):
        self.break_it()
        self.git.commit({"sizes.py": SOUND}, "Mend sizes")
        self.text("run", "--", *CHECK)
        report = self.json("report")
        self.assertEqual(report["reproduce"], [])
        success, following = report["findings"]
        self.assertEqual(success["kind"], "success")
        self.assertIn("parse_size", self.type_in(following["command"]).stdout)

    def test_a_test_that_turns_on_one_clean_commit_is_flaky(self):
        self.start()
        (self.home / "whim").touch()
        self.text("run", "--", *CHECK, status=1)
        (flaky,) = self.findings("machine")
        self.assertEqual(flaky["cause"], "flaky")
        self.assertRegex("".join(flaky["tests"]), r"test_shout$")

    def test_an_uncommitted_change_is_not_flakiness(self):
        self.start()
        self.write("sizes.py", BROKEN)
        self.text("run", "--", *CHECK, status=1)
        self.assertEqual(self.causes(), [])
        self.assertIn("// 0", self.type_in(self.findings("next")[0]["command"]).stdout)


class Story(Report):
    def record(self, *lines, status=1):
        self.write("../output", list(lines))
        self.text("run", "--", "sh", "-c", "cat ../output; exit $S", status=status, S=str(status))

    def story(self):
        findings = self.json("report")["findings"]
        return {each["kind"]: each for each in findings if not each.get("aside")}

    def test_one_failing_test_and_nothing_else_names_no_function(self):
        self.repo().commit({"a.c": "int one(void) { return 1; }\n"})
        self.text("report", self.write("s", "test\tfail\tcheck\na.c:one\n"))
        self.assertEqual(self.findings("function") + self.findings("change"), [])
        self.assertRegex(self.text("report"), r"Missing +No function: no test passes")

    def test_a_line_of_the_build_does_not_speak_for_a_silent_test(self):
        noise = "configure.ac:5: error: required file './missing' not found"
        self.record(noise, "1..2", "ok 1 - square", "not ok 2 - oblong")
        self.assertEqual(self.json("report")["failing_tests"], ["oblong"])
        self.assertEqual(self.findings("log"), [])

    def test_a_leak_is_no_crash_and_is_placed_past_the_allocator(self):
        self.repo().commit({"mem.c": "\n", "list.c": "\n"})
        start = [
            "==7==ERROR: LeakSanitizer: detected memory leaks",
            "",
            "Direct leak of 16 byte(s) in 1 object(s) allocated from:",
            f"    #0 0x55986d264d63 in xrealloc {self.folder}/mem.c:23",
        ]
        end = ["", "SUMMARY: AddressSanitizer: 16 byte(s) leaked in 1 allocation(s)."]
        self.record(*start, f"    #1 0x55986d2b59bf in list_grow {self.folder}/list.c:8", *end)
        story = self.story()
        self.assertNotIn("crash", story)
        self.assertIn("allocated at list.c:8 in list_grow", story["test"]["why"])

        self.record(*start, *end)
        self.assertIn("fast_unwind_on_malloc=0", self.story()["test"]["why"])
        self.assertNotIn("path", self.story()["test"])

    def test_a_similar_bug_is_a_fix_that_shares_the_error(self):
        git = self.repo()
        git.commit({"a": "1"}, "Fix a failed test of the parser")
        git.commit({"a": "2"}, "Document a checksum overflow on jumbo frames")
        failure = "error: test failed: checksum overflow on jumbo frames"
        self.record(failure)
        self.assertNotIn("similar", self.story())
        fix = git.commit({"a": "3"}, "Fix checksum overflow on jumbo frames")
        git.commit({"a": "4"}, "Go on")
        self.record("fine", status=0)
        self.record(failure)
        self.assertEqual(self.story()["similar"]["commit"], fix)

    def test_the_commands_keep_the_options_and_the_baseline(self):
        self.repo().commit({"a": "1"})
        script = ["sh", "-c", "test ! -e ../broken"]
        self.text("run", "--", *script)
        self.write("../broken", "")
        self.text("run", "--timeout", 50, "--case", "t_*", "--", *script, status=1)
        self.assertEqual(self.json("session", "runs")["runs"][-1]["baselines"], [1])
        self.assertIn("run --case 't_*' --timeout 50 -- sh", self.json("report")["reproduce"][-2])

    def test_a_pull_request_s_report_works_in_another_clone(self):
        origin = self.repo(self.home / "origin")
        origin.commit({"t.sh": "true\n"})
        origin.git("checkout", "-qb", "topic")
        bad = origin.commit({"t.sh": "echo t.sh:1: error: no; false\n"}, "Break @it")
        origin.git("checkout", "-q", "-")
        base = origin.commit({"a": "1"})
        job, other = self.home / "job", self.home / "other"
        for clone in job, other:
            origin.git("clone", "-q", ".", str(clone))

        def in_job(*words):
            return origin.git("-C", str(job), *words)

        in_job("checkout", "-q", "--detach")
        self.text("-C", job, "run", "--", "sh", "t.sh")
        in_job("commit", "-q", "--allow-empty", "-m", "Only here")
        self.text("-C", job, "run", "--", "sh", "t.sh")
        in_job("checkout", "-q", base)
        in_job("merge", "-q", "--no-edit", "origin/topic")
        in_job("update-ref", "refs/remotes/pull/1/merge", "HEAD")
        in_job("remote", "set-url", "origin", "https://me:sesame@github.com/o/n.git")
        self.text("-C", job, "run", "--", "sh", "t.sh", status=1)

        page = self.text("-C", job, "report", "--format", "markdown")
        self.assertIn(f"[`{bad[:7]} Break @it`](https://github.com/o/n/commit/{bad})", page)
        self.assertRegex(page, r"\]\(https://github.com/o/n/blob/\w{40}/t.sh#L1\)")
        self.assertIn("culprit why -- sh t.sh", page)
        self.assertNotRegex(page, rf"sesame|--run|{self.home}")
        commands = self.json("-C", job, "report")["reproduce"]
        self.assertEqual(set(re.findall(r"\w{40}", " ".join(commands))), {base, bad})
        identity = "git config user.name a; git config user.email a@example.invalid"
        done = self.type_in("\n".join([identity, *commands]), other)
        self.assertRegex(done.stdout, rf"Commit +{bad[:7]} Break")

    def test_sarif_has_no_result_without_a_line(self):
        self.repo().commit({"a.c": "1\n"})
        self.record("make: *** [check] Error 2", status=2)
        (run,) = json.loads(self.text("report", "--format", "sarif"))["runs"]
        self.assertEqual(run["results"], [])
        self.assertIn("Error 2", str(run["invocations"]))


class Machine(Report):
    def test_each_shortage_comes_first_with_its_line(self):
        for cause, line in [
            ("memory", "virtual memory exhausted: Cannot allocate memory"),
            ("memory", "Caused by: java.lang.OutOfMemoryError: Java heap space"),
            ("disk", "cp: error writing 'a.o': No space left on device"),
            ("timeout", "1/3 Test #1: ring .....***Timeout  10.01 sec"),
            ("killed", "cc: fatal error: Killed signal terminated program cc1"),
        ]:
            with self.subTest(line):
                self.fail_with(line)
                found = self.json("report")["findings"][1]
                self.assertEqual((found["cause"], found["log_line"]), (cause, 2))
                self.assertEqual(found["quote"], line)

    def test_look_alikes_raise_no_alarm(self):
        self.fail_with(
            " > git fetch # timeout=10",
            ">> Generated 9 mutations Killed 7 (78%)",
            "ok 4 - reports No space left on device",
            "    raise MemoryError",
            "AssertionError: 'Cannot allocate memory' not raised",
            "PASS: test_out_of_memory",
        )
        self.assertEqual(self.causes(), [])

    def test_what_a_passing_run_says_too_is_no_cause(self):
        self.fail_with("try 7: No space left on device", passed=["try 2: No space left on device"])
        self.assertEqual(self.causes(), [])

    def test_a_status_can_tell(self):
        self.text("run", "--", "sh", "-c", "exit 124", status=124)
        self.assertEqual(self.causes(), ["timeout"])

    def test_only_a_tool_that_changed_is_named(self):
        banner = "platform linux -- Python {}, pytest-7.2.1, pluggy-1.0.0"
        self.fail_with(
            banner.format("3.12.1"),
            "cmake version 3.25.1",
            "Building ringd version 2.0",
            passed=[banner.format("3.11.2"), "cmake version 3.25.1", "Building ringd version 1.9"],
        )
        (found,) = self.findings("machine")
        self.assertRegex(found["why"], r"Python was 3\.11\.2 .* now 3\.12\.1")


class Formats(Report):
    def test_with_no_run_every_format_prints(self):
        for name in FORMATS:
            self.assertIn("No run is recorded", self.text("report", "--format", name))
        self.assertEqual(self.type_in(self.findings("next")[0]["command"]).returncode, 0)

    def test_what_cannot_answer_is_missing_and_hides_nothing(self):
        self.fail_with("error: no such thing")
        missing = {each["engine"]: each["why"] for each in self.findings("missing")}
        self.assertIn("no stacks", missing["suspects"])
        self.assertIn("not a git repository", missing["commits"])
        self.assertEqual(self.findings("log")[0]["quote"], "error: no such thing")

    def test_an_unknown_run_is_refused(self):
        self.fail_with("error: no such thing")
        self.assert_refused(["report", "--run", "9"], "9")

    def test_only_report_takes_sarif(self):
        self.assert_refused(["note", "--format", "sarif"], "culprit report", status=2)

    def test_secrets_are_masked_everywhere(self):
        script = f"echo error: cannot log in with {TOKEN}; exit 1"
        self.text("run", "--", "sh", "-c", script, status=1)
        self.text("note", f"it is {TOKEN}")
        for name in FORMATS:
            text = self.text("report", "--format", name)
            self.assertIn("cannot log in with ********", text)
            self.assertNotIn("a1B2", text)

    def test_markdown_keeps_other_peoples_text_in_code(self):
        words = "@name #12 GH-3 <b>x</b> [a](b) www.example.com http://example.com/ :smile: `q"
        self.fail_with(f"error: {words}")
        self.text("note", words)
        text = self.text("report", "--format", "markdown")
        prose = re.sub(r"(?s)(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)", "", text)
        for word in words.split():
            self.assertIn(word, text)
            self.assertNotIn(word, prose)

    def test_a_long_command_is_wrapped_as_a_shell_joins_it(self):
        words = [f"it's word {number}" for number in range(12)] + ["two\nlines"]
        self.text("run", "--", "sh", "-c", 'printf "%s|" "$@"; exit 1', "sh", *words, status=1)
        text = self.text("report")
        self.assertLessEqual(max(map(len, text.splitlines())), 80)
        done = self.type_in(text.partition("root\n")[2])
        self.assertIn("|".join(words), done.stdout)

    def test_a_long_line_keeps_its_start_and_its_end(self):
        self.fail_with("error: " + "漢字 " * 90 + "is the cause")
        self.assertRegex(self.text("report"), r"Log +error: .*\n +\.\.\..{,46} is the cause\n")

    def test_sarif_places_are_encoded_relative_uris(self):
        self.repo().commit({"é/a#1.c": "int x = y;\n"})
        self.fail_with(f"{self.folder}/é/a#1.c:1:9: error: 'y' undeclared [-Wall] {{0}}")
        sarif = json.loads(self.text("report", "--format", "sarif"))
        self.assertEqual(sarif["version"], "2.1.0")
        (result,) = [each for each in sarif["runs"][0]["results"] if each["ruleId"] == "test"]
        place = result["locations"][0]["physicalLocation"]
        self.assertEqual(place["artifactLocation"]["uri"], "%C3%A9/a%231.c")
        self.assertEqual(place["region"], {"startLine": 1})
        self.assertIn(r"\[-Wall\] {{0}}", result["message"]["text"])

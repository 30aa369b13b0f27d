"""automake, CTest and meson: the logs that they hide, their verdicts and their selections."""
from support.runners import RunnerCase

TAP = "echo 1..2; echo ok 1 - one; echo not ok 2 - two; echo '# x.c:3: expected 5, got 4'"


class Automake(RunnerCase):
    def project(self, makefiles, scripts):
        self.write(
            "configure.ac",
            [
                "AC_INIT([p],[1])",
                "AM_INIT_AUTOMAKE([foreign])",
                "AC_REQUIRE_AUX_FILE([tap-driver.sh])",
                f"AC_CONFIG_FILES([{' '.join(makefiles)}])",
                "AC_OUTPUT",
            ],
        )
        for name, lines in makefiles.items():
            self.write(f"{name}.am", lines)
        for name, body in scripts.items():
            self.write(name, ["#!/bin/sh", body])
        self.write("sub/lib.c", "")
        self.shell(
            f"chmod +x {' '.join(scripts)}; aclocal; autoconf; automake -a; "
            "mkdir b; cd b; ../configure"
        )

    def test_a_recursive_build_in_another_folder(self):
        self.project(
            {
                "Makefile": [
                    "SUBDIRS = sub",
                    "TEST_EXTENSIONS = .sh .tap",
                    "TAP_LOG_DRIVER = $(SHELL) $(top_srcdir)/tap-driver.sh",
                    "TESTS = a.sh t/crash.sh t/skip.sh t/known.sh t/mended.sh t/p.tap t/short.tap",
                    "XFAIL_TESTS = t/known.sh t/mended.sh",
                ],
                "sub/Makefile": ["TESTS = a.sh b.sh"],
            },
            {
                "a.sh": "true",
                "t/crash.sh": "kill -SEGV $$",
                "t/skip.sh": "exit 77",
                "t/known.sh": "false",
                "t/mended.sh": "true",
                "t/p.tap": TAP,
                "t/short.tap": "echo 1..2; echo ok 1",
                "sub/a.sh": "echo '../../sub/lib.c:7: error: count is 3, expected 4'; exit 1",
                "sub/b.sh": "true",
            },
        )
        answer = self.run_tests("make", "-k", "-C", "b", "check", status=2)
        self.assert_counts(answer, passed=2, failed=5, skipped=2)
        self.assert_failure(answer, "sub/a.sh", runner="automake", path="sub/lib.c", line=7)
        self.assertIn("count is 3, expected 4", answer["failures"]["sub/a.sh"]["message"])
        self.assertRegex(answer["failures"]["sub/a.sh"]["log"], r"b/sub/a\.sh\.log$")
        self.assert_failure(answer, "t/crash.sh", signature="SIGSEGV")
        self.assert_failure(answer, "t/mended.sh", signature="unexpected pass")
        self.assert_failure(answer, "t/p.tap/two", path="x.c", line=3)
        self.assertIn("too few tests", answer["failures"]["t/short.tap"]["message"])
        self.assert_selects(answer, status=2)

        scripted = self.run_tests("sh", "-c", "cd b && make -sk check", status=2)
        self.assertEqual(sorted(scripted["failures"]), sorted(answer["failures"]))
        self.assert_selects(scripted, status=2)

        self.shell("make -k -C b check VERBOSE=1 >saved 2>&1; rm -r b")
        saved = self.run_tests("sh", "-c", "cat saved; exit 1")
        self.assertEqual(sorted(saved["failures"]), sorted(answer["failures"]))
        self.assertEqual(saved["tests"], answer["tests"])
        self.assert_failure(saved, "sub/a.sh", line=7, log=None)

    def test_only_the_result_lines(self):
        answer = self.read_output(["PASS: a", "FAIL: t/b", "XFAIL: c", "# XFAIL: 1"])
        self.assert_counts(answer, passed=1, failed=1, skipped=1)
        self.assert_failure(answer, "t/b", runner="automake", message=None)
        self.assertTrue(answer["only_failing"].startswith("MAKEFLAGS=TESTS=t/b "))

    def test_result_lines_count_whatever_lies_between_them_and_however_they_end(self):
        apart = self.read_output(["PASS: frame", "option.c:2: expected 0", "FAIL: option"])
        self.assert_counts(apart, passed=1, failed=1)
        self.assert_counts(self.read_output(["PASS: frame", "PASS: option"], status=0), passed=2)

    def test_a_name_in_a_log_does_not_reach_a_shell(self):
        answer = self.read_output(["FAIL: a;reboot", "# XFAIL: 0"])
        self.assertEqual((list(answer["failures"]), answer["only_failing"]), (["a;reboot"], None))


class CTest(RunnerCase):
    def project(self, *tests):
        lines = ["cmake_minimum_required(VERSION 3.20)", "project(p NONE)", "enable_testing()"]
        for number, (name, script, properties) in enumerate(tests):
            self.write(f"{number}.sh", script)
            lines.append(f'add_test(NAME "{name}" COMMAND sh ${{CMAKE_SOURCE_DIR}}/{number}.sh)')
            if properties:
                lines.append(f'set_tests_properties("{name}" PROPERTIES {properties})')
        self.write("CMakeLists.txt", lines)
        self.shell("cmake -S . -B b")

    def test_verdicts_and_output_however_it_is_printed(self):
        self.project(
            ("bad 1", "true", ""),
            ("bad [1]", "echo 'a.c:3: expected 4'; exit 1", ""),
            ("skip", "exit 4", "SKIP_RETURN_CODE 4"),
            ("will", "false", "WILL_FAIL 1"),
            ("off", "false", "DISABLED 1"),
            ("setup", "false", "FIXTURES_SETUP db"),
            ("needs", "true", "FIXTURES_REQUIRED db"),
            ("slow", "exec sleep 60", "TIMEOUT 0.1"),
            ("segv", "kill -SEGV $$", ""),
            ("mute", "true", "PASS_REGULAR_EXPRESSION hello"),
            ("tap", TAP + "; false", ""),
        )
        for flags in ([], ["--output-on-failure", "-j3"], ["-V"]):
            answer = self.run_tests("ctest", "--test-dir", "b", *flags, status=8)
            self.shell(f"ctest --test-dir b {' '.join(flags)} >saved; rm -r b/Testing")
            saved = self.run_tests("sh", "-c", "cat saved; exit 1")
            for each in (answer, saved) if flags else (answer,):
                self.assert_counts(each, passed=2, failed=7, skipped=2)
                self.assert_failure(each, "bad [1]", message="a.c:3: expected 4", line=3)
                self.assert_failure(each, "needs", signature="not run")
                self.assert_failure(each, "slow", signature="timeout")
                self.assert_failure(each, "segv", signature="SIGSEGV")
                self.assertRegex(each["failures"]["mute"]["message"], "^Required regular expr")
                self.assert_failure(each, "tap/two", runner="CTest")
            self.assertEqual(bool(answer["failures"]["bad [1]"]["log"]), not flags)
        self.assert_selects(self.run_tests("ctest", "--test-dir", "b", "-R", "bad", status=8), 8)
        self.assert_selects(self.run_tests("make", "-C", "b", "test", status=2), status=2)

    def test_the_last_attempt_decides(self):
        self.project(("flaky", "mkdir once && exit 1; rmdir once", ""), ("bad", "false", ""))
        for flags in ([], ["-Q"]):
            command = ("ctest", "--test-dir", "b", "--repeat", "until-pass:2", *flags)
            answer = self.run_tests(*command, status=8)
            self.assert_counts(answer, passed=1, failed=1)
            self.assert_failure(answer, "bad", runner="CTest")

    def test_a_case_in_the_middle_of_a_long_output(self):
        filler = "yes '# filler' | head -30000"
        self.project(("long", f"echo 1..3; echo ok 1; {filler}; echo not ok 2 - mid; "
                      f"echo ok 3; {filler}; false", ""))
        answer = self.run_tests("ctest", "--test-dir", "b", status=8)
        self.assertEqual(list(answer["failures"]), ["long/mid"])


class Meson(RunnerCase):
    def test_verdicts_selection_and_a_saved_log(self):
        self.write("a.c", "")
        self.write(
            "meson.build",
            [
                "project('p')",
                "sh = find_program('sh')",
                "test('bad', sh, args: ['-c', 'true'])",
                "test('bad: one', sh, args: ['-c', 'echo ../a.c:3: expected 4 >&2; false'],",
                "     suite: 'unit')",
                "test('skip', sh, args: ['-c', 'exit 77'])",
                "test('known', sh, args: ['-c', 'false'], should_fail: true)",
                "test('mended', sh, args: ['-c', 'true'], should_fail: true)",
                "test('segv', sh, args: ['-c', 'kill -SEGV $$'])",
            ],
        )
        self.shell("meson setup b")
        answer = self.run_tests("ninja", "-C", "b", "test")
        self.assert_selects(answer, status=3)
        self.shell("meson test -C b --print-errorlogs >saved; rm -r b")
        saved = self.run_tests("sh", "-c", "cat saved; exit 1")
        for each, path in ((answer, "a.c"), (saved, "../a.c")):
            self.assert_counts(each, passed=1, failed=3, skipped=2)
            found = {name.split()[-1].split(":")[-1]: it for name, it in each["failures"].items()}
            self.assertEqual((found["one"]["path"], found["one"]["line"]), (path, 3))
            self.assertEqual(found["mended"]["signature"], "unexpected pass")
            self.assertEqual(found["segv"]["signature"], "SIGSEGV")

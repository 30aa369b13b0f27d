"""The results in JUnit XML, whichever runner wrote it."""
import os

from support.runners import RunnerCase

REPORT = """<?xml version="1.0" encoding="UTF-8"?>
<testsuites><testsuite name="all">
<testcase classname="shape" name="square"><system-out>fine</system-out></testcase>
<testcase classname="shape" name="oblong" file="tests/shape.lua" line="7">
  <system-out>&#27;[31mdrawing&#27;[0m</system-out>
  <failure type="AssertionError" message="expected 6,&#10;  got 4"/>
  <rerunFailure message="again"><system-out>second try</system-out></rerunFailure>
</testcase>
<testcase classname="shape" name="cube" file="tests/shape.lua" line="20">
  <error message="no depth">tests/shape.lua:23: in cube</error>
</testcase>
<testcase classname="shape" name="flaky"><flakyFailure message="once"/></testcase>
<testcase classname="shape" name="circle"><skipped/></testcase>
<testcase classname="shape" name="allowed"><failure/><skipped/></testcase>
<testcase classname="shape" name="off" status="notrun"/>
</testsuite></testsuites>
"""


def suite(name, *inside):
    return f'<testsuite name="{name}">{"".join(inside)}</testsuite>'


FAILS, PASSES = '<testcase name="empty"><failure/></testcase>', '<testcase name="empty"/>'


class JUnitXml(RunnerCase):
    def read_files(self, *reports, status=1):
        for number, report in enumerate(reports):
            self.write(f"out/{number}.txt", report)
        script = f"for f in out/*.txt; do cp $f $f.xml; done; exit {status}"
        return self.run_tests("sh", "-c", script, status=status)

    def test_outcomes_messages_and_places_in_a_file_or_in_the_output(self):
        for answer in (self.read_output("building\n" + REPORT + "done\n"), self.read_files(REPORT)):
            self.assert_counts(answer, passed=2, failed=2, skipped=3)
            message = "AssertionError: expected 6, got 4"
            place = {"runner": "JUnit XML", "path": "tests/shape.lua"}
            self.assert_failure(answer, "shape.oblong", message=message, line=7, **place)
            self.assert_failure(answer, "shape.cube", message="no depth", line=23, **place)

    def test_namesakes_are_told_apart_by_their_suites(self):
        nested = suite("io", suite("reader", FAILS), suite("writer", PASSES))
        answer = self.read_files(nested, suite("net", FAILS))
        self.assert_counts(answer, passed=1, failed=2)
        self.assertEqual(list(answer["failures"]), ["io.reader.empty", "net.empty"])

    def test_a_repeated_case_is_a_retry_only_if_the_command_succeeded(self):
        self.assert_counts(self.read_files(suite("io", FAILS, PASSES)), failed=1)
        self.assert_counts(self.read_files(suite("io", FAILS, PASSES), status=0), passed=1)

    def test_broken_files_and_other_xml_are_passed_over(self):
        answer = self.read_files(REPORT[:-20], "<coverage/>", suite("io", FAILS).encode("utf-16"))
        self.assert_counts(answer, failed=1)
        self.assertEqual(list(answer["failures"]), ["empty"])

    def test_a_report_may_be_one_long_line_and_quote_another_runner(self):
        cases = [f'<testcase name="case {number}"/>' for number in range(5000)]
        quoted = "<system-out>\n1..1\nnot ok 1 - quoted\n</system-out>"
        answer = self.read_output(suite("io", *cases, FAILS, quoted))
        self.assert_counts(answer, passed=5000, failed=1)
        self.assertEqual(list(answer["failures"]), ["empty"])

    def test_pytest_writes_one(self):
        self.write("test_m.py", ["def test_a():", "    assert 1 + 1 == 3", "def test_b(): pass"])
        script = f"/usr/bin/python3 -m pytest --junitxml=r.xml >{os.devnull}"
        answer = self.run_tests("sh", "-c", script)
        self.assert_counts(answer, passed=1, failed=1)
        message = "assert (1 + 1) == 3"
        self.assert_failure(answer, "test_m.test_a", message=message, path="test_m.py", line=2)

"""The results of node --test, Jest, Vitest and Mocha."""
import json
import shlex

from support.runners import RunnerCase

TESTS = [
    'const { describe, it, before } = require("node:test"), assert = require("assert");',
    'const { area } = require("./shape.js");',
    'describe("shape", () => { describe("flat (2d)", () => {',
    '  it("adds #1", () => assert.strictEqual(4, 6));',
    '  it("adds #1 again", () => {});',
    '  it("throws", () => { area() });',
    '  it("later", { todo: true }, () => { throw 1 });',
    "}) });",
    'describe("stored", () => {',
    '  before(() => { throw new RangeError("no room") });',
    '  it("loads", () => {});',
    "});",
]


class Node(RunnerCase):
    def test_both_reporters_directly_and_under_npm(self):
        self.write("shape.js", "exports.area = function area(shape) { return shape.side }\n")
        self.write("a.test.js", TESTS)
        scripts = {"test": "node --test --test-reporter=spec"}
        self.write("package.json", json.dumps({"scripts": scripts}))
        self.env["npm_config_update_notifier"] = "false"
        for command in (["node", "--test", "--test-reporter=tap", "a.test.js"], ["npm", "test"]):
            answer = self.run_tests(*command)
            self.assert_counts(answer, passed=1, failed=3, skipped=1)
            self.assert_failure(answer, "shape > flat (2d) > adds #1", path="a.test.js", line=4)
            self.assertIn("4 !== 6", answer["failures"]["shape > flat (2d) > adds #1"]["message"])
            self.assert_failure(answer, "shape > flat (2d) > throws", signature="TypeError in area")
            self.assert_failure(answer, "stored > loads", signature="RangeError", line=10)
            self.assert_selects(answer)

    def test_a_subtest_and_a_file_that_does_not_load(self):
        subtest = 't => t.test("inner", () => { throw new Error("no") })'
        self.write("a.test.js", f'require("node:test")("outer", {subtest})\n')
        self.write("b.test.js", 'require("./gone")\n')
        answer = self.run_tests("node", "--test")
        self.assertEqual(sorted(answer["failures"]), ["b.test.js", "outer > inner"])
        self.assert_failure(answer, "b.test.js", message="Error: Cannot find module './gone'")
        self.assert_selects(answer)

    def test_newer_versions_give_errors_last_and_take_a_pattern_from_the_environment(self):
        answer = self.read_output(
            [
                "▶ shape",
                "  ✖ adds (1.250001ms)",
                "✖ shape (2.250001ms)",
                "ℹ suites 1",
                "ℹ duration_ms 50.1",
                "",
                "✖ failing tests:",
                "",
                "test at a.test.js:3:2",
                "✖ adds (1.250001ms)",
                "  TypeError: no",
            ]
        )
        self.assert_counts(answer, failed=1)
        self.assert_failure(answer, "shape > adds", message="TypeError: no", line=3)
        setting = shlex.split(answer["only_failing"])[0]
        self.assertEqual(setting, 'NODE_OPTIONS=--test-name-pattern="^shape adds$"')

    def test_an_error_of_typescript_fails_the_build(self):
        for place in ("src/a.ts(3,7): ", "src/a.ts:3:7 - "):
            answer = self.read_output([f"{place}error TS2304: Cannot find name 'x'."], status=2)
            self.assert_failure(
                answer, "the build", signature="Cannot find name 'x'. in a.ts", line=3
            )


class Printed(RunnerCase):
    """Programs of the runners' names print these outputs."""

    def run_as(self, output, *command):
        self.write("output.txt", output)
        self.write(f"bin/{command[0]}", ["#!/bin/sh", "cat output.txt; exit 1"])
        (self.folder / "bin" / command[0]).chmod(0o755)
        return self.run_tests(*command, PATH=f"{self.folder}/bin:{self.env['PATH']}")

    def test_jest(self):
        failure = [
            "FAIL src/a.test.js (5.1 s)",
            "  ● shape › adds (1)",
            "",
            "    expect(received).toBe(expected)",
            "",
            "    Expected: 6",
            "    Received: 4",
            "",
            "    > 3 | expect(area()).toBe(6)",
            "",
            "      at Object.toBe (src/a.test.js:3:16)",
            "",
        ]
        output = [
            *failure,
            "FAIL src/b.test.js",
            "  ● Test suite failed to run",
            "",
            "    SyntaxError: Unexpected token",
            "",
            "Summary of all failing tests",
            *failure,
            "Test Suites: 2 failed, 2 total",
            "Tests:       1 failed, 1 skipped, 1 todo, 3 passed, 6 total",
            "Snapshots:   0 total",
            "Time:        6 s",
            "Ran all test suites.",
        ]
        answer = self.run_as(output, "npx", "jest", "-t", "shape")
        self.assert_counts(answer, passed=3, failed=2, skipped=2)
        message = "expect(received).toBe(expected) Expected: 6 Received: 4"
        self.assert_failure(answer, "src/a.test.js › shape › adds (1)", message=message, line=3)
        self.assert_failure(answer, "src/b.test.js", signature="SyntaxError")
        added = [r"--testNamePattern=^shape adds \(1\)$", r"src/a\.test\.js", r"src/b\.test\.js"]
        self.assertEqual(shlex.split(answer["only_failing"]), ["npx", "jest", *added])

        self.write("package.json", json.dumps({"scripts": {"test": "tsc && jest --ci"}}))
        for manager, dashes in (("npm", ["--"]), ("yarn", []), ("pnpm", [])):
            line = self.run_as(output, manager, "test")["only_failing"]
            self.assertEqual(shlex.split(line), [manager, "test", *dashes, *added])
        self.write("package.json", json.dumps({"scripts": {"test": "jest && eslint ."}}))
        self.assertIsNone(self.run_as(output, "npm", "test")["only_failing"])

    def test_vitest(self):
        output = [
            " RUN  v3.0.0 /p",
            "⎯⎯⎯ Failed Suites 1 ⎯⎯⎯",
            " FAIL  a.test.js > stored",
            "Error: no room",
            " ❯ open src/store.js:9:2",
            "⎯⎯⎯ Failed Tests 2 ⎯⎯⎯",
            " FAIL  a.test.js > adds",
            " FAIL  a.test.js > sums",
            "AssertionError: expected 4 to be 6",
            " ❯ a.test.js:3:5",
            "⎯⎯⎯[2/3]⎯",
            " Test Files  1 failed (1)",
            "      Tests  2 failed | 5 passed | 1 skipped (8)",
            "   Duration  1.30s (transform 80ms)",
        ]
        answer = self.run_as(output, "vitest", "run")
        self.assert_counts(answer, passed=5, failed=3, skipped=1)
        self.assert_failure(answer, "a.test.js > stored", signature="Error in open", line=9)
        for name in ("a.test.js > adds", "a.test.js > sums"):
            self.assert_failure(answer, name, message="AssertionError: expected 4 to be 6", line=3)
        self.assertEqual(
            shlex.split(answer["only_failing"])[2:],
            ["--testNamePattern=^stored (?:> )?|^adds$|^sums$", "a.test.js"],
        )

    def test_mocha(self):
        output = [
            "  shape",
            "    ✔ squares",
            "    1) adds: twice",
            "",
            "  1 passing (6ms)",
            "  2 pending",
            "  2 failing",
            "",
            "  1) shape",
            "       adds: twice:",
            "",
            "      AssertionError: expected 4 to equal 6",
            "      + expected - actual",
            "      at Context.<anonymous> (test/a.js:3:5)",
            "",
            "  2) stored",
            '       "before all" hook for "loads":',
            "     Error: no room",
        ]
        answer = self.run_as(output, "mocha", "-g", "s")
        self.assert_counts(answer, passed=1, failed=2, skipped=2)
        message = "AssertionError: expected 4 to equal 6"
        self.assert_failure(answer, "shape adds: twice", message=message, path="test/a.js", line=3)
        self.assertEqual(answer["only_failing"], "mocha '--grep=^shape adds: twice$|^stored '")

        setting = shlex.split(self.run_as(output, "make", "check")["only_failing"])[0]
        self.assertEqual(setting, "MOCHA_OPTIONS=--grep=^shape.adds:.twice$|^stored.")

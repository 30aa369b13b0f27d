"""`culprit run` on node --test, Mocha, Jest and Vitest.

CULPRIT_TEST_NODE_MODULES names a node_modules folder with mocha, jest, ts-jest, vitest, tsx and
typescript. Without it, Debian's mocha is taken, and the tests of the others are skipped.
"""
import json
import os
import re
import subprocess
from pathlib import Path
from textwrap import dedent
from urllib.parse import unquote

from support.case import PATIENCE
from support.runners import RunnerCase

DEBIAN_MODULES = Path("/usr/share/nodejs")
MODULES = Path(os.environ.get("CULPRIT_TEST_NODE_MODULES", DEBIAN_MODULES))

PRODUCT = """
    function one() { return 1 }
    const two = () => 2;
    async function later() {
        await null;
        return [1].map(n => n + one());
    }
    function boom() { throw new Error("boom") }
    function prepare() {}
    function tidy() {}
    function hang() { for (;;); }
    class Box {
        constructor() { this.side = 1 }
        get area() { return this.side }
    }
"""
EXPORTS = "{ one, two, later, boom, prepare, tidy, hang, Box }"

TYPED = """
    enum Unit { Metre }
    interface Shape { side: number }

    export function area<T extends Shape>(
        shape: T,
    ): number {
        return square(shape.side);
    }
    const square: (n: number) => number = n => n * n;
    export class Ruler {
        private unit = Unit.Metre;
        public async measure(shape: Shape): Promise<number> { return shape.side + this.unit }
    }
    export function unused(): void {}
"""
TYPED_TESTS = """
    it("area", () => { area({ side: 2 }) });
    it("ruler", async () => { await new Ruler().measure({ side: 2 }) });
"""

# It runs alike under all four runners.
SUITE = """
    describe("outer; 100%", () => {
        beforeEach(() => { p.prepare() });
        afterEach(() => { p.tidy() });
        it("passes", () => { p.one() });
        it.skip("is skipped", () => { p.two() });
        describe("inner", () => {
            it("waits", async () => { await p.later() });
            it("fails", () => { p.one(); p.boom() });
        });
    });
    it("builds", () => { new p.Box().area; p.two() });
"""


def expected_of_suite(separator, file=None):
    def name(*titles):
        return separator.join([file, *titles] if file else titles)

    return {
        name("outer; 100%", "passes"): "pass one prepare tidy",
        name("outer; 100%", "inner", "waits"): "pass later one prepare tidy",
        name("outer; 100%", "inner", "fails"): "fail boom one prepare tidy",
        name("builds"): "pass area constructor two",
    }


class NodeCase(RunnerCase):
    def setUp(self):
        super().setUp()
        self.repo()
        self.env.update(NODE_PATH=str(MODULES), NO_COLOR="1")
        self.write("package.json", "{}\n")
        self.source("p.js", PRODUCT, f"module.exports = {EXPORTS};")
        self.source("p.mjs", PRODUCT, f"export {EXPORTS};")

    def source(self, name, *parts):
        self.write(name, [dedent(part) for part in parts])

    def program(self, package, name=None):
        """The command that starts a package's program."""
        manifest = MODULES / package / "package.json"
        if not manifest.exists() or (MODULES == DEBIAN_MODULES and package != "mocha"):
            self.skipTest(f"CULPRIT_TEST_NODE_MODULES names no folder with {package}")
        programs = json.loads(manifest.read_text())["bin"]
        path = programs if isinstance(programs, str) else programs[name or package]
        return "node", str(MODULES / package / path)

    def files(self):
        return {path for path in self.folder.rglob("*") if ".git" not in path.parts}

    def record(self, *command, status=1, options=(), **env):
        """Maps each test to its verdict and sorted functions, with the product's path left off."""
        output = self.home / "out.stacks"
        output.unlink(missing_ok=True)
        arguments = ("run", "--output", output, *options, "--", *command)
        self.done = self.run_culprit(*arguments, status=status, **env)
        tests = {}
        for line in output.read_text().splitlines() if output.exists() else []:
            if line.startswith("test\t"):
                _, verdict, name = line.split("\t")
                self.assertNotIn(unquote(name), tests)
                words = tests[unquote(name)] = [verdict]
            elif not line.startswith("#"):
                words.append(re.sub(r"^p\.m?js:", "", line))
        return {name: " ".join(words[:1] + sorted(words[1:])) for name, words in tests.items()}

    def record_as_plain(self, *command):
        """The same, for a command that must end, fail and write as it does without culprit."""
        plain = subprocess.run(
            command,
            cwd=self.folder,
            env=self.env,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=PATIENCE,
        )
        printed = self.read_output(plain.stdout, plain.returncode)
        files = self.files()
        tests = self.record(*command, status=plain.returncode)
        failed = [name for name, words in tests.items() if words.startswith("fail")]
        self.assertEqual(sorted(failed), sorted(printed["failures"]), plain.stdout.decode())
        self.assertEqual(len(tests) - len(failed), printed["tests"]["passed"])
        self.assertEqual(self.files(), files)
        self.assertNotIn("node_modules/culprit", self.done.stdout + self.done.stderr)
        return tests

    def assert_typed(self, tests, prefix=""):
        expected = {
            f"{prefix}area": "pass src/shape.ts:area src/shape.ts:square",
            f"{prefix}ruler": "pass src/shape.ts:measure",
        }
        self.assertEqual(tests, expected)


class NodeTest(NodeCase):
    HEAD = """
        const { describe, it, before, beforeEach, afterEach } = require("node:test");
        const p = require("./p.js");
    """

    def test_commonjs_and_the_rank_of_the_fault(self):
        self.source("a.test.js", self.HEAD, SUITE)
        self.assertEqual(self.record_as_plain("node", "--test"), expected_of_suite(" > "))
        self.assertIn("# recorded hits", (self.home / "out.stacks").read_text())
        self.assertRegex(self.text("suspects", "--format", "csv").splitlines()[1], r"\bboom\b")

    def test_an_es_module_that_is_run_directly(self):
        head = 'import { describe, it, beforeEach, afterEach } from "node:test";'
        self.source("a.test.mjs", head, 'import * as p from "./p.mjs";', SUITE)
        self.assertEqual(self.record_as_plain("node", "a.test.mjs"), expected_of_suite(" > "))

    def test_subtests_hooks_and_twins(self):
        tests = """
            it("parent", async t => {
                p.prepare();
                await t.test("first", () => p.one());
                await t.test("second", () => p.boom());
            });
            it("twin", () => p.boom());
            it("twin", () => { p.two(); p.boom() });
            it("to do", { todo: true }, () => p.boom());
            it("skips itself", t => t.skip());
            describe("stored", () => { before(() => p.boom()); it("loads", () => {}) });
        """
        self.source("a.test.js", self.HEAD, tests)
        expected = {
            "parent > first": "pass one prepare",
            "parent > second": "fail boom prepare",
            "twin": "fail boom",
            "twin (2)": "fail boom two",
            "stored > loads": "fail boom",
        }
        self.assertEqual(self.record_as_plain("node", "--test"), expected)

    def test_children_and_workers_count_with_the_test_that_starts_them(self):
        self.source("test/two.cjs", 'require("../p.js").two()')
        tests = """
            const { execSync } = require("child_process"), { once } = require("events");
            const { Worker } = require("worker_threads");
            it("child", () => { execSync("node test/two.cjs; true") });
            it("worker", () => once(new Worker("./test/two.cjs"), "exit"));
            it("neither", () => { p.one() });
        """
        self.source("a.test.js", self.HEAD, tests)
        expected = {"child": "pass two", "worker": "pass two", "neither": "pass one"}
        self.assertEqual(self.record_as_plain("node", "--test", "a.test.js"), expected)

    def test_a_test_that_exits_or_hangs_fails_with_what_it_called(self):
        self.source("a.test.js", self.HEAD, 'it("exits", () => { p.one(); process.exit(3) })')
        self.source("b.test.js", self.HEAD, 'it("hangs", () => p.hang())')
        tests = self.record("node", "--test", options=("--timeout", 2))
        self.assertEqual(tests, {"exits": "fail one", "hangs": "fail hang"})
        self.assertIn("ran past --timeout", self.done.stderr)

    def test_a_long_test_is_optimized_and_loses_no_function(self):
        tests = """
            const q = require("./q.js"), sleep = require("timers/promises").setTimeout;
            it("long", () => { p.two(); require("assert")(q.spin(Date.now() + 60000)); p.tidy() });
            for (const n of [1, 2, 3])
                it(`short ${n}`, () => { q.spin(0); return sleep(20) });
        """
        spin = """
            exports.spin = function spin(end) {
                const IS_OPTIMIZED_FRAME = 1 << 12;
                while (Date.now() < end)
                    if (%GetOptimizationStatus(spin) & IS_OPTIMIZED_FRAME)
                        return true;
            }
        """
        self.source("q.js", spin)
        self.source("a.test.js", self.HEAD, tests)
        expected = {f"short {n}": "pass q.js:spin" for n in (1, 2, 3)}
        expected["long"] = "pass q.js:spin tidy two"
        command = ("node", "--allow-natives-syntax", "a.test.js")
        self.assertEqual(self.record(*command, status=0), expected)

    def test_code_that_a_hook_transforms_without_a_map(self):
        tests = """
            require.extensions[".cjs"] = (module, path) => module._compile(
                "function added() {}" + require("fs").readFileSync(path), path);
            it("shifted", () => { require("./q.cjs").second() });
        """
        self.source("q.cjs", "", "function first() {}", "exports.second = function second() {}")
        self.source("a.test.js", self.HEAD, tests)
        self.assertEqual(self.record("node", "--test", status=0), {"shifted": "pass q.cjs:second"})

    def test_a_source_map_leads_to_the_source(self):
        self.write("src/a.ts", ["// Sides.", "export function side(): number { return 1 }"])
        self.write("out/a.js", ["exports.s=s;", "function s(){return 1}", "//# sourceMappingURL=m"])
        # The start of the second line is that of the source's second line.
        self.write("out/m", json.dumps({"sources": ["../src/a.ts"], "mappings": ";AACA"}))
        self.source("a.test.js", self.HEAD, 'it("maps", () => { require("./out/a.js").s() })')
        self.assertEqual(self.record("node", "--test", status=0), {"maps": "pass src/a.ts:side"})

    def test_the_projects_own_coverage_and_options_are_left_alone(self):
        self.source("test/first.cjs", "globalThis.isFirst = true")
        self.source("a.test.js", self.HEAD, 'it("a", () => { isFirst; p.one(); p.one() })')
        coverage = self.home / "coverage"
        env = {"NODE_V8_COVERAGE": str(coverage), "NODE_OPTIONS": "-r ./test/first.cjs"}
        self.assertEqual(self.record("node", "a.test.js", status=0, **env), {})
        self.assertIn("V8's coverage was in use", self.done.stderr)
        (report,) = coverage.iterdir()
        (script,) = [s for s in json.loads(report.read_text())["result"] if "/p.js" in s["url"]]
        counts = {f["functionName"]: f["ranges"][0]["count"] for f in script["functions"]}
        self.assertEqual((counts["one"], counts["two"]), (2, 0))

    def test_a_script_that_replaces_node_options(self):
        self.source("a.test.js", self.HEAD, 'it("a", () => { p.one() })')
        script = "NODE_OPTIONS=--no-warnings node --test"
        self.assertEqual(self.record("sh", "-c", script, status=0), {"a": "pass one"})

    def test_what_tsc_wrote(self):
        self.source("src/shape.ts", TYPED)
        tsc = " ".join(self.program("typescript", "tsc"))
        head = 'const { area, Ruler } = require("./out/shape.js");'
        self.source("a.test.js", self.HEAD, head, TYPED_TESTS)
        for target in ("es2016", "es2022"):
            self.shell(f"{tsc} --sourceMap --noCheck -t {target} -m commonjs --outDir out src/*")
            self.assert_typed(self.record("node", "--test", status=0))

    def test_tsx(self):
        self.source("src/shape.ts", TYPED)
        head = 'import { it } from "node:test"; import { area, Ruler } from "./src/shape";'
        self.source("a.test.ts", head, TYPED_TESTS)
        for kind in ("commonjs", "module"):
            self.write("package.json", json.dumps({"type": kind}))
            self.assert_typed(self.record(*self.program("tsx"), "--test", "a.test.ts", status=0))


class Mocha(NodeCase):
    def test_commonjs_and_es_modules_in_one_process_and_in_several(self):
        mocha = self.program("mocha")
        self.source("a.test.js", 'const p = require("./p.js");', SUITE)
        self.source("a.test.mjs", 'import * as p from "./p.mjs";', SUITE)
        self.source("b.js", "")
        for words in (["--check-leaks", "a.test.js"], ["-p", "--jobs=2", "a.test.mjs", "b.js"]):
            self.assertEqual(self.record_as_plain(*mocha, *words), expected_of_suite(" "))

    def test_hooks_that_fail_and_tests_that_are_tried_again(self):
        tests = """
            const p = require("./p.js");
            let tries = 0;
            describe("a", () => {
                it("is flaky", function() { this.retries(1); tries++ ? p.one() : p.boom() });
                it("skips itself", function() { this.skip() });
            });
            describe("b", () => { before(() => p.boom()); it("never runs", () => {}) });
            describe("c", () => { afterEach(() => p.boom()); it("runs", () => { p.two() }) });
        """
        self.source("a.test.js", tests)
        expected = {
            "a is flaky": "pass one",
            'b "before all" hook for "never runs"': "fail boom",
            "c runs": "pass boom two",
            'c "after each" hook for "runs"': "fail boom two",
        }
        self.assertEqual(self.record_as_plain(*self.program("mocha"), "a.test.js"), expected)


class Jest(NodeCase):
    def test_in_one_process_in_workers_and_with_its_own_coverage(self):
        jest = self.program("jest")
        expected = {}
        for file in ("a.test.js", "b.test.js"):
            self.source(file, 'const p = require("./p.js");', SUITE)
            expected.update(expected_of_suite(" › ", f"./{file}"))
        self.assertEqual(self.record_as_plain(*jest, "--no-cache", "-w2"), expected)
        self.assertEqual(self.record_as_plain(*jest, "-i", "--coverage"), expected)
        self.assertRegex(self.done.stdout, r"p\.js +\|[^|]+\|[^|]+\| +90 ")
        self.assertEqual(self.record(*jest, "-i", "--coverage", "--coverageProvider=v8"), {})
        self.assertRegex(self.done.stdout, r"p\.js +\|[^|]+\|[^|]+\| +88\.88 ")

    def test_an_es_module(self):
        self.source("a.test.mjs", 'import * as p from "./p.mjs";', SUITE)
        self.env["NODE_OPTIONS"] = "--experimental-vm-modules"
        tests = self.record_as_plain(*self.program("jest"), "--testRegex=test.mjs")
        self.assertEqual(tests, expected_of_suite(" › ", "./a.test.mjs"))

    def test_retries_fake_timers_and_a_mocked_file_system(self):
        tests = """
            jest.mock("fs").useFakeTimers().retryTimes(1);
            const p = require("./p.js");
            let tries = 0;
            it("is flaky", () => { tries++ ? p.one() : p.boom() });
            it.failing("fails as it should", () => p.boom());
            it.each([1, 2])("case %d", n => { n == 1 ? p.two() : p.boom() });
        """
        self.source("a.test.js", tests)
        expected = {
            "./a.test.js › is flaky": "pass one",
            "./a.test.js › fails as it should": "pass boom",
            "./a.test.js › case 1": "pass two",
            "./a.test.js › case 2": "fail boom",
        }
        self.assertEqual(self.record_as_plain(*self.program("jest")), expected)

    def test_ts_jest(self):
        self.program("ts-jest")
        self.source("src/shape.ts", TYPED)
        self.source("a.test.ts", 'import { area, Ruler } from "./src/shape";', TYPED_TESTS)
        options = {"isolatedModules": True, "target": "es2022", "module": "commonjs"}
        self.write("tsconfig.json", json.dumps({"compilerOptions": options}))
        transform = json.dumps({r"\.ts$": str(MODULES / "ts-jest")})
        tests = self.record_as_plain(*self.program("jest"), "--transform", transform)
        self.assert_typed(tests, "./a.test.ts › ")


class Vitest(NodeCase):
    def vitest(self, *words):
        return self.record_as_plain(*self.program("vitest"), "run", "--globals", *words)

    def test_each_pool(self):
        self.source("a.test.js", 'import * as p from "./p.mjs";', SUITE)
        for pool in ("forks", "threads", "vmThreads"):
            self.assertEqual(self.vitest(f"--pool={pool}"), expected_of_suite(" > ", "a.test.js"))

    def test_typescript(self):
        self.source("src/shape.ts", TYPED)
        self.source("a.test.ts", 'import { area, Ruler } from "./src/shape";', TYPED_TESTS)
        self.assert_typed(self.vitest(), "a.test.ts > ")

    def test_hooks_that_fail_and_tests_that_are_tried_again(self):
        tests = """
            import * as p from "./p.mjs";
            let tries = 0;
            it("is flaky", { retry: 1 }, () => { tries++ ? p.one() : p.boom() });
            it("skips itself", ({ skip }) => skip());
            describe("b", () => { beforeAll(() => p.boom()); it("never runs", () => {}) });
        """
        self.source("a.test.js", tests)
        expected = {
            "a.test.js > is flaky": "pass boom one",
            "a.test.js > b": "fail boom",
        }
        self.assertEqual(self.vitest(), expected)

"""Records real JUnit 4 and 5 runs. A JVM is slow to start, so one project serves every test."""
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from urllib.parse import unquote

from support.case import CULPRIT, PATIENCE, Case
from support.java_project import FILES

JARS = Path("/usr/share/java")
JUNIT4 = [JARS / "junit4.jar", JARS / "hamcrest.jar"]
JUNIT5 = JUNIT4 + [
    JARS / f"{name}.jar"
    for name in """apiguardian-api junit-jupiter-api junit-jupiter-engine junit-jupiter-params
    junit-platform-commons junit-platform-console junit-platform-engine junit-platform-launcher
    junit-platform-reporting junit-vintage-engine opentest4j picocli univocity-parsers""".split()
]
AGENT = Path(CULPRIT).parent / "probes/culprit-agent.jar"
CALC = "core/src/main/java/shop/Calc.java"
TIMED_OUT = 124


def class_path(*entries):
    return os.pathsep.join(map(str, entries))


def junit4(*classes, options=()):
    path = class_path("classes", *JUNIT4)
    return ["java", *options, "-cp", path, "org.junit.runner.JUnitCore", *classes]


def junit5(*classes, options=()):
    launcher = "org.junit.platform.console.ConsoleLauncher"
    chosen = [f"--select-class={name}" for name in classes]
    return ["java", *options, "-cp", class_path("classes", *JUNIT5), launcher, *chosen]


def parse(text):
    """Each test's verdict and lines, sorted, without the path of Calc.java."""
    tests = []
    for line in text.replace(f"{CALC}:", "").splitlines():
        if line.startswith("test\t"):
            _, verdict, name = line.split("\t")
            tests.append((unquote(name), verdict, []))
        elif not line.startswith("#"):
            tests[-1][2].append(line)
    answer = {name: [verdict, *sorted(lines)] for name, verdict, lines in tests}
    assert len(answer) == len(tests), f"a test is there twice: {[test[0] for test in tests]}"
    return answer


def crashed(stack):
    return ["fail", stack, f"crash\t{stack}"]


@unittest.skipUnless(
    AGENT.exists() and shutil.which("javac") and all(jar.exists() for jar in JUNIT5),
    "needs a JDK, ASM, and JUnit 4 and 5",
)
class Java(Case):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(prefix="culprit-java-")
        cls.addClassCleanup(scratch.cleanup)
        cls.project = Path(scratch.name)
        for name, text in FILES.items():
            (cls.project / name).parent.mkdir(parents=True, exist_ok=True)
            (cls.project / name).write_text(text)
        sources = [name for name in FILES if not name.startswith("modular/")]
        command = ["javac", "-cp", class_path(*JUNIT5), "-d", "classes", *sources]
        subprocess.run(command, cwd=cls.project, check=True, timeout=PATIENCE)

    def setUp(self):
        super().setUp()
        shutil.copytree(self.project, self.folder, dirs_exist_ok=True)
        self.repo()

    def record(self, command, *flags, status=1):
        stacks = self.home / "java.stacks"
        self.done = self.run_culprit(
            "run", "--output", stacks, *flags, "--", *command, status=status
        )
        return parse(stacks.read_text()) if stacks.exists() else {}

    def plain(self, command):
        return subprocess.run(
            command, cwd=self.folder, env=self.env, capture_output=True, text=True, timeout=PATIENCE
        )

    def test_stacks_are_the_unique_deepest_ones(self):
        tests = self.record(junit4("shop.StacksTest"), status=0)
        expected = {
            "loopsAndPrefixes": ["Calc.sum", "Calc.sum;Calc.one"],
            "recursion": ["Calc.down;Calc.down;Calc.down"],
            "overloads": [
                "Calc.add(int,long[])",
                "Calc.add(java.sql.Date)",
                "Calc.add(java.util.Date)",
            ],
            "lambdas": ["Calc.each;Calc.one", "Calc.later", "Calc.later;Calc.one"],
            "bridges": ["Calc.Box.<init>", "Calc.Box.compareTo"],
            "caught": ["Calc.recover;Calc.boom", "Calc.recover;Calc.one"],
            "constructors": [
                "Calc.Sub.<init>;Calc.Base.<init>;Calc.boom",
                "Calc.Sub.<init>;Calc.check",
                "Calc.one",
            ],
            "libraryConstructors": [
                "Calc.Bag.<init>(Collection);Calc.Bag.add",
                "Calc.Bag.<init>(int)",
                "Calc.one",
            ],
            "threads": ["Calc.one", "Calc.spawn"],
            "otherModule": ["app/src/main/java/shop/app/Till.java:Till.ring;Calc.one"],
            "helpers": ["Calc.one"],
        }
        self.assertEqual(
            tests,
            {f"shop.StacksTest.{name}": ["pass", *stacks] for name, stacks in expected.items()},
        )

    def test_test_classes_beside_the_product_are_left_out_though_they_import_nothing(self):
        names = ["FlatTest.runs", "FlatHeir.runs", "FlatCase.testRuns"]
        self.assertEqual(
            self.record(junit4("FlatTest", "FlatHeir", "FlatCase"), status=0),
            {name: ["pass", "Flat.java:Flat.run"] for name in names},
        )

    def test_a_long_lived_thread_serves_each_test_in_turn(self):
        self.assertEqual(
            self.record(junit4("shop.ServerTest"), status=0),
            {
                "shop.ServerTest.one": ["pass", "Calc.serve;Calc.one"],
                "shop.ServerTest.sum": ["pass", "Calc.serve;Calc.sum"],
            },
        )

    def test_junit4_verdicts_are_the_same_under_the_vintage_engine(self):
        classes = ["shop.VerdictsTest", "shop.SetUpTest", "shop.RowsTest"]
        expected = {
            "shop.VerdictsTest.passes": ["pass", "Calc.one"],
            "shop.VerdictsTest.fails": ["fail", "Calc.recover;Calc.boom", "Calc.recover;Calc.one"],
            "shop.VerdictsTest.crashes": crashed("Calc.wrap;Calc.boom"),
            "shop.VerdictsTest.runsJUnit": ["pass", "Calc.boom"],
            "shop.SetUpTest": crashed("Calc.boom"),
            "shop.RowsTest.row[0]": ["pass", "Calc.down"],
            "shop.RowsTest.row[1]": ["pass", "Calc.down;Calc.down"],
        }
        self.assertEqual(self.record(junit4(*classes)), expected)
        self.assertEqual(self.record(junit5(*classes)), expected)

    def test_junit5_tests_are_kept_apart_when_they_run_at_once(self):
        setting = "-Djunit.jupiter.execution.parallel"
        options = [
            f"{setting}.enabled=true",
            f"{setting}.mode.default=concurrent",
            f"{setting}.config.strategy=fixed",
            f"{setting}.config.fixed.parallelism=4",
        ]
        self.assertEqual(
            self.record(junit5("shop.JupiterTest", "shop.BeforeAllTest", options=options)),
            {
                "shop.JupiterTest.left": ["pass", "Calc.Box.<init>", "Calc.one", "Calc.spawn"],
                "shop.JupiterTest.right": ["fail", "Calc.Box.<init>", *crashed("Calc.boom")[1:]],
                "shop.JupiterTest.rows(int)[1]": ["pass", "Calc.Box.<init>", "Calc.down"],
                "shop.JupiterTest.rows(int)[2]": ["pass", "Calc.Box.<init>", "Calc.down;Calc.down"],
                "shop.JupiterTest.made[1]": ["pass", "Calc.one"],
                "shop.JupiterTest.made[2]": crashed("Calc.boom"),
                "shop.BeforeAllTest": crashed("Calc.boom"),
            },
        )

    def test_the_tests_see_no_difference(self):
        command = junit4("shop.HarmTest")
        plain = self.plain(command)
        tests = self.record(command, status=plain.returncode)

        def without_time(text):
            return [line for line in text.splitlines() if not line.startswith("Time:")]

        self.assertIn("OK (3 tests)", plain.stdout)
        self.assertEqual(without_time(self.done.stdout), without_time(plain.stdout))
        self.assertNotIn("VM warning", self.done.stderr)
        self.assertEqual(
            tests["shop.HarmTest.overflows"], ["pass", ";".join(["Calc.down"] * 512), "Calc.one"]
        )
        self.assertIn("cut short", self.done.stderr)

    def test_a_test_that_ends_the_jvm_fails(self):
        tests = self.record(junit4("shop.ExitTest"), status=3)
        self.assertEqual(tests, {"shop.ExitTest.exits": crashed("Calc.quit")})
        tests = self.record(junit4("shop.HaltTest"), status=4)
        self.assertEqual(tests["shop.HaltTest.halts"][0], "fail")

    def test_a_hung_test_fails_where_it_hangs(self):
        tests = self.record(junit4("shop.HangTest"), "--timeout", 1)
        self.assertEqual(
            tests,
            {
                "shop.HangTest.a": crashed("Calc.sleep"),
                "shop.HangTest.b": crashed("Calc.sleep"),
                "shop.HangTest.c": ["pass", "Calc.one"],
            },
        )

    def test_a_test_that_cannot_be_stopped_ends_its_jvm(self):
        tests = self.record(junit4("shop.StuckTest"), "--timeout", 1, status=TIMED_OUT)
        self.assertEqual(tests, {"shop.StuckTest.sticks": crashed("Calc.sleep")})
        self.assertIn("could not be stopped", self.done.stderr)

    def test_isolated_and_early_classes_are_recorded(self):
        for mode in ("isolated", "early"):
            command = ["java", "-cp", class_path("classes", *JUNIT4), "shop.Launcher", mode]
            tests = self.record(command, status=0)
            self.assertEqual(tests["shop.RowsTest.row[0]"], ["pass", "Calc.down"], mode)

    def test_a_named_module_is_recorded_without_debug_information(self):
        sources = " ".join(name for name in FILES if name.startswith("modular/"))
        path = class_path("tested", *JUNIT4)
        script = f"""
            javac -g:none -d tested -cp {path} {sources.replace("modular/module-info.java", "")} &&
            javac -g:none -d module modular/module-info.java modular/coin/Coin.java &&
            java -p module --add-modules coin -cp {path} org.junit.runner.JUnitCore CoinTest"""
        self.assertEqual(
            self.record(["sh", "-c", script], status=0),
            {"CoinTest.flips": ["pass", "modular/coin/Coin.java:Coin.flip"]},
        )

    def test_class_files_newer_than_asm_are_read_and_keep_their_version(self):
        calc = self.folder / "classes/shop/Calc.class"
        code = calc.read_bytes()
        calc.write_bytes(code[:6] + (999).to_bytes(2, "big") + code[8:])
        self.record(junit4("shop.RowsTest"))
        self.assertIn("class file version 999.0", self.done.stdout + self.done.stderr)
        self.assertNotRegex(self.done.stderr, "--with-asm|is not recorded")

    def test_class_files_of_an_unknown_format_are_explained(self):
        calc = self.folder / "classes/shop/Calc.class"
        code = calc.read_bytes()
        unknown_constant = bytes([99])
        calc.write_bytes(code[:10] + unknown_constant + code[11:])
        self.record(junit4("shop.RowsTest"))
        self.assertIn("--with-asm", self.done.stderr)

    def test_an_absent_agent_is_named(self):
        copy = self.home / "bin"
        shutil.copytree(AGENT.parent, copy / "probes", ignore=shutil.ignore_patterns("*.jar"))
        shutil.copy(CULPRIT, copy)
        command = [copy / "culprit", "run", "--no-session", "--", *junit4("shop.RowsTest")]
        said = self.plain(command).stderr
        self.assertIn("built without its Java agent", said)
        self.assertNotIn("make clean", said)

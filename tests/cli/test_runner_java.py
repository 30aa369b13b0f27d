"""The results of Maven and Gradle. Both run for real, offline; other versions' output is ours."""
import shutil
import subprocess
import unittest
from pathlib import Path

from support.case import PATIENCE
from support.runners import RunnerCase

REPOSITORY = Path("/usr/share/maven-repo")
SUREFIRE = REPOSITORY / "org/apache/maven/plugins/maven-surefire-plugin"
JUNIT = ["/usr/share/java/junit4.jar", "/usr/share/java/hamcrest.jar"]
QUICK = {"JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"}
CALC, TESTS = "src/main/java/shop/Calc.java", "src/test/java/shop/"

SOURCES = {
    CALC: """package shop;
        public class Calc { static int div(int a, int b) { return a / b; } }""",
    f"{TESTS}CalcTest.java": """package shop;
        import org.junit.*;
        public class CalcTest {
            @Test public void halves() { Assert.assertEquals(1, Calc.div(4, 2)); }
            @Test public void halvesZero() { Assert.assertEquals(0, Calc.div(0, 2)); }
            @Test public void byZero() { Calc.div(1, 0); }
            @Ignore @Test public void later() {}
        }""",
    f"{TESTS}RowsTest.java": """package shop;
        import org.junit.*; import org.junit.runner.*; import org.junit.runners.*;
        @RunWith(Parameterized.class) public class RowsTest {
            @Parameterized.Parameters(name = "a, b.c {0}")
            public static Object[] rows() { return new Object[] { 1, 2 }; }
            @Parameterized.Parameter public int n;
            @Test public void odd() { Assert.assertEquals(1, n); }
        }""",
    f"{TESTS}SetUpTest.java": """package shop;
        public class SetUpTest {
            @org.junit.BeforeClass public static void up() { throw new IllegalStateException(); }
            @org.junit.Test public void never() {}
        }""",
}
FAILED = ["shop.CalcTest.byZero", "shop.CalcTest.halves", "shop.RowsTest.odd[a, b.c 2]"]
FAILED += ["shop.SetUpTest"]


class JavaCase(RunnerCase):
    def setUp(self):
        super().setUp()
        for source in SOURCES.items():
            self.write(*source)

    def assert_shop(self, answer, runner):
        self.assert_counts(answer, passed=2, failed=4, skipped=1)
        self.assertEqual(sorted(answer["failures"]), FAILED)
        message = "java.lang.AssertionError: expected:<1> but was:<2>"
        place = {"path": f"{TESTS}CalcTest.java", "line": 4}
        self.assert_failure(answer, FAILED[1], runner=runner, message=message, **place)
        signature = "ArithmeticException in shop.Calc.div"
        self.assert_failure(answer, FAILED[0], path=CALC, line=2, signature=signature)

    def offered(self, program, output, *words):
        """The answer for a program of this name that only prints these lines."""
        self.write("output.txt", output)
        self.write(program, ["#!/bin/sh", "cat output.txt; exit 1"])
        (self.folder / program).chmod(0o755)
        return self.run_tests(f"./{program}", *words)


class Surefire(JavaCase):
    @unittest.skipUnless(shutil.which("mvn") and SUREFIRE.exists(), "needs Maven and Surefire")
    def test_real_tests_are_read_and_selected_from_under_make(self):
        version = max(SUREFIRE.iterdir(), key=lambda v: [int(n) for n in v.name.split(".")[:2]])
        self.write(
            "pom.xml",
            f"""<project><modelVersion>4.0.0</modelVersion>
            <groupId>shop</groupId><artifactId>shop</artifactId><version>1</version>
            <dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId>
            <version>4.x</version></dependency></dependencies><build><plugins><plugin>
            <artifactId>maven-surefire-plugin</artifactId><version>{version.name}</version>
            </plugin></plugins></build></project>""",
        )
        javac = ["javac", "-cp", ":".join(JUNIT), "-d", "target/test-classes", *SOURCES]
        subprocess.run(javac, cwd=self.folder, check=True, timeout=PATIENCE)
        maven = f"mvn -o -Dmaven.repo.local={REPOSITORY} -DtrimStackTrace=false surefire:test"
        self.write("Makefile", ["check:", f"\t{maven}"])
        answer = self.run_tests("make", status=2, **QUICK)
        self.assert_shop(answer, "Surefire")
        self.assert_selects(answer, status=2, **QUICK)

    def test_each_versions_console_names_a_test_alike(self):
        for level, heading in [
            ("", "halves(shop.CalcTest)  Time elapsed: 0.01 sec  <<< FAILURE!"),
            ("[ERROR] ", "halves  Time elapsed: 0.01 s  <<< FAILURE!"),
            ("[ERROR] ", "shop.CalcTest.halves  Time elapsed: 0.01 s  <<< FAILURE!"),
            ("[ERROR] ", "shop.CalcTest.halves -- Time elapsed: 0.01 s <<< FAILURE!"),
        ]:
            counts = f"{level}Tests run: 4, Failures: 1, Errors: 0, Skipped: 1"
            lines = [f"{level} T E S T S", "Running shop.CalcTest"]
            lines += [f"{counts}, Time elapsed: 0.1 s <<< FAILURE!", level + heading]
            lines += ["org.opentest4j.AssertionFailedError: ", "", "expected: 1", " but was: 2"]
            lines += ["\tat shop.CalcTest.halves(CalcTest.java:4)", "", counts]
            answer = self.offered("mvn", lines, "-Dtest=Calc*", "test")
            self.assert_counts(answer, passed=2, failed=1, skipped=1)
            message = "org.opentest4j.AssertionFailedError: expected: 1 but was: 2"
            self.assert_failure(answer, "shop.CalcTest.halves", message=message, line=4)
            self.assertRegex(answer["only_failing"], "^./mvn test '?-Dtest=shop.CalcTest#halves")

    def test_a_nested_class_is_told_by_its_frame(self):
        lines = ["[INFO]  T E S T S", "[INFO] Running shop.CalcTest"]
        lines += ["[ERROR] deep  Time elapsed: 0 s  <<< ERROR!", "java.lang.Error"]
        answer = self.read_output(lines + ["\tat shop.CalcTest$In.deep(CalcTest.java:7)"])
        self.assertEqual(list(answer["failures"]), ["shop.CalcTest$In.deep"])

    def test_flakes_pass_and_failsafe_and_crashes_are_known(self):
        lines = [
            "[INFO] --- failsafe:3.2.5:integration-test (default) @ shop ---",
            "[INFO] Running shop.WebIT",
            "[ERROR] shop.WebIT.slow -- Time elapsed: 1 s <<< ERROR!",
            "[ERROR] shop.WebIT.rows(int)[2] -- Time elapsed: 1 s <<< FAILURE!",
            "[WARNING] Flakes: ",
            "[WARNING] shop.WebIT.slow",
            "[ERROR] Tests run: 3, Failures: 1, Errors: 0, Skipped: 0, Flakes: 1",
            "[ERROR] Failed to execute goal a:maven-failsafe-plugin:3.2.5:verify",
            "[ERROR] Crashed tests:",
            "[ERROR] shop.ExitIT",
        ]
        answer = self.offered("mvnw", lines, "verify")
        self.assert_counts(answer, passed=2, failed=2)
        self.assertEqual(list(answer["failures"]), ["shop.WebIT.rows(int)[2]", "shop.ExitIT"])
        self.assertIn("-Dit.test=shop.WebIT#rows,shop.ExitIT", answer["only_failing"])


class Gradle(JavaCase):
    @unittest.skipUnless(shutil.which("gradle"), "needs Gradle")
    def test_real_tests_are_read_and_selected(self):
        jars = f"sourceSets.test.compileClasspath += files({JUNIT})"
        lines = ["apply plugin: 'java'", jars, jars.replace("compile", "runtime")]
        self.write("build.gradle", lines)
        gradle = ["gradle", "--offline", "--no-daemon", "-g", str(self.home / "gradle"), "check"]
        answer = self.run_tests(*gradle, **QUICK)
        self.assert_shop(answer, "Gradle")
        self.assert_selects(answer, **QUICK)

    def test_a_newer_console_has_kinds_places_and_the_task(self):
        lines = [
            "> Task :app:test FAILED",
            "",
            "CalcTest > halves() FAILED",
            "    java.lang.RuntimeException at CalcTest.java:4",
            "        Caused by: java.io.IOException at CalcTest.java:9",
            "",
            "CalcTest > divides by zero FAILED",
            "    java.lang.ArithmeticException: / by zero",
            "        at shop.Calc.div(Calc.java:2)",
            "        at shop.CalcTest.byZero(CalcTest.java:6)",
            "",
            "5 tests completed, 2 failed, 1 skipped",
            "Execution failed for task ':app:test'.",
            "> There were failing tests.",
        ]
        answer = self.offered("gradlew", lines, "-x", "itTest", "test", "--tests", "*")
        self.assert_counts(answer, passed=2, failed=2, skipped=1)
        self.assert_failure(answer, "CalcTest.halves", signature="IOException", line=9)
        message = "java.lang.ArithmeticException: / by zero"
        self.assert_failure(answer, "CalcTest.divides by zero", message=message, line=2)
        filters = "--tests CalcTest.byZero --tests CalcTest.halves"
        self.assertEqual(answer["only_failing"], f"./gradlew -x itTest :app:test {filters}")

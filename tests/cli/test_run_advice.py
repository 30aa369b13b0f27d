"""Advice on a run without stacks fits the language that ran."""
import shutil

from support.case import Case


class Advice(Case):
    def advice(self, *command):
        said = self.run_culprit("run", "--no-session", "--", *command, status=None).stderr
        return [line for line in said.splitlines() if "stacks" in line]

    def assert_not_recorded(self, language, *command):
        (line,) = self.advice(*command)
        self.assertTrue(line.endswith(f"and not for {language}"), line)

    def test_each_language_directly_and_under_make_whatever_c_lies_about(self):
        self.write("ext/fast.c", "int fast;\n")
        programs = {"zig": "Zig", "dotnet": ".NET", "ruby3.1": "Ruby"}
        for program, language in programs.items():
            shutil.copy(shutil.which("false"), self.home / program)
            self.write("Makefile", f"check: ; {self.home / program} test; false\n")
            self.assert_not_recorded(language, self.home / program, "test")
            self.assert_not_recorded(language, "make", "check")

    def test_a_shell_script(self):
        self.write("t.sh", "exit 1\n")
        self.write("Makefile", "check: ; sh t.sh\n")
        self.write("node_modules/addon/addon.c", "int addon;\n")
        self.assert_not_recorded("shell scripts", "make", "check")
        self.write("tool.c", "int tool;\n")
        self.assert_not_recorded("shell scripts", "sh", "t.sh")

    def test_a_script_whose_c_does_not_compile(self):
        self.write("t.c", "broken\n")
        (line,) = self.advice("sh", "-c", "cc t.c && ./a.out")
        self.assertIn("failed before any test", line)

    def test_python_that_is_no_test(self):
        (line,) = self.advice("python3", "-c", "exit(1)")
        self.assertIn("no test of pytest or unittest ran", line)

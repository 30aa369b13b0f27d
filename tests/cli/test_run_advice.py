"""Advice on a run without stacks fits the language that ran."""
import shutil

from support.case import Case


class Advice(Case):
    def advice(self, *command):
        said = self.run_culprit("run", "--no-session", "--", *command, status=None).stderr
        return [line for line in said.splitlines() if "stacks" in line or "hooks" in line]

    def assert_not_recorded(self, language, *command):
        (line,) = self.advice(*command)
        self.assertTrue(line.endswith(f"and not for {language}"), line)

    def test_each_language_directly_and_under_make_whatever_c_lies_about(self):
        self.write("ext/fast.c", "int fast;\n")
        programs = {"go": "Go", "cargo": "Rust", "node": "JavaScript", "ruby3.1": "Ruby"}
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

    def test_a_go_module_whose_programs_are_not_seen(self):
        self.write("go.mod", "module m\n")
        self.assert_not_recorded("Go", "sh", "-c", "exit 1")

    def test_a_script_that_tests_a_program_in_c_is_told_how_to_get_hooks(self):
        self.write("tool.c", "int main(void) { return 1; }\n")
        shutil.copy(shutil.which("false"), self.folder / "tool")
        self.write("t.sh", "./tool\n")
        said = self.run_culprit("run", "sh", "t.sh", status=1).stderr
        self.assertIn("remove what was built", said)
        self.write("Makefile", "tool:\n")
        self.assertIn("make clean", self.run_culprit("run", "sh", "t.sh", status=1).stderr)

    def test_python_that_is_no_test(self):
        (line,) = self.advice("python3", "-c", "exit(1)")
        self.assertIn("no pytest, unittest or JUnit test ran", line)

    def test_the_c_in_a_test_of_go_is_not_advised_on(self):
        self.write("go.mod", "module m\n")
        self.write("t.c", "int main(void) { return 1; }\n")
        line, kept = self.advice("sh", "-c", "cc -s t.c && ./a.out")
        self.assertTrue(line.endswith("and not for Go"), line)
        self.assertIn("will keep the hooks", kept)

"""The verdict after "culprit why", and where its findings lead."""
import re

from support.terminal import TerminalCase

TEST = [
    "import unittest, p",
    "class T(unittest.TestCase):",
    "    def test_parse(self): self.assertEqual(p.parse(), 8)",
]
COMMAND = ["--", "python3", "-B", "-m", "unittest"]


def module(limit, top=()):
    return [*top, "def parse():", f"    limit = {limit}", "    return limit"]


class Proven(TerminalCase):
    def setUp(self):
        super().setUp()
        self.git = self.repo()
        self.git.commit({"test_p.py": TEST, "p.py": module(8)}, "Start")

    def break_it(self):
        self.git.commit({"p.py": module(9), "NEWS": "More room"}, "Raise the limit")
        self.git.commit({"p.py": module(9, ["# Parses.", ""])}, "Describe the module")

    def leave(self, status):
        self.press("Q")
        return self.see_end(status)

    def test_it_opens_on_the_change_which_leads_to_its_source_and_its_commit(self):
        self.break_it()
        self.start("why", *COMMAND)
        self.settle()
        self.see(
            r"\[5 Verdict\].*\n.*\n> +Failed ",
            r"^ +Error +AssertionError: 9 != 8\n.*\n +Change +\[PROVEN\] p.py:4 in parse\n +Proven",
            r"^ +- limit = 8\n +\+ limit = 9\n c Commit +\[PROVEN\] \w{7} Raise the limit\n.* By ",
        )
        painted = self.tmux("capture-pane", "-p", "-e")
        self.assertRegex(painted, r"\[31m(.\[49m)?- limit")
        self.assertRegex(painted, r"\[32m(.\[49m)?\+ limit")

        for keys in ("j", "j"), ("j", "j"):
            self.press(*keys, "Enter")
            self.see("p.py at", r"^> \w{7} +4 +limit = 9")
            self.press("q", "d")
            self.see(r"── \w{7} Raise the limit", r"^> +\d* +- +limit = 8")
            self.press("q")
        self.press("t")
        self.see("Who wrote parse")
        self.press("q", "j", "Enter")
        self.see(r"── \w{7} Raise the limit", "d close")
        self.assertRegex(self.leave(1), r"experiment \d+, proving: \w{7} without p.py:2 passes")

    def test_it_opens_on_the_proven_run_wherever_the_user_was(self):
        self.break_it()
        self.text("run", *COMMAND, status=1)
        self.git.commit({"p.py": module(8)}, "Lower the limit")
        self.text("run", *COMMAND)
        self.start("--run", "1")
        self.see(r"^  Commit .*\n +(A guess|Likely)", r"^  Next +P proves")
        self.press("G", "3")
        self.quit()

        self.start("why")
        self.settle()
        self.see("Verdict on run 1", r"^ +Change +\[PROVEN\] p.py:4 in parse")
        self.quit()

    def test_uncommitted_changes_have_a_source_and_a_diff(self):
        self.write("p.py", module(9))
        self.start("why", *COMMAND)
        self.see("Proven")
        self.press("j", "j", "Enter")
        self.see(r"^> edited +2 +limit = 9")
        for keys in ("q", "d"), ("q", "j", "j", "j", "Enter"):
            self.press(*keys)
            self.see("d close", r"- +limit = 8", r"\+ +limit = 9")
        self.press("q", "c")
        self.see(r"^> Commit +\[PROVEN\] Uncommitted changes", "c needs a function, a commit")
        self.leave(1)

    def test_many_long_hunks_leave_the_commit_on_the_first_screen(self):
        def files(word):
            return {f"f{n}": [f"{word} {line} " * 20 for line in range(9)] for n in range(5)}

        self.git.commit(files("good"), "Add the files")
        self.git.commit(files("evil"), "Spoil them all")
        self.start("why", "--", "sh", "-c", "! grep -q evil f?")
        self.settle()
        screen = self.see(r"Commit +\[PROVEN\] \w{7} Spoil them all")
        self.assertEqual(len(re.findall(r"^ +8 more +[-+] \w+ 0 .*>$", screen, re.M)), 10)
        self.leave(1)

    def test_a_green_run_is_printed(self):
        self.start("why", *COMMAND)
        self.assertRegex(self.see_end(), r"Passed +python3")


class Crash(TerminalCase):
    def test_it_leads_to_the_line_that_crashed(self):
        source = ["int *volatile nowhere;", "void parse(void)", "{", "    *nowhere = 1;", "}"]
        self.repo().commit({"p.c": [*source, "int main(void) { parse(); }"], ".gitignore": "p"})
        self.text("run", "--", "sh", "-c", "cc -g -o p p.c && ./p; exit 1", status=1)
        self.start()
        self.see(r"^  Crash +p.c:4 in parse\n +Where .* crashed \(SIGSEGV\)")
        self.type("/Crash")
        self.press("Enter")
        self.see("p.c at", r"^> \w{7} +4 +\*nowhere = 1;", "q back")
        self.press("q", "t")
        self.see("Who wrote parse")
        self.quit()

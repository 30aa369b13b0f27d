"""The : prompt: its commands, completion and history."""
import json

from support.samples import CAUSE, FAILING_LOG, PASSING_LOG, STACKS
from support.terminal import TerminalCase


class PromptCase(TerminalCase):
    def command(self, line):
        self.press(":")
        self.type(line)


class Commands(PromptCase):
    def setUp(self):
        super().setUp()
        self.write("s", STACKS)
        self.write("red.log", FAILING_LOG)
        self.write("green run.log", PASSING_LOG)

    def test_evidence_is_added_without_leaving(self):
        self.start("suspects", "s")
        self.command("log red.log")
        self.see(r"\[3 Log\]", CAUSE)
        self.press(":", "passe", "Tab", "g", "Tab")
        self.see(r"^:passed green\\ run.log$")
        self.press("Enter")
        self.see("1 passing run")
        self.command("3")
        self.see(r"^> +3 .*compiling")
        self.command("suspects s --formula tarantula")
        self.see(r"\[1 Suspects\]", "tarantula")
        self.command("formula ochiai")
        self.see(r"Which function.* ochiai")
        self.command("q")
        self.see_end()
        self.assertIn("ochiai", self.text())

    def test_without_a_session_the_log_still_gains_a_passing_run(self):
        self.start("--no-session", "log", "red.log")
        self.command("passed 'green run.log'")
        self.see("1 passing run")
        self.quit()
        self.assertEqual(list(self.home.rglob("history.json")), [])

    def test_an_error_keeps_the_text_and_the_pane(self):
        self.start("suspects", "s")
        for line, error in [
            ("suspects red.log", "red.log"),
            ("suspects absent", "absent"),
            ("similar absent", "cannot open absent: No such file"),
            ("log -", "standard input cannot be read here"),
            ("log 'red.log", "is not closed"),
            ("log red.log --formula auto", "log takes no --formula"),
            ("log red.log -C ..", "--directory works only on the shell"),
            ("formula best", "unknown formula 'best'"),
            ("passed red.log", "Ranking lines needs a log"),
            ("algorithm b", "algorithm needs a fix"),
            ("theme absent", "absent"),
            ("report", "too few arguments; write :report FILE"),
            ("wrap it", "wrap takes no argument"),
            ("diff", "diff needs a row that names a commit"),
            ("reprot", "did you mean report"),
        ]:
            self.command(line)
            self.settle()
            screen = self.see(f"^:{line}$", r"^> +1 .* parse")
            self.assertIn(error, " ".join(screen.splitlines()[-4:-1]))
            self.press("C-c")
        self.command("messages")
        self.see("Error: unknown formula", r"^> Error: unknown command 'reprot'")
        self.quit()

    def test_no_shell_sees_what_is_typed(self):
        self.write("$(touch${IFS}made);`b`", STACKS)
        self.start("log", "red.log")
        self.command("suspects $(touch${IFS}made);`b`")
        self.see(r"^> +1 .* parse")
        self.assertFalse((self.folder / "made").exists())
        self.quit()

    def test_an_action_runs_by_its_name_and_takes_its_text(self):
        self.start("suspects", "s")
        self.command("note it's $HOME")
        self.see("Note 1 saved")
        self.assertEqual(self.json("note")["notes"][0]["text"], "it's $HOME")
        self.command("search main")
        self.see(r"^> +\d.* main")
        self.command("help")
        self.see(r":passed FILE\.\.\. +Compare")
        self.quit()

    def test_tab_gives_what_is_common_and_then_goes_round(self):
        self.start("suspects", "s")
        self.press(":", "formula", "Space", "oc", "Tab")
        self.see(r"^ochiai  ochiai-c$", r"^:formula ochiai$")
        self.press("Tab", "Tab")
        self.see(r"^ochiai  \[ochiai-c\]$", r"^:formula ochiai-c$")
        self.press("C-u", "log", "Space", "--ord", "Tab", "zz", "Tab")
        self.see("No completions", "^:log --order zz$")
        self.press("C-c")
        self.quit()

    def test_each_prompt_has_a_history_that_outlives_the_workbench(self):
        self.start("suspects", "s")
        self.command("wrap")
        self.press("/")
        self.type("main")
        self.press("a")
        self.type("private")
        self.quit()
        (history,) = self.home.rglob("history.json")
        self.assertEqual(history.stat().st_mode & 0o777, 0o600)
        self.assertNotIn("private", history.read_text())

        self.start()
        self.press(":", "Up")
        self.see("^:wrap$")
        self.press("C-c", "?", "Up")
        self.see(r"^\?main$")
        self.press("C-c")
        self.quit()

    def test_a_report_has_the_format_of_its_name_and_overwrites_only_if_told(self):
        self.start("suspects", "s")
        self.press("m")
        for name in ("r.json", "r.md", "r.sarif", "r.txt"):
            self.command(f"report {name}")
            self.see(rf"Wrote the report to\s+\S*{name}")
        self.assertEqual(json.loads((self.folder / "r.json").read_text()), self.json("report"))
        self.assertEqual(
            (self.folder / "r.md").read_text(), self.text("report", "--format", "markdown")
        )
        self.assertEqual(json.loads((self.folder / "r.sarif").read_text())["version"], "2.1.0")
        self.assertRegex((self.folder / "r.txt").read_text(), r"Pinned +parse in p.c")

        self.write("mine.md", ["mine"])
        self.command("report mine.md")
        self.see("mine.md already exists")
        self.assertEqual((self.folder / "mine.md").read_text(), "mine\n")
        self.press("C-u")
        self.type("report! mine.md")
        self.see("Wrote the report")
        self.assertIn("parse", (self.folder / "mine.md").read_text())
        self.command("report absent/r.md")
        self.see("cannot write absent/r.md", "^:report absent/r.md$")
        self.press("C-c")
        self.quit()


class History(PromptCase):
    def setUp(self):
        super().setUp()
        repo = self.repo()
        self.far = repo.commit({".gitignore": ["s"], "notes.txt": ["far"]}, "Far away")
        repo.commit({"p.c": ["int parse(void)", "{", "    return 9;", "}"]}, "Start")
        repo.commit({"p.c": ["int parse(void)", "{", "    return 8;", "}"]}, "Fix the limit")
        repo.git("tag", "release-1", self.far)
        self.write("s", STACKS)

    def test_a_candidate_joins_a_trace_and_stays(self):
        self.start("suspects", "s")
        self.command("trace HEAD --algorithm b")
        self.see(r"\[2 Trace\]", r"^> +1 .* Start")
        self.press(":", "candidate", "Space", "rel", "Tab", "Enter")
        self.see(rf"^> +2 +{self.far[:7]} .*Far away", "you added it")
        self.command("algorithm auto")
        self.see("Far away")
        self.quit()
        self.start()
        self.see("Far away")
        self.quit()

    def test_a_candidate_joins_the_suspect_commits_from_outside_their_range(self):
        self.start("commits", "s", "--good", "HEAD~1")
        self.command("candidate HEAD~2")
        self.see(rf"^> +2 +{self.far[:7]} .*Far away", "you added it")
        self.quit()

    def test_blame_opens_on_top(self):
        self.start("suspects", "s")
        self.command("blame HEAD~1 p.c")
        self.see("return 9;")
        self.press("q")
        self.see("Which function")
        self.quit()

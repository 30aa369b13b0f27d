"""Reading code: the source view and the diff, their colours, and where their keys lead."""
import re

from support.terminal import TerminalCase

ESCAPE = r"\x1b\[[\d;]*m"


def program(limit=8, last="0"):
    body = [f"    step({number});" for number in range(20)]
    return [
        *["/* Reads", "   while it can. */", "int parse(void)", "{", f"    int limit = {limit};"],
        *body,
        *["}", "int next(void)", "{", f"    return {last};", "}"],
    ]


class Code(TerminalCase):
    def setUp(self):
        super().setUp()
        self.git = self.repo()
        self.first = self.git.commit({"p.c": program()}, "Start")[:7]
        self.second = self.git.commit({"p.c": program(9)}, "Raise the limit")[:7]
        self.third = self.git.commit({"p.c": program(10, "1"), "NEWS": ["Ten."]}, "Raise it again")[
            :7
        ]

    def open(self, **options):
        self.start("blame", "p.c", **options)
        self.see(rf"^> {self.first} ")

    def in_colour(self):
        self.settle()
        return self.tmux("capture-pane", "-p", "-e")

    def test_a_keyword_has_a_colour_but_not_within_a_comment(self):
        self.open()
        screen = self.in_colour()
        self.assertRegex(screen, rf"{ESCAPE}int({ESCAPE})+ parse")
        self.assertIn("while it can. */", screen)

    def test_blame_is_shaded_by_age_and_gains_the_year_and_author_with_room(self):
        self.git.commit({"p.c": program(10, "2")})
        self.open(size=(118, 40))
        self.see(rf"^  {self.third} \d{{4}} +5 +int limit")
        self.press("j")
        screen = self.in_colour()
        shades = [re.search(rf"((?:{ESCAPE})+){c} ", screen)[1] for c in (self.first, self.third)]
        self.assertNotEqual(*shades)
        self.resize(160, 24)
        self.see(rf"^  {self.third} \d{{4}} [A-Za-z].* 5 +int limit")

    def test_blame_passes_over_ignored_revisions_unless_told_not_to(self):
        self.write("ignored", [self.git.committed()])
        self.git.git("config", "blame.ignoreRevsFile", "ignored")
        self.open()
        self.see(rf"^  {self.second} .*5 +int limit")
        self.press(*":blame", "Space", *"--no-ignore-revs", "Space", *"p.c", "Enter")
        self.see(rf"^  {self.third} .*5 +int limit")

    def test_braces_go_from_function_to_function_and_the_rule_names_it(self):
        self.open()
        self.press("}")
        self.see(r"^> \w+ +3 int parse", r" parse\(\) ─")
        self.press("}")
        self.see(r"^> \w+ +27 int next", r" next\(\) ─")
        self.press("}")
        self.see("No more functions")
        self.press("{")
        self.see(r"^> \w+ +3 int parse")

    def test_t_gives_the_history_of_a_line_and_then_traces_a_commit_as_a_fix(self):
        self.open()
        self.press(*"jjjj", "t")
        self.see(
            rf"^> {self.third} .* int limit = 10;\n  {self.second} .* = 9;\n  {self.first} .* = 8;"
        )
        self.press("j", "t")
        self.see(f"Fix {self.second} Raise the limit", rf"^> +1  {self.first}")

    def test_a_history_shows_the_line_as_a_renaming_left_it(self):
        for name in ("size", "length"):
            lines = [f"int twice(int {name})", "{", f"    return {name} + {name};", "}"]
            renamed = self.git.commit({"p.c": lines})[:7]
        self.start("blame", "p.c", "-L", "3", "--chain")
        self.see(rf"^> {renamed} .* only names changed: return length \+ length;")

    def test_a_diff_lists_its_files_and_marks_the_words_that_changed(self):
        self.open()
        self.press(*"jjjj", "Enter")
        self.see(r"^> +5 \+ +int limit = 10;", r"@@ parse\(\)")
        self.assertRegex(self.in_colour(), rf"int limit = ({ESCAPE})+9({ESCAPE})+;")
        self.press("g")
        self.see(r"\+1 +NEWS \(new\)\n +\+2 +-2 p.c\n +2 files, 3 lines added and 2 removed")
        self.press(*"jjjj", "Enter")
        self.see(r"^> p.c$")

    def test_brackets_change_the_context_and_keep_the_line(self):
        self.open(size=(80, 60))
        self.press(*"jjjj", "d")
        self.assertNotIn("step(3)", self.see(r"^> +5 \+", r"step\(2\)", "@@ next"))
        self.press("]")
        self.see("6 lines of context", r"step\(5\);\n +@@ -23 \+23 @@ next", r"^> +5 \+")
        self.press("]")
        self.see("12 lines of context", r"^> +5 \+", r"\A(?![\s\S]*@@ next)")
        self.press(*"[[[[")
        self.see(r"@@ -5 \+5 @@ parse\(\)\n +5 -.*\n> +5 \+.*\n +@@ -29 \+29 @@")

    def test_a_merge_says_what_it_is_compared_with(self):
        self.git.git("checkout", "-q", "-b", "side", "HEAD~1")
        side = self.git.commit({"side.c": ["int side;"]})[:7]
        self.git.git("checkout", "-q", "-")
        self.git.git("merge", "-q", "--no-edit", "side")
        self.start("trace", "HEAD", "--algorithm", "b")
        self.see(f"A merge of {side} into {self.third}", r"\+int side;")

    def test_a_shallow_clone_says_where_it_stops(self):
        clone = self.home / "clone"
        self.git.git("clone", "-q", "--depth", "2", f"file://{self.folder}", str(clone))
        advice = f"History stops at {self.second}, so the origin may be older. Run git fetch"
        self.start("-C", clone, "trace", "HEAD", size=(110, 24))
        self.see(rf"^> +1  {self.second}")
        self.press("g")
        self.see(advice + " --unshallow, then R.")

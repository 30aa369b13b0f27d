"""The Suspects pane, and the stacks, tests and formulas that open from it."""
from support.terminal import TerminalCase

NAMES = ["main", "parse", "next", "skip", "print"]
SOURCE = [line for name in NAMES for line in (f"int {name}(void)", "{", "}")]

# By Jaccard: main 3/5, parse 2/4, and next, print and skip 1/3. For "blank" alone: print 1.
STACKS = """test\tfail\tlong
p.c:main;p.c:parse;p.c:skip
p.c:main;p.c:parse;p.c:skip;p.c:parse
test\tfail\tcut
p.c:main;p.c:parse;p.c:next
crash\tp.c:main;p.c:parse;p.c:next
test\tfail\tblank
p.c:main;p.c:print
test\tpass\tplain
p.c:main;p.c:parse
test\tpass\tempty
p.c:main
"""


class Suspects(TerminalCase):
    def setUp(self):
        super().setUp()
        self.commit = self.repo().commit({"p.c": SOURCE})[:7]

    def open(self, *args):
        self.start("suspects", self.write("s", STACKS), "--formula", "jaccard", *args)

    def open_at_parse(self):
        self.open()
        self.see(r"^> +1 .* main", "^Enter stacks  w why ")
        self.press("j")
        self.see(r"^> +2 .* parse", rf"^> {self.commit} +4 int parse")

    def test_enter_shows_the_stacks_through_it_with_the_crash_first(self):
        self.open_at_parse()
        self.press("Enter")
        screen = self.see(
            r"^ +1 +2 +1 ! main .*\n"
            r"> +2 +2 +2 !   \[parse\] .*\n"
            r" +3= +1 +3 !     next  CRASH .*\n"
            r" +3= +1 +3       skip .*\n"
            r" +2 +1 +4         \[parse\] ",
            "called in 2 ways",
            "Crashed or timed out below here: cut",
        )
        self.assertNotIn("print  p.c", screen)
        self.press("}")
        self.see(r"^> .* 4 +\[parse\]", "Called here by long")
        self.press("k", "Enter")
        self.see(r"Log.*\n.* p.c at ", rf"^> {self.commit} +10 int skip")
        self.press("q", "q")
        self.see(r"^> +2 .* parse", "Which function")
        self.quit()

    def test_a_runaway_recursion_keeps_its_last_frame_in_sight(self):
        stack = ";".join(["p.c:parse"] * 200 + ["p.c:next"])
        self.start("suspects", self.write("s", f"test\tfail\tt\n{stack}\ncrash\t{stack}\n"))
        self.see("Enter stacks")
        self.press("Enter")
        self.see("called in")
        self.press("G")
        self.see(r"^> .* 201 ! +\[?next\]?  CRASH")
        self.quit()

    def test_one_failing_test_can_be_chosen_and_then_all_again(self):
        self.open_at_parse()
        self.press("r")
        self.see(r"^> yes +long\n +yes +! cut\n +no +blank", "rank for it alone")
        self.press("G")
        self.see("No chosen test ran it")
        self.press("Enter")
        self.see("1 of 3 failing tests", "for blank", r"^> +1 +1.000 █{5} +1/1 +0 +print")
        self.press("r", "g", "Enter")
        self.see("function: 3 failing tests", r"^> +1 +0.600 █{5} +3/3 +2 +main")
        self.quit()

    def test_f_lifts_the_test_that_the_command_line_chose(self):
        self.open("--test", "blank")
        self.see("1 of 3 failing tests", r"^> +1 .* print")
        self.press("f")
        self.see("function: 3 failing tests", r"^> +1 .* main")
        self.quit()

    def test_o_compares_the_formulas_and_keeps_the_function(self):
        self.open_at_parse()
        self.press("o")
        self.see(
            r"^> jaccard +2 +0.500 █{4} +main", r"barinel +4 +0.667 \S+ +next and 2 more", "dstar"
        )
        self.press("g", "o", "Enter")
        self.see(r"passing \S+ barinel ", r"^> +4 +0.667 .* parse")
        self.quit()

    def test_the_chosen_test_and_formula_are_there_at_the_next_start(self):
        self.open_at_parse()
        self.press("o", "g", "o", "Enter", "r", "G", "Enter")
        self.see("1 of 3 failing tests.* barinel ")
        self.quit()
        self.start()
        self.see("1 of 3 failing tests.* barinel ", "for blank")
        self.quit()
        self.open()
        self.see("function: 3 failing tests.* jaccard ")

    def test_the_counts_give_way_to_the_name(self):
        self.open_at_parse()
        for width, row in ((56, r"0.500 █{4} +2/3 +parse"), (40, r"0.500 █{4} +parse")):
            self.resize(width, 24)
            self.see(rf"^> +2 +{row}")

    def test_w_gives_the_counts_and_the_terms_of_auto(self):
        self.start("suspects", self.write("s", STACKS), "--test", "cut")
        self.see(r"^> +1 .* next", "crash or hang here")
        self.press("w")
        self.see(r"ef +1 .* nf +0", r"ep +0 .* np +2", r"crash +[\d.]+ \^ ", "and ran it: cut")
        self.quit()

    def test_a_method_is_found_in_its_own_class(self):
        self.write("m.py", ["class A:", " def f(a): 1", "class B:", " def f(b): 2"])
        self.start(
            "suspects", self.write("s", "test\tfail\tt\nm.py:B.f\ntest\tpass\tu\nm.py:gone\n")
        )
        self.see(r"^> +4  def f\(b\)")
        self.press("j")
        self.see("m.py has no definition of gone")
        self.press("Enter")
        self.see("No failing test ran it")
        self.quit()

    def test_first_hits_claim_no_more_calls_than_were_seen(self):
        lines = ["# recorded first-hits", "test\tfail\tt", "a.c:f;a.c:g", "# exit\ta.c:f;a.c:g"]
        self.start("suspects", self.write("s", lines))
        self.see("exit was called here")
        self.press("Enter")
        self.see("first-hit stacks through g", "at least 1 way", r"\[g\] +EXIT")
        self.quit()

    def test_hits_alone_show_no_stacks(self):
        self.start("suspects", self.write("s", ["# recorded hits", "test\tfail\tt", "a.js:f"]))
        self.see("run by 1 of 1 failing")
        self.press("Enter")
        self.see("only which functions ran")
        self.press("q", "o")
        self.see(r"ochiai-c +needs call stacks")
        self.quit()

    def test_coverage_opens_at_the_best_line_and_says_that_it_has_no_stacks(self):
        self.write("Sum.java", ["class Sum {", "int add(int n) {", "n++;", "return n;", "}", "}"])
        self.start(
            "suspects",
            self.write("spectra.csv", ["name", "x$Sum#add(int):3", "x$Sum#add(int):4"]),
            self.write("matrix.txt", ["1 1 -", "1 0 +"]),
        )
        self.see(r"^> +4 return n", "line 4 is run by 1 of 1 failing and 0 of 1 passing")
        self.press("Enter")
        self.see("has no call stacks", r"^> +4 return n")
        self.press("q", "o")
        self.see(r"ochiai +1 +1.000", r"ochiai-c +needs call stacks")
        self.quit()

"""Reading a log: its steps, hiding lines, the time between them, and the wide screen."""
from support.terminal import TerminalCase

LINES = [
    ("00:00.000", "##[group]Run make"),
    ("00:00.250", "debug: compiling"),
    ("00:01.000", "linking till"),
    ("00:02.000", "##[group]Run make check"),
    ("00:02.500", "debug: linking tests"),
    ("02:07.500", "till.c:3: error: no total"),
    ("02:07.600", "##[error]Process completed with exit code 2."),
    ("02:08.000", "Post job cleanup."),
]
LOG = [f"2025-03-21T22:{time}Z {text}" for time, text in LINES]


class Reading(TerminalCase):
    def open(self, size=(80, 24)):
        self.start("log", self.write("bad", LOG), size=size)
        self.see(r"^> +1 .*no total", "─ bad, failed step: Run make check ─")

    def test_steps_are_listed_and_gone_among(self):
        self.open()
        self.press("i")
        self.see(r"^ +1 +3 +2.000s +passed +Run make$", r"^> +4 +4 +2m06s +failed +Run make check")
        self.press("k", "Enter")
        self.see(r"^> +1 +Run make$", "─ bad: Run make ─")
        self.press(")", ")")
        self.see(r"^> +8 ", "─ bad: Post job cleanup ─")
        self.press("k", "(")
        self.see(r"^> +4 ", "failed step")

    def test_lines_are_hidden_and_each_change_is_undone(self):
        self.open()
        self.press("H")
        self.type("debug")
        self.see("2 of 8 hidden by &!debug", r"^> +6 ", r"\A(?![\s\S]*compiling)")
        self.press("&")
        self.type("link")
        self.see("1 of 8 match &link &!debug", "linking till")
        self.press("H")
        self.type("(")
        self.see("1 of 8 match &link &!debug", "parenthesis")
        self.press("Escape", "f")
        self.see("8 lines")
        self.press("BSpace")
        self.see("1 of 8 match")
        self.press("BSpace")
        self.see("2 of 8 hidden", r"^> +3 ")
        self.press("BSpace")
        self.see("8 lines", "compiling")

    def test_the_time_between_lines_shows_and_a_stall_is_found(self):
        self.open()
        self.press("Enter", "g", "Z")
        self.see(r"^> +6 +2m05s! \+ till.c", r"^ +2 0.250s +.*compiling")
        self.press("Z")
        self.see("No time stamps below are 10 seconds")
        self.press("D")
        self.see(r"^> +6 \+ till.c")

    def test_the_text_has_the_fields_that_the_user_names(self):
        lines = [f'{{"at": "2025-03-21T22:00:{s}Z", "said": "error {s}"}}' for s in (10, 40)]
        self.start("log", self.write("bad", lines), "--field=message=said", "--field=time=at")
        self.see("error words")
        self.press("Enter", "D")
        self.see(r"^. +2 +30.0s! . error 40$")

    def test_a_log_that_is_all_there_is_has_the_whole_width(self):
        self.open(size=(200, 50))
        self.see(r"^── bad, .*─{100}", r"^ +3 +linking till")
        self.press("1")
        self.see("── 3 ")

    def test_a_followed_log_that_is_rewritten_is_read_again(self):
        self.open()
        self.press("F")
        self.see("following")
        count = len((self.folder / "bad").read_bytes())
        for word in "longer", "as big":
            with open(self.folder / "bad", "r+") as log:
                log.write(f"{word}\n" * count)
            self.see("bad was rewritten", rf"^> +{count} +{word}$")

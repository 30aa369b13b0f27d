"""The keys of doc/tutorial.md show what it says that they show."""
import re

from support.case import SOURCE
from support.terminal import KEY_NAME, TerminalCase


def steps():
    """The keys and the sight of each row of the tutorial's tables."""
    page = (SOURCE / "doc/tutorial.md").read_text()
    for keys, sight in re.findall(r"^\| (`.*?`) \| .* \| `(.*)` \|$", page, re.M):
        yield re.findall(r"`(.*?)`", keys), sight


class Tutorial(TerminalCase):
    def test_from_the_verdict_to_the_report(self):
        self.start("demo", "ringd")
        self.settle()
        self.see(r"\[5 Verdict\]")
        for keys, sight in steps():
            for key in keys:
                (self.press if len(key) == 1 or KEY_NAME.fullmatch(key) else self.type)(key)
            self.settle()
            self.see(re.escape(sight))
        self.quit()

        self.assertIn("an exact fit is refused", (self.folder / "ringd/why.md").read_text())
        self.assertRegex(self.text("-C", "ringd", "report"), r"(?m)^Change .*\n +Proven: ")

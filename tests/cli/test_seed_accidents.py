import json
import subprocess
import sys

from support.case import CULPRIT, PATIENCE, SOURCE, Case

TOOLS = SOURCE / "src/tools"
TESTS = """
import unittest
import shop

class Shop(unittest.TestCase):
    def test_price(self):
        self.assertEqual(shop.price(), 30)

    def test_tax(self):
        self.assertEqual(shop.tax(), 7)
"""
HEADER = "# The shop.\n\n\n"
SHOP = "def price():\n    return 30\n\n\ndef tax():\n    return 7\n"
GUARDED = """static int size(List *list)
{
    if (list == NULL) {
        return 0;
    }
    return list->size; /* a < b */
}
"""


class SeedAccidents(Case):
    def python(self, *args):
        return subprocess.run(
            [sys.executable, "-B", *args],
            cwd=TOOLS,
            env=self.env,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )

    def seed(self, output, *command):
        options = ["--culprit", CULPRIT, "--count", "1", "--seed", "4", "--memory", "0"]
        return self.python(
            "seed_accidents.py", self.folder, "HEAD~2..HEAD", output, *options, "--", *command
        )

    def history(self):
        repo = self.repo()
        repo.commit({"shop.py": SHOP.replace("30", "3 * 10"), "tests/test_shop.py": TESTS}, "Begin")
        repo.commit({"shop.py": SHOP}, "Fold the price")
        repo.commit({"shop.py": HEADER + SHOP}, "Say what it is")
        return repo

    def test_a_case_is_the_real_history_but_for_one_line(self):
        real, cases = self.history(), self.home / "cases"
        done = self.seed(cases, sys.executable, "-B", "-m", "unittest", "tests/test_shop.py")
        self.assertEqual(done.stdout, f"{cases}/work-1\n", done.stderr)
        truth = json.loads((cases / "work-1/truth.json").read_text())
        self.assertEqual((truth["path"], truth["line"], truth["function"]), ("shop.py", 5, "price"))

        def seeded(*args):
            return real.git("-C", cases / "work-1/repo", *args)

        log = ("log", "--format=%an %ad %B")
        self.assertEqual(seeded(*log), real.git(*log))
        self.assertEqual(seeded("show", "HEAD:shop.py") + "\n", HEADER + SHOP.replace("30", "31"))
        self.assertEqual(
            seeded("log", "--format=%H %s", "-Sreturn 31"), f"{truth['breaking']} Fold the price"
        )

        scores = self.python("score_accidents.py", cases, "--culprit", CULPRIT)
        self.assertRegex(scores.stdout, r"\npython +1/1 100% +1/1 100% +[01]/1 ", scores.stderr)

    def test_a_range_that_is_not_green_is_refused(self):
        self.history()
        done = self.seed(self.home / "cases", "false")
        self.assertEqual(done.returncode, 1)
        self.assertIn("the command does not pass at", done.stderr)

    def test_a_guard_is_dropped_whole_and_comments_are_left_alone(self):
        code = (
            f"import json, mutations; source = mutations.Source({GUARDED!r}, 'c');"
            "found = [*source.mutations(2), *source.mutations(5)];"
            "print(json.dumps([[m.kind, m.index, m.count] for m in found]))"
        )
        found = json.loads(self.python("-c", code).stdout)
        self.assertIn(["dropped null check", 2, 3], found)
        self.assertIn(["flipped comparison", 2, 1], found)
        self.assertNotIn(["flipped comparison", 5, 1], found)

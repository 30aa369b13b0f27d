"""What trace says of the origin: its Fixes: line, its first tag and the places of its reasons."""
import csv
import random

from support.case import Case
from support.repo import DAY
from support.samples import function, hidden_bug


class Origin(Case):
    def setUp(self):
        super().setUp()
        self.git = self.repo()

    def bug_and_fix(self, subject):
        bug = self.git.commit({"p.c": function("parse")}, subject)
        self.git.commit({"p.c": function("parse", "0")}, f"Fix {subject}")
        return bug

    def test_the_text_ends_with_git_s_own_fixes_line(self):
        bug = self.bug_and_fix('net: Parse "long"\noptions ' + "again and " * 20 + "again")
        expected = self.git.git("log", "-1", "--abbrev=12", '--format=Fixes: %h ("%s")', bug)
        for algorithm in ["auto", "b", "tc"]:
            text = self.text("trace", "HEAD", "--algorithm", algorithm)
            self.assertEqual(text.splitlines()[-1], expected)
        self.assertEqual(self.json("trace", "HEAD")[0]["fixes_line"], expected)
        self.assertNotIn("Fixes:", self.text("trace", "HEAD", "HEAD"))

    def test_the_fixes_line_cannot_steer_the_terminal(self):
        self.bug_and_fix("Paint \x1b[31m it")
        self.assertTrue(self.text("trace", "HEAD").endswith('("Paint ^[[31m it")\n'))

    def test_an_unreleased_origin_is_called_so(self):
        self.git.commit({"README": ["x"]})
        self.git.git("tag", "v1")
        self.git.git("tag", "a-tree", "HEAD^{tree}")
        self.bug_and_fix("Parse")
        self.assertIsNone(self.json("trace", "HEAD")[0]["first_tag"])
        self.assertIn("No release has it yet", self.text("trace", "HEAD"))
        self.git.git("tag", "-am", "Two", "v2")
        self.assertIn("The first tag that contains it is v2.", self.text("trace", "HEAD"))

    def test_a_wrong_clock_does_not_hide_a_tag(self):
        self.bug_and_fix("Parse")
        self.git.time -= 400 * DAY
        self.git.git("tag", "v1", [self.git.commit({}) for _ in range(12)][-1])
        self.git.time += 800 * DAY
        self.git.git("tag", "v2", self.git.commit({}))
        self.assertEqual(self.json("trace", "HEAD~13")[0]["first_tag"], "v1")

    def test_the_first_tag_is_git_s_in_a_random_history(self):
        dice = random.Random(6)
        branches = ["main", "stable", "topic"]
        self.git.commit({name: ["0"] for name in branches})
        for name in branches[1:]:
            self.git.git("branch", name)

        fixes = []
        for turn in range(1, 40):
            name, other = dice.sample(branches, 2)
            self.git.git("checkout", "-q", name)
            if dice.random() < 0.2:
                self.git.merge(other)
            fixes.append(self.git.commit({name: [str(turn)]}))
            if dice.random() < 0.25:
                self.git.git("tag", *dice.choice([[], ["-am", "Release"]]), f"v{99 - turn}")

        found, expected = [], []
        for answer in self.json("trace", *fixes, "--algorithm", "b"):
            [origin] = answer["inducing_commit_hash"]
            tags = self.git.git("tag", "--contains", origin, "--sort=creatordate").split()
            found.append(answer["first_tag"])
            expected.append(tags[0] if tags else None)
        self.assertEqual(found, expected)
        self.assertGreater(len(set(expected)), 4)

    def test_a_weighed_answer_comes_first_and_fits_80_columns(self):
        bug = self.bug_and_fix("Parse options " + "of any length " * 9)
        [answer] = self.json("trace", "HEAD")
        text = self.text("trace", "HEAD")
        top = text[: text.index("Candidates")]
        self.assertIn(f"Origin {bug[:7]} Parse options", top)
        self.assertIn("is far ahead" if answer["clear"] else "close call", top)
        for reason in answer["candidates"][0]["reasons"]:
            self.assertIn(reason, " ".join(top.split()))
        self.assertLess(max(map(len, text.splitlines()[:-1])), 80)
        self.assertNotIn("%", text)

    def test_each_place_is_a_line_that_its_candidate_wrote(self):
        hidden_bug(self.git)
        checked = 0
        for candidate in self.json("trace", "HEAD")[0]["candidates"]:
            self.assertIs(candidate["assisted"], False)
            self.assertEqual(len(candidate["places"]), len(candidate["reasons"]))
            for place in [place for places in candidate["places"] for place in places]:
                revision = candidate["commit"] + ("~1" if place.get("removed") else "")
                blame = self.git.blame(place["path"], revision)
                self.assertLessEqual(place["last_line"], len(blame))
                if not place.get("removed"):
                    self.assertEqual(blame[place["line"] - 1][0], candidate["commit"])
                    checked += 1
        self.assertGreater(checked, 0)

    def test_csv_has_one_header_and_whole_subjects(self):
        subject = "Parse" + " on" * 40
        self.bug_and_fix(subject)
        text = self.text("trace", "nope", "HEAD", "--format", "csv", status=1)
        self.assertEqual(
            [row["subject"] for row in csv.DictReader(text.splitlines())], ["", subject]
        )

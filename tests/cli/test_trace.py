import csv
import json

from support.case import Case
from support.samples import function, hidden_bug


class Trace(Case):
    def setUp(self):
        super().setUp()
        self.git = self.repo()
        self.commits = hidden_bug(self.git)

    def origins(self, *args):
        names = {commit: name for name, commit in self.commits.items()}
        [answer] = self.json("trace", *args)
        return [names[commit] for commit in answer["inducing_commit_hash"]]

    def test_b_blames_the_removed_lines(self):
        self.assertEqual(self.origins("HEAD", "--algorithm", "b"), ["move"])

    def test_b_lists_the_newest_first_and_top_cuts_only_the_candidates(self):
        self.git.commit({"parse.c": ["gone"]})
        [answer] = self.json("trace", "HEAD", "--algorithm", "b", "--top", 1)
        self.assertEqual(
            answer["inducing_commit_hash"], [self.commits["fix"], self.commits["move"]]
        )
        self.assertEqual([c["commit"] for c in answer["candidates"]], [self.commits["fix"]])

    def test_a_file_that_the_fix_renames_is_blamed_by_its_old_name(self):
        moved = [line.replace("\t", "    ") for line in function("parse", "0")]
        self.git.commit({"parse.c": None, "renamed.c": moved})
        self.assertEqual(self.origins("HEAD", "--algorithm", "b"), ["fix"])

    def test_tc_has_the_paper_s_three_modes(self):
        whole = ["move", "reformat", "bug", "birth"]
        [chain] = self.json("trace", "HEAD", "--algorithm", "tc")[0]["chains"]
        self.assertEqual(
            [step["commit"] for step in chain["chain"]], [self.commits[name] for name in whole]
        )
        self.assertEqual(self.origins("HEAD", "--algorithm", "tc"), whole)
        for depth, expected in [(1, ["move"]), (3, ["bug"]), (-1, ["birth"]), (5, [])]:
            self.assertEqual(self.origins("HEAD", "--algorithm", "tc", "--depth", depth), expected)

    def test_what_the_message_declares_is_shown_and_never_ranked(self):
        self.git.git(
            "commit", "--amend", "-m", f"Fix\n\nFixes: {self.commits['birth'][:12]} (\"x\")"
        )
        self.assertEqual(self.json("trace", "HEAD")[0]["declared"], [self.commits["birth"]])
        self.assertEqual(self.origins("HEAD", "--algorithm", "b"), ["move"])

    def test_a_fix_with_nothing_to_blame_says_why(self):
        self.git.commit({"new.c": ["added"]})
        for revision, words in [
            ("HEAD", "removes no line"),
            (self.commits["birth"], "root commit"),
        ]:
            [answer] = self.json("trace", revision, "--algorithm", "b")
            self.assertEqual(answer["inducing_commit_hash"], [])
            self.assertIn(words, answer["remark"])

    def test_a_json_batch_keeps_its_other_keys(self):
        self.write("../fixes", json.dumps([{"id": 7, "fix_commit_hash": self.commits["fix"][:9]}]))
        [answer] = self.json("trace", "--fixes", "../fixes", "--algorithm", "b")
        self.assertEqual(
            (answer["id"], answer["fix_commit_hash"], answer["inducing_commit_hash"]),
            (7, self.commits["fix"], [self.commits["move"]]),
        )

    def test_a_bad_item_gets_its_own_error_and_the_rest_are_answered(self):
        args = ("trace", "--fixes", "-", "--algorithm", "b")
        listing = b"nope\r\n\r\n# a comment\r\nHEAD Fix the bound\r\n"
        bad, good = self.json(*args, stdin=listing, status=1)
        self.assertIn("unknown revision 'nope'", bad["error"])
        self.assertEqual(good["inducing_commit_hash"], [self.commits["move"]])

        rows = csv.DictReader(
            self.text(*args, "--format", "csv", stdin=listing, status=1).splitlines()
        )
        self.assertEqual(
            [(row["commit"], bool(row["error"])) for row in rows],
            [("", True), (self.commits["move"], False)],
        )

    def test_the_answer_is_the_same_on_any_number_of_threads(self):
        args = ("trace", *self.commits.values(), "--algorithm", "tc")
        self.assertEqual(self.json(*args, "--jobs", 1), self.json(*args, "--jobs", 4))

    def test_the_repository_is_never_written(self):
        def state():
            return {
                path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes())
                for path in self.folder.rglob("*")
            }

        (self.folder / "parse.c").touch()
        before = state()
        self.text("trace", "HEAD", "HEAD~1")
        self.text("blame", "--chain", "parse.c")
        self.assertEqual(state(), before)

    def test_bad_input_gets_one_line(self):
        self.assert_refused(["trace", "nope"], "unknown revision 'nope'")
        self.assert_refused(["trace", "HEAD:parse.c"], "is a blob")
        self.assert_refused(["-C", "..", "trace", "HEAD"], "not in a git repository")
        self.assert_refused(["trace", "--fixes", self.write("f", "\n")], "f is empty")
        self.assert_refused(["trace", "--fixes", self.write("f", '[{"fix_commit')], "truncated")

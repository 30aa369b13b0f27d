from support.case import Case
from support.samples import function, hidden_bug


class Blame(Case):
    def blame(self, *args):
        return [
            (line["commit"], line["path"], line["origin_line"])
            for line in self.json("blame", *args)["lines"]
        ]

    def chain(self, *args):
        return [
            (step["commit"], step["change"])
            for step in self.json("blame", "--chain", *args)["lines"][0]["chain"]
        ]

    def test_agrees_with_git_across_a_rename_and_a_merge(self):
        repo = self.repo()
        repo.commit({"old.c": function("a") + function("b") + function("c")})
        repo.git("checkout", "-q", "-b", "side")
        repo.commit({"old.c": function("a", "9") + function("b") + function("c")})
        repo.git("checkout", "-q", "main")
        repo.commit(
            {"old.c": None, "lib/new.c": function("a") + function("b") + function("c", "7")}
        )
        repo.merge(
            "side", {"lib/new.c": function("a", "9") + function("b", "8") + function("c", "7")}
        )

        expected = repo.blame("lib/new.c")
        self.assertEqual(len({commit for commit, _, _ in expected}), 4)
        self.assertEqual(self.blame("lib/new.c"), expected)
        self.assertEqual(self.blame("-C", "lib", "new.c"), expected)

    def test_takes_a_revision_and_a_range(self):
        repo = self.repo()
        commits = hidden_bug(repo)
        expected = repo.blame("frame.c", commits["bug"])
        for text, part in [
            ("3,5", slice(2, 5)),
            ("3,+2", slice(2, 4)),
            ("27", slice(26, None)),
            (",2", slice(2)),
            ("27,999", slice(26, None)),
        ]:
            self.assertEqual(self.blame(commits["bug"], "frame.c", f"-L{text}"), expected[part])

    def test_a_chain_goes_back_past_a_move_and_a_reformat(self):
        commits = hidden_bug(self.repo())
        self.assertEqual(
            self.chain("parse.c", "-L", "4,4"),
            [
                (commits["fix"], "edited"),
                (commits["move"], "moved"),
                (commits["reformat"], "white space"),
                (commits["bug"], "edited"),
                (commits["birth"], "born"),
            ],
        )

    def test_a_chain_does_not_land_in_unrelated_code(self):
        repo = self.repo()
        repo.commit({"f.c": ["first();", "total += price * quantity;", "last();"]})
        rewrite = repo.commit({"f.c": ["first();", 'puts("hello");', "last();"]})
        self.assertEqual(self.chain("f.c", "-L", "2,2"), [(rewrite, "born")])

    def test_uncommitted_changes_are_mentioned(self):
        self.repo().commit({"f": ["x"]})
        self.assertEqual(self.run_culprit("blame", "f").stderr, "")
        self.assertIn("uncommitted", self.run_culprit("blame", self.write("f", ["y"])).stderr)

    def test_bad_input_gets_one_line(self):
        self.assert_refused(["blame", "f"], "not in a git repository", "-C")
        self.repo().commit({"f": ["x"], "blob": b"\0\1", "sub/g": ["y"]})
        self.assert_refused(["blame", "nope", "f"], "unknown revision 'nope'")
        self.assert_refused(["blame", "g"], "g is not a file in commit")
        for place in "f:200", "f:200:7:":
            self.assert_refused(["blame", place], "-L 200,+1")
        self.assert_refused(["blame", "sub"], "sub is not a file in commit")
        self.assert_refused(["blame", "../f"], "not a file in the repository")
        self.assert_refused(["blame", "blob"], "binary")
        self.assert_refused(["blame", "f", "-L", "2,3"], "only 1 line")
        self.assert_refused(["blame", "f", "-L", "x"], "-L takes", status=2)

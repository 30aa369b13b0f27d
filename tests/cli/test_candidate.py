"""--candidate, of trace and commits."""
from support.case import Case


class Candidate(Case):
    def setUp(self):
        super().setUp()
        repo = self.repo()
        self.far = repo.commit({"notes.txt": ["far"]}, "Far away")
        self.origin = repo.commit({"p.c": ["int limit = 9;"]}, "Start")
        self.fix = repo.commit({"p.c": ["int limit = 8;"]}, "Fix the limit")

    def test_it_comes_last_and_once_and_is_never_the_answer(self):
        for algorithm in ("auto", "b", "tc"):
            options = ["--candidate", "HEAD~2", "--candidate", self.far, "--algorithm", algorithm]
            (entry,) = self.json("trace", "HEAD", *options)
            self.assertEqual(entry["inducing_commit_hash"], [self.origin])
            self.assertEqual([row.get("added") for row in entry["candidates"]], [None, True])
            self.assertIn(f"you added {self.far[:7]}", self.text("trace", "HEAD", *options))

    def test_one_that_is_ranked_keeps_its_place_and_score(self):
        before = self.json("commits")["commits"]
        after = self.json("commits", "--candidate", "HEAD")["commits"]
        self.assertEqual([row["score"] for row in after], [row["score"] for row in before])
        self.assertEqual([row["commit"] for row in after if row.get("added")], [self.fix])

    def test_what_cannot_be_a_candidate_is_refused(self):
        self.assert_refused(["commits", "--candidate", "absent"], "cannot add a candidate")
        self.assert_refused(["trace", "HEAD", "--candidate", "HEAD"], "the fix itself", status=2)
        self.assert_refused(["trace", "HEAD", "HEAD~", "--candidate", "HEAD~2"], "batch", status=2)

import csv
import hashlib
import itertools
import random

from support.case import Case
from support.repo import DAY, FIRST_DATE

EMPTY_TREE = "4b825dc642cb6eb9a060e54bf8d69288fbee4904"


def commit_text(number):
    person = f"Tests <tests@example.invalid> {FIRST_DATE} +0000"
    return f"tree {EMPTY_TREE}\nauthor {person}\ncommitter {person}\n\n{number}\n"


def twins(kinds):
    """Two objects, of the given kinds, whose hashes start with the same seven digits."""
    seen = ({}, {})
    for number in itertools.count():
        side, text = number % 2, commit_text(number)
        prefix = hashlib.sha1(f"{kinds[side]} {len(text)}\0{text}".encode()).hexdigest()[:7]
        seen[side][prefix] = text
        if prefix in seen[1 - side]:
            return [(kind, texts[prefix]) for kind, texts in zip(kinds, seen)]


class Fixes(Case):
    def setUp(self):
        super().setUp()
        self.git = self.repo()
        self.bug = self.git.commit({"f": ["wrong"]}, "Add f")

    def commit(self, message):
        return self.git.commit({}, message)

    def store(self, kind, text):
        return self.git.git("hash-object", "-w", "--stdin", "-t", kind, stdin=text.encode())

    def hashes(self, *args):
        return [fix["fix_commit_hash"] for fix in self.json("fixes", *args)]

    def claims(self, *args):
        return [(fix["evidence"], fix["bug_commit_hash"]) for fix in self.json("fixes", *args)]

    def test_lists_each_kind_of_evidence_newest_first(self):
        trailer = self.commit(f"Check it\n\nFixes: {self.bug[:12].upper()}\nFixes: {self.bug}")
        sentence = self.commit(f"Fix a bug introduced by {self.bug[:7]}")
        self.commit("Add g")
        wording = self.commit("Fix the length check")

        self.assertEqual(self.hashes("--top", 1), [wording, sentence, trailer])
        self.assertEqual(
            self.claims(), [("wording", []), ("sentence", [self.bug]), ("trailer", [self.bug])]
        )
        self.assertEqual(self.hashes("--declared"), [sentence, trailer])
        self.assertEqual(
            self.json("fixes")[-1],
            {
                "repo_name": "work",
                "fix_commit_hash": trailer,
                "bug_commit_hash": [self.bug],
                "fix_subject": "Check it",
                "date": "2020-09-15T12:26:40Z",
                "evidence": "trailer",
            },
        )

    def test_a_sentence_counts_only_if_no_trailer_resolves(self):
        other = self.commit("Add g")
        self.commit(f"Fix a bug introduced in {other}\n\nFixes: {self.bug}")
        self.commit(f"Fix a bug introduced in {other}\n\nFixes: abcdef012345")
        self.assertEqual(self.claims(), [("sentence", [other]), ("trailer", [self.bug])])

    def test_its_answer_feeds_trace(self):
        self.git.commit({"f": ["right"]}, f"Fix a bug introduced in {self.bug}")
        oracle = self.text("fixes", "--format", "json")
        [answer] = self.json("trace", "--fixes", "-", stdin=oracle.encode())
        for key in "bug_commit_hash", "inducing_commit_hash", "declared":
            self.assertEqual(answer[key], [self.bug])

    def test_merges_are_left_out_and_so_are_reverts_that_declare_nothing(self):
        self.git.git("checkout", "-q", "-b", "side")
        fix = self.commit("Fix a crash")
        self.git.git("checkout", "-q", "main")
        self.git.git("merge", "-q", "--no-ff", "side", "-m", f"Fix it\n\nFixes: {self.bug}")
        self.commit(f'Revert "Fix a crash"\n\nThis reverts commit {fix}.')
        declaring = self.commit(f'Revert "Add f"\n\nFixes: {self.bug}')
        self.assertEqual(self.hashes(), [declaring, fix])

    def test_says_why_a_reference_is_unresolved(self):
        twin, _ = [self.store(*twin) for twin in twins(["commit", "commit"])]
        blob = self.git.git("rev-parse", "HEAD:f")
        self.git.git("branch", "abc1234")
        self.commit(f"Check it\n\nFixes: {twin[:7]}, abc1234, {blob}, 1999090, abc1234")

        [fix] = self.json("fixes")
        self.assertEqual((fix["evidence"], fix["bug_commit_hash"]), ("trailer", []))
        self.assertEqual(
            fix["unresolved"],
            [
                {"reference": twin[:7], "problem": "ambiguous"},
                {"reference": "abc1234", "problem": "not in the repository"},
                {"reference": blob, "problem": "no commit"},
            ],
        )
        self.assertEqual(self.hashes("--declared"), [])
        for flags in [], ["--declared"]:
            notice = self.run_culprit("fixes", *flags).stderr
            self.assertRegex(notice, r"\Aculprit: 3 references .*\n\Z")

    def test_a_prefix_shared_with_a_file_is_not_ambiguous(self):
        origin, _ = [self.store(*twin) for twin in twins(["commit", "blob"])]
        self.commit(f"Check it\n\nFixes: {origin[:7]}")
        self.assertEqual(self.claims(), [("trailer", [origin])])

    def test_ranges_agree_with_git_when_commits_share_a_second(self):
        choose = random.Random(1)
        commits = [self.bug]
        for number in range(40):
            self.git.time += choose.choice([0, 0, DAY])
            parents = choose.sample(commits[-6:], min(len(commits), choose.choice([1, 1, 2])))
            flags = [word for parent in parents for word in ("-p", parent)]
            commits.append(self.git.git("commit-tree", EMPTY_TREE, *flags, "-m", f"Fix {number}"))
        self.git.git("reset", "-q", "--hard", commits[-1])

        pairs = ["..".join(choose.sample(commits, 2)) for _ in range(20)]
        for text in ["HEAD", commits[20], f"{commits[20]}..", f"..{commits[-2]}", *pairs]:
            with self.subTest(text):
                expected = self.git.git("rev-list", "--no-merges", "--grep=Fix", text).split()
                self.assertEqual(self.hashes(text), expected)

    def test_a_wrong_clock_does_not_let_the_base_history_in(self):
        self.commit("Fix one")
        self.git.git("branch", "base")
        fix = self.commit("Fix two")
        self.git.git("checkout", "-q", "base")
        self.git.time -= 100 * DAY
        self.commit("Add g")
        self.commit("Add h")
        self.assertEqual(self.hashes("base..main"), [fix])

    def test_a_shallow_clone_ends_the_walk(self):
        self.commit("Fix one")
        self.commit("Add g")
        self.commit(f"Fix two\n\nFixes: {self.bug}")
        self.git.git("clone", "-q", "--depth=2", self.folder.as_uri(), "../shallow")
        [fix] = self.json("-C", "../shallow", "fixes")
        self.assertEqual(fix["unresolved"][0]["problem"], "not in the repository")

    def test_the_name_is_the_origins_and_has_no_credentials(self):
        self.commit("Fix it")
        for url, name in [
            ("https://example.invalid/owner/name.git", "owner/name"),
            ("https://me:se/cret@example.invalid:8443/group/owner/name/", "owner/name"),
            ("https://me:secret@example.invalid/name.git?token=secret", "name"),
            ("https://me:secret@example.invalid", "work"),
            ("git@example.invalid:owner/name.git", "owner/name"),
            ("/srv/git/name.git", "work"),
            ("file:///srv/git/name.git", "work"),
        ]:
            with self.subTest(url):
                self.git.git("config", "remote.origin.url", url)
                self.assertEqual(self.json("fixes")[0]["repo_name"], name)

    def test_every_format_has_the_fixes_and_what_is_unresolved(self):
        self.assertEqual(self.json("fixes"), [])
        self.assertIn("0 fixes", self.text("fixes"))
        fix = self.commit(f"Check it\n\nFixes: {self.bug}, abc1234")
        for name in "text", "markdown":
            text = self.text("fixes", "--format", name)
            self.assertRegex(text, f"{fix[:7]}.*trailer.*{self.bug[:7]}.*Check it")
            self.assertRegex(text, "abc1234.*not in the repository")
        [row] = csv.DictReader(self.text("fixes", "--format", "csv").splitlines())
        self.assertEqual(row["bug_commit_hash"], self.bug)
        self.assertEqual(row["unresolved"], "abc1234 (not in the repository)")

    def test_bad_input_gets_one_line(self):
        self.assert_refused(["fixes", "nope..HEAD"], "unknown revision 'nope'")
        self.assert_refused(["fixes", "HEAD...HEAD"], "A..B", status=2)
        self.assert_refused(["fixes", "a", "b"], "too many", status=2)
        self.assert_refused(["-C", self.home, "fixes"], "not in a git repository")

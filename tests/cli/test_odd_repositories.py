"""Lists of ignored commits as people save them, and trees that are made to exhaust a reader."""
from support.caps import CappedCase
from support.case import Case
from support.samples import function


class IgnoredCommits(Case):
    def test_the_list_is_read_however_it_was_saved(self):
        repo = self.repo()
        bug = repo.commit({"f.c": function("parse", "size + 1")})
        renaming = repo.commit({"f.c": function("parse", "most + 1")})
        repo.commit({"f.c": function("parse", "most")})

        def origin(*options):
            args = ["trace", "main", "--algorithm", "ag", "--no-session"]
            return self.json(*options, *args)[0]["candidates"][0]["commit"]

        self.assertEqual(origin(), renaming)
        for saved in (
            f"{renaming}\r\n".encode("utf-8-sig"),
            f"{renaming}\r\n".encode("utf-16"),
            f"# A title\r\r  {renaming.upper()}\t# why".encode(),
        ):
            self.write(".git-blame-ignore-revs", saved)
            self.assertEqual(origin(), bug, saved)

        repo.git("checkout", "-q", "-b", "listed")
        repo.commit({".git-blame-ignore-revs": renaming.encode("utf-16")})
        repo.git("clone", "-q", "--bare", ".", "../bare")
        self.assertEqual(origin("-C", "../bare"), bug)


class Trees(CappedCase):
    def setUp(self):
        super().setUp()
        self.git = self.repo()
        self.git.commit({"f": "x"})

    def tree(self, kind, oid, names):
        listing = "".join(f"{kind} {oid}\t{name}\n" for name in names)
        return self.git.git("mktree", stdin=listing.encode())

    def assert_not_traced(self, tree, words):
        fix = self.git.git("commit-tree", "-p", "HEAD", "-m", "Fix", tree)
        self.assert_refused(["trace", fix], words)

    def test_a_billion_entries_in_three_trees_are_refused(self):
        tree = self.tree("160000 commit", "1" * 40, range(1000))
        for _ in range(2):
            tree = self.tree("040000 tree", tree, range(1000))
        self.assert_not_traced(tree, "more than 2000000 files")

    def test_an_endless_path_is_refused(self):
        tree = self.git.git("rev-parse", "HEAD^{tree}")
        for _ in range(10):
            tree = self.tree("040000 tree", tree, ["x" * 1000])
        self.assert_not_traced(tree, "more than 8192 bytes")

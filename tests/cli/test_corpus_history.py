"""culprit index keeps a repository's commits as git log has them, and links them to issues."""
import json
import random

from support.corpus import CorpusCase
from support.faults import script


class History(CorpusCase):
    def setUp(self):
        super().setUp()
        self.git = self.repo(self.folder / "lib")

    def links(self):
        return {(row["project"], row["number"]): row["fix_commit"] for row in self.rows("links")}

    def test_a_commit_is_a_fixed_bug(self):
        message = "Round the\ntotal\n\nNote: it was cut.\n\nSigned-off-by: T <t@example.invalid>"
        commit = self.git.commit({}, message)
        self.index("lib")
        self.assertEqual(
            self.bugs("title", "body", "state", "url", "fix_commit", "fix_folder"),
            [("Round the total", "Note: it was cut.", "fixed", None, commit, str(self.git.folder))],
        )

    def test_the_address_follows_the_origin_without_credentials(self):
        commit = self.git.commit({})
        github = "https://github.com/shop/till/commit/"
        for origin, page in {
            "https://user:pass/word@github.com/shop/till.git": github,
            "git@gitlab.com:shop/front/till.git": "https://gitlab.com/shop/front/till/-/commit/",
            "ssh://git@ssh.github.com:443/shop/till": github,
            "https://example.invalid/shop/till": None,
            "https://github.com/shop/till/?token=secret": github,
            "/srv/github/shop/till": None,
        }.items():
            self.git.git("config", "remote.origin.url", origin)
            self.index("lib")
            self.assertEqual(self.bugs("url"), [page and page + commit], origin)

    def test_closing_words_link_issues(self):
        self.git.git("remote", "add", "origin", "https://github.com/shop/till")
        expected = {}
        for message, issues in {
            "Round\n\nFixes #1, #2 and #3. See #90.": [
                "shop/till #1",
                "shop/till #2",
                "shop/till #3",
            ],
            "Round (closes: shop/bank#4)": ["shop/bank #4"],
            "Resolved https://gitlab.com/a/b/c/-/issues/5": ["a/b/c #5"],
            "TILL-6. Round, unlike TILL-91": ["TILL TILL-6"],
            "[TILL-7][CORE] Fix GH-8": ["TILL TILL-7", "shop/till #8"],
            'Revert "Fix #92"': [],
            "Add prefixes #93 and fix the rest (#94)": [],
        }.items():
            commit = self.git.commit({}, message)
            expected.update({tuple(name.split()): commit for name in issues})
        self.git.git("checkout", "-q", "-b", "side", "HEAD~")
        self.git.commit({})
        self.git.git("merge", "-q", "main", "-m", "Merge\n\nCloses #9")
        expected["shop/till", "#9"] = self.git.git("rev-parse", "HEAD")
        self.index("lib")
        self.assertEqual(self.links(), expected)

    def test_a_linked_issue_counts_as_fixed(self):
        self.git.git("remote", "add", "origin", "git@github.com:Shop/Till.git")
        self.git.commit({}, "Fix #1")
        url = "https://github.com/shop/till/issues/"
        issues = [{"url": f"{url}{n}", "title": "A", "state": "CLOSED"} for n in (1, 2)]
        listed = self.index("lib", self.write("dump", json.dumps(issues)), "--list")["sources"]
        self.assertEqual([(row["bugs"], row["fixed"]) for row in listed], [(2, 1), (1, 1)])

    def test_only_new_commits_are_read(self):
        self.git.commit({})
        self.assertEqual(self.counts("lib"), (1, 0, 0))
        self.assertEqual(self.counts("lib"), (0, 0, 0))
        self.git.commit({})
        self.assertEqual(self.counts("lib"), (1, 0, 0))

    def test_it_follows_any_change_of_head(self):
        rng = random.Random(1)
        tips = [self.git.commit({})]
        for step in range(30):
            action = rng.choice(["commit", "commit", "switch", "amend", "merge"])
            if action == "switch":
                self.git.git("checkout", "-q", rng.choice(tips))
            elif action == "amend":
                self.git.git("commit", "-q", "--amend", "--allow-empty", "-m", f"Fix #{step}")
            elif action == "merge":
                self.git.git(
                    "merge", "-q", "--allow-unrelated-histories", rng.choice(tips), "-m", "M"
                )
            else:
                self.git.commit({}, f"Fix #{step}")
            tips.append(self.git.git("rev-parse", "HEAD"))
            self.index("lib")
            reached = self.git.git("rev-list", "--no-merges", "HEAD").split()
            self.assertCountEqual(self.bugs("fix_commit"), reached)
            self.assertLessEqual(
                set(self.links().values()), set(self.git.git("rev-list", "HEAD").split())
            )

    def test_a_shallow_clone_is_read_again_once_deepened(self):
        commits = [self.git.commit({}) for _ in range(4)]
        self.git.git("clone", "-q", "--depth=2", self.git.folder.as_uri(), "../clone")
        self.index("clone")
        self.assertCountEqual(self.bugs("fix_commit"), commits[2:])
        self.assertEqual(self.counts("clone"), (0, 0, 0))
        self.git.git("-C", "../clone", "fetch", "-q", "--unshallow")
        self.index("clone")
        self.assertCountEqual(self.bugs("fix_commit"), commits)

    def test_a_clone_gets_back_the_commits_that_went_with_another(self):
        shared = [self.git.commit({}) for _ in range(2)]
        self.git.git("clone", "-q", ".", "../clone")
        for is_rewritten in False, True:
            own = self.git.commit({})
            self.index("lib", "clone")
            self.index("--remove", "clone")
            if is_rewritten:
                self.git.git("commit", "-q", "--amend", "--allow-empty", "-m", "Reworded")
            self.index("lib")
            shared.append(self.git.git("rev-parse", "HEAD") if is_rewritten else own)
            self.assertCountEqual(self.bugs("fix_commit"), shared)
            self.assertEqual(self.counts("lib"), (0, 0, 0))

    def test_a_commit_stays_while_any_clone_has_it(self):
        shared = [self.git.commit({}) for _ in range(2)]
        for name in "second", "third":
            self.git.git("clone", "-q", ".", f"../{name}")
        self.git.git("-C", "../third", "commit", "-q", "--allow-empty", "-m", "Its own")
        self.index("lib", "second", "third")
        for name, dropped, heir in ("third", 1, "second"), ("lib", 0, "second"):
            self.assertEqual(self.index("--remove", name)["removed"][0]["bugs"], dropped)
            self.assertCountEqual(self.bugs("fix_commit"), shared)
            self.assertEqual(set(self.bugs("fix_folder")), {str(self.folder / heir)})
        self.assertEqual(self.index("--remove", "second")["removed"][0]["bugs"], 2)
        self.assertEqual(self.bugs("fix_commit"), [])

    def test_a_corpus_of_version_1_learns_what_its_clones_share(self):
        shared = [self.git.commit({}) for _ in range(2)]
        self.git.git("clone", "-q", ".", "../clone")
        self.index("clone", "lib")
        script(self.folder / "corpus.db", "DROP TABLE shares; PRAGMA user_version = 1")
        self.index("clone")
        self.index("--remove", "lib")
        self.assertCountEqual(self.bugs("fix_commit"), shared)

    def test_other_folders_are_refused(self):
        self.assert_refused(["index", "lib"], "HEAD", "lib")
        self.assert_refused(["index", "."], "not the top of a git repository")

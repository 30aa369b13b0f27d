"""blame against git blame, on seeded histories with merges, renames and moves."""
import random

from support.case import Case

SEEDS = range(6)
STEPS = 36


class History:
    def __init__(self, repo, seed):
        self.repo, self.random, self.serial = repo, random.Random(seed), 0
        self.branches = ["main"]
        repo.commit({f"src/{name}.c": self.fresh(30) for name in "abc"})
        for _ in range(STEPS):
            self.random.choice(
                [self.edit] * 4 + [self.move, self.rename, self.switch, self.merge]
            )()
        while len(self.branches) > 1:
            self.merge()
            self.branches.remove(self.merged)

    def fresh(self, count):
        """New lines, among them the braces and blanks that make a diff ambiguous."""
        self.serial += count
        return [
            self.random.choice([f"    call_{self.serial - n}(first, second);"] * 4 + ["}", ""])
            for n in range(count)
        ]

    def files(self):
        return self.repo.git("ls-files").split()

    def pick(self):
        path = self.random.choice(self.files())
        return path, (self.repo.folder / path).read_text().splitlines()

    def changed(self, lines):
        at = self.random.randrange(len(lines) + 1)
        return (
            lines[:at]
            + self.fresh(self.random.randint(1, 4))
            + lines[at + self.random.randint(0, 3) :]
        )

    def edit(self):
        path, lines = self.pick()
        self.repo.commit({path: self.changed(lines)})

    def move(self):
        path, lines = self.pick()
        at = self.random.randrange(len(lines))
        self.repo.commit({path: lines[:at] + lines[at + 5 :] + lines[at : at + 5]})

    def rename(self):
        path, lines = self.pick()
        self.serial += 1
        self.repo.commit(
            {path: None, f"dir{self.serial % 3}/f{self.serial}.c": self.changed(lines)}
        )

    def switch(self):
        self.branches.append(f"branch{len(self.branches)}")
        self.repo.git("branch", self.branches[-1])
        self.repo.git("checkout", "-q", self.random.choice(self.branches))

    def merge(self):
        current = self.repo.git("branch", "--show-current")
        others = [branch for branch in self.branches if branch != current]
        if others:
            self.merged = self.random.choice(others)
            self.repo.merge(self.merged)


class RandomHistories(Case):
    def test_blame_agrees_with_git_with_and_without_the_index(self):
        merges = 0
        for seed in SEEDS:
            repo = self.repo(self.folder / str(seed))
            files = History(repo, seed).files()
            merges += int(repo.git("rev-list", "--merges", "--count", "HEAD"))
            expected = {path: repo.blame(path) for path in files}

            for state in ("cold", "remembered", "indexed"):
                if state == "indexed":
                    self.text(
                        "-C", seed, "trace", "HEAD", "HEAD~1", XDG_CACHE_HOME=str(self.home / "i")
                    )
                cache = str(self.home / ("i" if state == "indexed" else "c"))
                for path in files:
                    with self.subTest(seed=seed, state=state, path=path):
                        lines = self.json("-C", seed, "blame", path, XDG_CACHE_HOME=cache)["lines"]
                        self.assertEqual(
                            [(x["commit"], x["path"], x["origin_line"]) for x in lines],
                            expected[path],
                        )
        self.assertGreater(merges, len(SEEDS))

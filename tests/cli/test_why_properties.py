"""On seeded random histories, no wrong commit is called proven, and the patch is 1-minimal."""
import os
import random
import subprocess

from support.repo import DAY, FIRST_DATE
from support.suite import CHECK, SuiteCase

# Raise it to look further.
ROUNDS = int(os.environ.get("ROUNDS", 1))

# "chance N" holds in N of 100 calls. Its generator's state outlives each run.
CHANCE = """chance() {
    read state < "$HOME/state"
    state=$((state * 48271 % 2147483647))
    echo $state > "$HOME/state"
    test $((state / 7 % 100)) -lt $1
}
"""

# The settings that the bad commit changes. The second helper does not load without the first.
FAULTS, HELPERS = ["fault0", "fault1", "fault2"], ["helper0", "helper1"]
HARMLESS = [f"harmless{number}" for number in range(6)]
LOADS = 'test "$helper0$helper1" != 01 || { echo "helper0 is not defined"; exit 2; }\n'
IS_SOUND = 'test "$fault0$fault1$fault2" = 000'


class History:
    """Commits are numbers. A commit's files follow from the set of its ancestors."""

    def __init__(self, seed, test, other_test="true", breaks=0, relapses=False):
        self.random = pick = random.Random(seed)
        self.tests = {"tests/parser.sh": test, "tests/other.sh": other_test}
        self.parents, self.reach = [[]], [{0}]
        count = pick.randint(4, 24)
        heads = [0]
        while len(self.parents) < count or len(heads) > 1:
            pick.shuffle(heads)
            if len(heads) > 1 and (len(self.parents) >= count or pick.random() < 0.2):
                parents = [heads.pop(), heads.pop()]
            elif len(self.parents) > 1 and not relapses and pick.random() < 0.2:
                parents = [pick.randrange(len(self.parents) - 1)]
                heads = [head for head in heads if head not in parents]
            else:
                parents = [heads.pop()]
            heads.append(len(self.parents))
            self.parents.append(parents)
            self.reach.append({heads[-1]}.union(*(self.reach[parent] for parent in parents)))

        self.tip = heads[0]
        self.bad = pick.randint(self.tip - 1 if relapses else 1, self.tip)
        self.earlier = (1, self.bad - 1) if relapses else (0, 0)
        self.faults = pick.sample(FAULTS, pick.choice([1, 1, 2, 3]))
        self.changed = self.faults + HELPERS + pick.sample(HARMLESS, pick.randint(0, 6))
        self.order = pick.sample(FAULTS + HELPERS + HARMLESS, 11)
        self.breaks = [self.stretch() for _ in range(breaks)]
        self.unrelated = self.stretch()

    def stretch(self):
        """A commit that does some harm, and one that undoes it. Together they may do nothing."""
        start = self.random.randint(1, self.tip)
        later = [commit for commit, reach in enumerate(self.reach) if start in reach]
        return start, self.random.choice(later[1:4] or later)

    def is_within(self, commit, stretch):
        return stretch[0] in self.reach[commit] and stretch[1] not in self.reach[commit]

    def files(self, commit):
        is_bad = self.bad in self.reach[commit]
        settings = [f"{name}={int(is_bad and name in self.changed)}\n" for name in self.order]
        files = {
            "check.sh": CHECK,
            "src/chance.sh": CHANCE,
            "src/settings.sh": ("\n" * 7).join(settings) + "\n" * 7 + LOADS,
            **self.tests,
            # What misleads the ranking: the innocent commits touch files named as the test is.
            **{f"parser/{each}.sh": f"parser={each}\n" for each in self.reach[commit] - {self.bad}},
        }
        if any(self.is_within(commit, stretch) for stretch in self.breaks):
            files["src/broken.sh"] = "if then\n"
        if self.is_within(commit, self.earlier):
            files["src/undone.sh"] = "fault0=2\n"
        if self.is_within(commit, self.unrelated):
            files["tests/other.sh"] = "false"
        return files

    def stream(self):
        """For git fast-import."""
        text = ""
        for commit, parents in enumerate(self.parents):
            message = "Tidy up" if commit == self.bad else "Rewrite what tests/parser.sh checks"
            text += f"commit refs/heads/main\nmark :{commit + 1}\n"
            text += f"committer T <t@example.invalid> {FIRST_DATE + commit * DAY} +0000\n"
            text += f"data {len(message)}\n{message}\n"
            text += "".join(f"{how} :{one + 1}\n" for how, one in zip(["from", "merge"], parents))
            text += "deleteall\n"
            for name, content in self.files(commit).items():
                text += f"M 644 inline {name}\ndata {len(content)}\n{content}\n"
        return text.encode()


class Properties(SuiteCase):
    def each(self, count, *tests, **keywords):
        """Yields a history, which is checked out, and what the experiments made of it."""
        for seed in range(count * ROUNDS):
            history = History(f"{self.id()} {seed}", *tests, **keywords)
            self.folder = self.home / f"work{seed}"
            self.git = self.repo()
            marks = self.home / "marks"
            self.git.git("fast-import", f"--export-marks={marks}", stdin=history.stream())
            self.git.git("reset", "-q", "--hard")
            self.hashes = [line.split()[1] for line in marks.read_text().splitlines()]
            self.write(self.home / "state", f"{history.random.randrange(1, 2**31 - 1)}\n")

            good = ["--good", self.hashes[0]] if seed % 2 else []
            for _ in range(50):
                if self.run_culprit("why", *good, "sh", "check.sh", status=None).returncode:
                    break
            yield seed, history, self.json()["bisect"]

    def assert_no_wrong_proof(self, history, answer):
        for cause in answer["causes"]:
            if cause["certainty"] == "proven":
                self.assertEqual(cause["commit"], self.hashes[history.bad], answer)
            if cause["patch_certainty"] == "proven":
                self.assert_patch_is_minimal(history, cause)

    def assert_patch_is_minimal(self, history, cause):
        """Each fault is a hunk, and alone fails the test. So the least set is just those."""
        self.assertCountEqual(
            [hunk["diff"] for hunk in cause["hunks"]],
            [f"-{name}=0\n+{name}=1\n" for name in history.faults],
        )
        self.git.git("apply", stdin=cause["patch"].encode())
        self.assertEqual(
            self.git.git("diff", "--numstat").split(),
            [str(len(history.faults))] * 2 + ["src/settings.sh"],
        )
        script = f". ./src/settings.sh; {IS_SOUND}"
        subprocess.run(["sh", "-c", script], cwd=self.folder, check=True)

    def assert_proven(self, history, answer):
        self.assertEqual(
            [answer[key] for key in ["first_bad", "certainty", "mends_bad_end"]],
            [self.hashes[history.bad], "proven", True],
            answer,
        )
        self.assert_no_wrong_proof(history, answer)

    def test_merges_a_wrong_ranking_and_unrelated_failures_never_keep_it_from_the_proof(self):
        for seed, history, answer in self.each(12, IS_SOUND):
            with self.subTest(seed):
                self.assert_proven(history, answer)

    def test_an_earlier_failure_of_the_same_test_that_was_mended_is_not_blamed(self):
        for seed, history, answer in self.each(6, IS_SOUND, relapses=True):
            with self.subTest(seed):
                self.assert_proven(history, answer)

    def test_commits_that_do_not_build_may_leave_candidates_with_the_bad_one_among_them(self):
        for seed, history, answer in self.each(14, IS_SOUND, breaks=2):
            with self.subTest(seed):
                near = [history.bad, *history.parents[history.bad]]
                if any(history.is_within(one, gap) for one in near for gap in history.breaks):
                    self.assert_no_wrong_proof(history, answer)
                    candidates = [row["commit"] for row in answer["candidates"]]
                    self.assertIn(self.hashes[history.bad], candidates, answer)
                else:
                    self.assert_proven(history, answer)

    def test_another_test_that_is_flaky_brings_no_wrong_proof(self):
        for seed, history, answer in self.each(6, IS_SOUND, "chance 60"):
            with self.subTest(seed):
                self.assert_no_wrong_proof(history, answer)

    def test_a_fault_that_shows_only_at_times_is_likely_and_never_proven(self):
        for seed, history, answer in self.each(6, f"{IS_SOUND} || chance 40"):
            with self.subTest(seed):
                self.assertEqual(
                    (answer["first_bad"], answer["certainty"]),
                    (self.hashes[history.bad], "likely"),
                    answer,
                )
                self.assertTrue(0.9 < answer["probability"] < 1, answer)

    def test_a_test_that_also_fails_at_times_before_the_fault_brings_no_wrong_proof(self):
        for seed, history, answer in self.each(6, f"{IS_SOUND} && chance 75"):
            with self.subTest(seed):
                self.assert_no_wrong_proof(history, answer)

    def test_a_test_that_was_always_flaky_blames_no_commit(self):
        for seed, _, answer in self.each(6, "chance 50"):
            with self.subTest(seed):
                self.assertEqual(answer["causes"], [], answer)
                self.assertGreater(answer["failure_rate"], 0)

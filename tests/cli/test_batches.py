"""Batches of fixes: in parts, over many repositories, over odd files, and against an oracle."""
import json
import os
import re
import subprocess
from pathlib import Path

from support.case import CULPRIT, SOURCE, Case
from support.generate import long_history
from support.samples import function, hidden_bug


class Shards(Case):
    def setUp(self):
        super().setUp()
        repo = self.repo()
        long_history(repo, 40)
        self.write("fixes.json", json.dumps(repo.git("rev-list", "-7", "HEAD").split()))

    def test_the_parts_in_order_are_the_whole(self):
        args = ("trace", "--fixes", "fixes.json")
        for count in (1, 3, 9):
            parts = [self.json(*args, "--shard", f"{n}/{count}") for n in range(1, count + 1)]
            self.assertEqual(sum(parts, []), self.json(*args))
            self.assertLessEqual(max(map(len, parts)) - min(map(len, parts)), 1)
        for wrong in ("0/3", "4/3", "3"):
            self.assert_refused([*args, "--shard", wrong], "I from 1 to N", status=2)

    def test_the_manual_s_recipe_works(self):
        recipe = re.search(
            r"```sh\n(parallel .*?)```", (SOURCE / "doc/fixes.md").read_text(), re.S
        )[1]
        path = f"{Path(CULPRIT).parent}:{os.environ['PATH']}"
        subprocess.run(
            ["sh", "-ec", recipe],
            cwd=self.folder,
            env={**self.env, "PATH": path},
            check=True,
            capture_output=True,
        )
        self.assertEqual(
            json.loads((self.folder / "answers.json").read_text()),
            self.json("trace", "--fixes", "fixes.json", "--algorithm", "r"),
        )


class ManyRepositories(Case):
    def test_each_fix_is_traced_in_the_clone_that_it_names(self):
        one = hidden_bug(self.repo(self.folder / "clones/owner/one"))
        two = self.repo(self.folder / "clones/two")
        long_history(two, 30)
        entries = [
            {"repo_name": "owner/one", "fix_commit_hash": one["fix"]},
            {"repo_name": "owner/absent", "fix_commit_hash": "HEAD"},
            {"repo_name": "../clones/two", "fix_commit_hash": "HEAD"},
        ]
        entries += [{"repo_name": "owner/two", "fix_commit_hash": f"HEAD~{n}"} for n in range(9)]
        fixes = self.folder / self.write("fixes", json.dumps(entries))

        answers = self.json(
            "trace", "--fixes", fixes, "--repos", "clones", "--algorithm", "b", status=1
        )
        self.assertEqual(answers[0]["inducing_commit_hash"], [one["move"]])
        self.assertIn("no clone at clones/owner/absent", answers[1]["error"])
        self.assertIn("owner/name", answers[2]["error"])
        self.assertEqual(
            answers[3]["candidates"],
            self.json("-C", two.folder, "trace", "HEAD", "--algorithm", "b")[0]["candidates"],
        )
        self.assertEqual(
            self.json("-C", "clones", "trace", "--fixes", fixes, "--algorithm", "b", status=1)[3:],
            answers[3:],
        )


class OddFiles(Case):
    def test_every_algorithm_gets_through_them(self):
        repo = self.repo()
        latin = os.fsdecode(b"caf\xe9.c")

        def commit(version):
            (self.folder / "link").unlink(missing_ok=True)
            (self.folder / "link").symlink_to(f"target{version}")
            (self.folder / "module").mkdir(exist_ok=True)
            repo.git("update-index", "--add", "--cacheinfo", f"160000,{str(version) * 40},module")
            table = [f"int row_{n}[] = {{ {n * version % 977} }};" for n in range(100_000)]
            return repo.commit(
                {"blob": bytes([0, version]) * 99, latin: [f"f({version});"], "table.c": table}
            )

        first, second, _ = commit(1), commit(2), commit(3)
        self.assertIn("module", repo.git("ls-tree", "HEAD"))
        for name in ("b", "dj", "ra", "tc"):
            [answer] = self.json("trace", "HEAD", "--algorithm", name, "--no-session")
            self.assertEqual(
                answer["inducing_commit_hash"], [second, first] if name == "tc" else [second]
            )
        self.assertEqual(self.json("blame", second, latin)["lines"][0]["path"], "caf\ufffd.c")


class Evaluation(Case):
    def test_the_papers_measures_on_an_oracle_with_a_miss_of_each_kind(self):
        repo = self.repo()
        commits = hidden_bug(repo)

        def fix(limit, origin):
            return repo.commit({"g.c": function("g", limit) + function("h", "1")}), origin

        birth = repo.commit({"g.c": function("g") + function("h")})
        elsewhere_in_file = repo.commit({"g.c": function("g") + function("h", "1")})
        oracle = [
            (commits["fix"], commits["bug"]),  # b finds the move; it is in the line's chain
            fix("1", birth),  # b is right
            fix("2", elsewhere_in_file),
            fix("3", commits["birth"]),
        ]
        same_function = repo.commit(
            {"g.c": ["static " + function("g")[0]] + function("g", "3")[1:] + function("h", "1")}
        )
        oracle.append(
            (
                repo.commit(
                    {
                        "g.c": ["static " + function("g")[0]]
                        + function("g", "4")[1:]
                        + function("h", "1")
                    }
                ),
                same_function,
            )
        )
        oracle.append((repo.commit({"new.c": ["x"]}), birth))
        removal = repo.commit({"new.c": None})
        oracle.append((repo.commit({"frame.c": ["y"]}), removal))
        self.write(
            "../oracle",
            json.dumps([{"fix_commit_hash": f, "bug_commit_hash": [o]} for f, o in oracle]),
        )

        answer = self.json("eval", "trace", "../oracle", "--algorithm", "b", "--algorithm", "ma")
        b, ma = answer["algorithms"]
        self.assertEqual(
            (answer["fixes"], answer["ghost_fixes"], answer["ghost_origins"]), (7, 1, 1)
        )
        self.assertEqual(
            b["misses"],
            dict(
                ghost_fix=1,
                ghost_origin=1,
                change_history=1,
                function_history=1,
                file_history=1,
                outside=1,
            ),
        )

        # b names one commit for five fixes, none for the sixth, and two for the last.
        self.assertEqual(
            (b["correct"], b["answered"], b["exclusive"], ma["exclusive"]), (1, 7, 0, 1)
        )
        for key, expected in dict(
            precision=1 / 7,
            recall=1 / 7,
            f1=1 / 7,
            precision_per_fix=1 / 6,
            recall_per_fix=1 / 7,
            f1_per_fix=2 / 13,
        ).items():
            self.assertAlmostEqual(b[key], expected, msg=key)
        self.assertEqual(answer["overlaps"], [dict(first="b", second="ma", overlap=0.5)])
        self.assertIn("ghost fix", self.text("eval", "trace", "../oracle"))

    def test_a_list_without_origins_is_refused(self):
        self.assert_refused(
            ["eval", "trace", self.write("f", ["HEAD"])], "no fix with bug_commit_hash"
        )

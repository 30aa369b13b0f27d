import json
import re
import subprocess

from support.case import CULPRIT, PATIENCE, SOURCE, SYSTEM_PYTHON, Case

# Only the failing test's name tells the two functions apart.
STACKS = "test\tfail\treads\na.c:read\na.c:write\ntest\tpass\tboth\na.c:read\na.c:write\n"


class FitSuspects(Case):
    def fit(self, faults, *options, stacks=STACKS):
        bugs = [dict(repo=repo, file="s", faulty=[f"a.c:{name}"]) for repo, name in faults]
        self.write("s", stacks)
        self.write("bugs.json", json.dumps(bugs))
        script = SOURCE / "src/tools/fit_suspects.py"
        return subprocess.run(
            [SYSTEM_PYTHON, "-B", script, self.folder, "--culprit", CULPRIT, *options],
            env=self.env,
            capture_output=True,
            text=True,
            timeout=PATIENCE,
        )

    def test_only_a_term_that_tells_gets_a_weight(self):
        for faulty, sign in ("read", 1), ("write", -1):
            text = self.fit([("p", faulty)]).stdout
            weights = {n: float(w) for n, w in re.findall(r"^(\w+) +[\d.]+ +(\S+)$", text, re.M)}
            self.assertGreater(sign * weights.pop("name"), 0)
            self.assertEqual(set(weights.values()), {0})

    def test_a_project_left_out_has_no_say_in_its_weights(self):
        text = self.fit([("p", "read"), ("q", "write")]).stdout
        self.assertRegex(text, r"other projects.*\n +all +2 +0 +2 +2\.00\n")

    def test_hits_alone_lose_what_only_calls_tell(self):
        stacks = "test\tfail\tt\na.c:x;a.c:y\ntest\tpass\tu\na.c:x\na.c:y\n"
        self.assertRegex(self.fit([("p", "x")], stacks=stacks).stdout, r"now.*\n +all +1 +1 ")
        text = self.fit([("p", "x")], "--reduce", "hits", stacks=stacks).stdout
        self.assertEqual(re.findall(r"^(\w+) +[\d.]+ +\S+$", text, re.M), ["hits", "name", "crash"])
        self.assertRegex(text, r"now.*\n +all +1 +0 +1 +1\.50\n")

    def test_first_hits_keep_their_order_and_begin_no_other(self):
        stacks = ["m;z", "m;a;m", "m;z;a", "m;a;b;z", "m;ab"]
        code = f"import fit_suspects; print(*fit_suspects.first_hits({stacks}))"
        printed = subprocess.check_output(
            [SYSTEM_PYTHON, "-B", "-c", code], cwd=SOURCE / "src/tools", text=True
        )
        self.assertEqual(printed.split(), ["m;z", "m;a;b", "m;ab"])

    def test_nothing_to_fit_to_is_refused(self):
        done = self.fit([("p", "absent")])
        self.assertEqual(done.returncode, 1)
        self.assertIn("no bug to fit to", done.stderr)

import json
import re
import subprocess
import sys

from support.case import CULPRIT, PATIENCE, SOURCE, Case

# Only the failing test's name tells the two functions apart.
STACKS = "test\tfail\treads\na.c:read\na.c:write\ntest\tpass\tboth\na.c:read\na.c:write\n"


class FitSuspects(Case):
    def fit(self, faults):
        bugs = [dict(repo=repo, file="s", faulty=[f"a.c:{name}"]) for repo, name in faults]
        self.write("s", STACKS)
        self.write("bugs.json", json.dumps(bugs))
        script = SOURCE / "src/tools/fit_suspects.py"
        return subprocess.run(
            [sys.executable, "-B", script, self.folder, "--culprit", CULPRIT],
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

    def test_nothing_to_fit_to_is_refused(self):
        done = self.fit([("p", "absent")])
        self.assertEqual(done.returncode, 1)
        self.assertIn("no bug to fit to", done.stderr)

"""trace --algorithm auto finds origins that blame cannot, and says why."""
import json
import re
import subprocess
import sys

from support.case import CULPRIT, PATIENCE, SOURCE, SYSTEM_PYTHON, Case
from support.repo import DAY


def function(name, *body):
    return [f"int {name}(struct queue *queue)", "{", *(f"    {line}" for line in body), "}", ""]


class History(Case):
    def setUp(self):
        super().setUp()
        self.git = self.repo()
        self.others = function("queue_size", "return queue->length;")
        self.git.commit({"queue.c": self.others, "limits.h": ["/* limits */"]}, "Start")

    def commit(self, body, message):
        return self.git.commit({"queue.c": self.others + function("queue_pop", *body)}, message)

    def noise(self):
        """A year of unrelated work."""
        self.git.time += 365 * DAY
        for number in range(3):
            self.others = function(f"unrelated_{number}", f"return {number};") + self.others
            text = (self.folder / "queue.c").read_text().splitlines()
            self.git.commit({"queue.c": self.others[:5] + text}, f"Count item {number}")

    def traced(self, *options):
        return self.json("trace", "HEAD", "--top", 0, *options)[0]

    def assert_first(self, origin, reason):
        answer = self.traced()
        self.assertEqual(answer["inducing_commit_hash"], [origin])
        self.assertIn(reason, answer["candidates"][0]["reasons"])
        self.assertAlmostEqual(sum(c["score"] for c in answer["candidates"]), 1)
        self.assertTrue(all(c["reasons"] for c in answer["candidates"]))
        return answer


class Ranker(History):
    def test_a_fix_that_only_adds(self):
        self.commit(["return take(queue);"], "Pop")
        self.noise()
        origin = self.commit(["lock_queue(queue);", "return take(queue);"], "Lock while popping")
        self.commit(["lock_queue(queue);", "defer_unlock(queue);", "return take(queue);"], "Unlock")
        self.assert_first(origin, "wrote 1 line of the code just above what the fix added")

    def test_a_commit_that_only_removed(self):
        whole = ["prepare(queue);", "check_not_empty(queue);", "return take(queue);"]
        self.commit(whole, "Pop")
        self.noise()
        origin = self.commit(whole[::2], "Pop faster")
        self.commit(whole, "Do not crash")
        answer = self.assert_first(origin, "removed a line that the fix puts back")
        self.assertTrue(answer["clear"])

    def test_a_commit_in_another_file(self):
        self.commit(["return take(queue, OLD_DEPTH);"], "Pop")
        self.git.commit({"limits.h": ["#define OLD_DEPTH 8"]}, "Limit")
        self.noise()
        origin = self.git.commit({"limits.h": ["#define QUEUE_DEPTH 8"]}, "Name the depth better")
        self.commit(["return take(queue, QUEUE_DEPTH);"], "Mend the build")
        self.assert_first(origin, "added QUEUE_DEPTH, which the fix adds")

    def test_white_space_is_passed(self):
        self.commit(["return take(queue, 1);"], "Pop")
        self.noise()
        origin = self.commit(["return take(queue, limit + 1);"], "Pop up to the limit")
        self.commit(["    return take(queue,  limit + 1);"], "Indent")
        self.commit(["    return take(queue,  limit);"], "Do not overrun")
        answer = self.assert_first(origin, "skipped later changes to the line: white space")
        self.assertNotIn(origin, json.dumps(self.traced("--before", "2021-01-01")["candidates"]))
        self.assertEqual(answer["candidates"][0]["skipped"][0]["reason"], "white space")

    def test_line_breaks_and_comments_are_passed(self):
        self.commit(["return take(queue, FRONT, 100);"], "Pop")
        origin = self.commit(["return take(queue, FRONT, 10);"], "Tune it")
        self.commit(["return take(queue,", "FRONT,", "10);"], "Run the tool")
        self.commit(["return take(queue,", "FRONT,", "10); /* at most */"], "Explain")
        self.commit(["return take(queue,", "FRONT,", "100); /* at most */"], "Mend the limit")
        self.assert_first(origin, "skipped later changes to the line: comment, white space")

    def test_quotes_are_passed_where_they_mean_nothing(self):
        def commit(call):
            return self.git.commit({"q.py": ["def pop(queue):", f"    return take(queue, {call})"]})

        commit("'front', 100")
        origin = commit("'front', 10")
        commit('"front", 10')
        commit('"front", 100')
        self.assert_first(origin, "skipped later changes to the line: quotes")

        self.commit(["return take(queue, 'a');"], "Pop")
        origin = self.commit(['return take(queue, "a");'], "Pop strings")
        self.commit(['return take(queue, "b");'], "Mend it")
        self.assert_first(origin, "wrote the line that the fix changed")

    def test_a_rebase_does_not_hide_a_commit_of_the_branch(self):
        body = ["prepare(queue);", "return take(queue);"]
        self.commit(body, "Pop")
        self.noise()
        self.git.git("checkout", "-b", "topic")
        origin = self.git.commit({"limits.h": ["#define QUEUE_DEPTH 8"]}, "Bound the depth")
        self.commit([body[0], "return take(queue, QUEUE_DEPTH);"], "Keep to the depth")
        self.assertEqual(self.traced()["inducing_commit_hash"], [origin])

        self.git.time += 3 * DAY
        self.git.git("rebase", "--force-rebase", "main")
        rebased = self.git.git("rev-parse", "HEAD~").strip()
        self.assertNotEqual(rebased, origin)
        self.assert_first(rebased, "added QUEUE_DEPTH, which the fix adds")

    def test_who_wrote_the_tokens_that_the_fix_changes(self):
        self.commit(["return take(queue, at < limit, FRONT);"], "Pop")
        wrote = self.commit(["return take(queue, at <= limit, FRONT);"], "Pop more")
        touched = self.commit(["return take(queue, at <= limit, BACK);"], "Pop the newest")
        self.commit(["return take(queue, at < limit, BACK);"], "Do not overrun")
        answer = self.traced("--features")
        place = list(answer["weights"]).index("tokens")
        shares = {c["commit"]: c["features"][place] for c in answer["candidates"]}
        self.assertEqual((shares[wrote], shares[touched]), (1, 0))
        self.assert_first(wrote, "wrote the part of a line that the fix changed")

    def test_comments_and_issue_numbers_are_not_names(self):
        self.commit(["return take(queue, 1);"], "Pop")
        other = self.git.commit({"limits.h": ["/* about_zebras */", "int width = 800;"]})
        self.commit(["return take(queue, 2); /* about_zebras */"], "Fix #800")
        reasons = [c["reasons"] for c in self.traced()["candidates"] if c["commit"] == other]
        self.assertEqual(reasons, [["1 commit before the fix"]])

    def test_a_change_to_a_function_that_the_message_names(self):
        heads = {
            "a.c": ["int grab_slot(void)", "{"],
            "b.go": ["func (p *Pool) grab_slot() int {"],
            "c.py": ["class Pool:", "  def grab_slot(self):"],
            "d.c": ["int grab_slot(void);", "int table[] = {"],
        }
        self.commit(["return take(queue, 1);"], "Pop")
        self.git.commit({name: [*head, "    return 1;", "}"] for name, head in heads.items()})
        changes = [self.git.commit({n: [*head, "    return 0;", "}"]}) for n, head in heads.items()]
        self.commit(["return take(queue, 0);"], "Count from 0, as grab_slot() does")
        reason = "changed grab_slot, which the fix's message names"
        named = {c["commit"] for c in self.traced()["candidates"] if reason in c["reasons"]}
        self.assertEqual(named, set(changes[:3]))

    def test_binary_files_neither_hide_the_change_nor_get_an_answer(self):
        def pictures(shade):
            return {f"{number}.png": bytes([0, shade]) for number in range(20)}

        self.git.commit(pictures(1))
        self.git.commit(pictures(2))
        self.assertEqual(self.traced()["candidates"], [])
        origin = self.commit(["return take(queue, 1);"], "Pop")
        fixed = self.others + function("queue_pop", "return take(queue, 2);")
        self.git.commit({**pictures(3), "queue.c": fixed})
        self.assert_first(origin, "wrote the line that the fix changed")

    def test_what_the_message_declares_changes_nothing(self):
        wrong = self.commit(["return take(queue, 1);"], "Pop zebras")
        self.commit(["return take(queue, 2);"], "Pop two")
        self.commit(["return take(queue, 3);"], 'Pop 3.5" more\n\nIt was short.')
        plain = self.traced("--features")

        claim = f'Broken since {wrong[:9]}, of zebras.\n\nFixes: {wrong[:12]} ("Pop zebras")'
        message = f'Pop 3.5" more\n\nIt was short. "Pop zebras"\n\n{claim}\nReported-by: zebras'
        self.git.git("commit", "--amend", "-m", message)
        declaring = self.traced("--features")
        self.assertEqual(declaring["declared"], [wrong])
        self.assertEqual(declaring["candidates"], plain["candidates"])

    def test_the_answer_is_the_same_without_a_cache_and_on_any_threads(self):
        for number in range(12):
            self.commit([f"step_{i * number % 5}(queue);" for i in range(4)], f"Step {number}")
        batch = ["trace", *self.git.git("rev-list", "HEAD").split(), "--top", 0]
        first = self.json(*batch, "--jobs", 1, XDG_CACHE_HOME="/dev/null")
        for _ in ("cold", "warm"):
            self.assertEqual(self.json(*batch, "--jobs", 4), first)


class YoungRepository(Case):
    def test_the_root_does_not_win_by_having_written_the_rest(self):
        def queue(limit):
            steps = [f"prepare_{number}(queue);" for number in range(8)]
            return function("queue_pop", *steps, f"take(queue, {limit});", *steps)

        git = self.repo()
        git.commit({"queue.c": queue(1)}, "Start")
        origin = git.commit({"queue.c": queue(2)}, "Refactor")
        git.commit({"queue.c": queue(2) + function("queue_size", "return 0;")}, "Count")
        git.commit({"queue.c": queue(3) + function("queue_size", "return 0;")}, "Mend it")
        self.assertEqual(self.json("trace", "HEAD")[0]["inducing_commit_hash"], [origin])

    def test_obvious_origins_come_first(self):
        script = [sys.executable, "-B", SOURCE / "src/tools/young_origins.py", "young"]
        oracle = subprocess.check_output(script, cwd=self.folder, env=self.env, text=True)
        self.write("oracle.json", json.dumps(json.loads(oracle)[:30]))
        for answer in self.json("-C", "young", "trace", "--fixes", self.folder / "oracle.json"):
            self.assertEqual(answer["inducing_commit_hash"], answer["bug_commit_hash"])


class Fitting(History):
    def test_the_tool_learns_from_the_output_of_fixes(self):
        """Here the origin is always a commit that calls itself a clean-up."""
        for number in range(6):
            origin = self.commit([f"first({number});", "second(0);"], "Refactor the queue")
            self.commit([f"first({number});", f"second({number + 1});"], "Change the queue")
            self.commit(["first(-1);", "second(0);"], f'Mend it\n\nFixes: {origin[:12]} ("x")')
        self.write("oracle.json", json.dumps(self.json("fixes", "--declared")))

        script = SOURCE / "src/tools/fit_origins.py"
        text = subprocess.check_output(
            [SYSTEM_PYTHON, "-B", script, "oracle.json", "--culprit", CULPRIT, "--table=t.c"],
            cwd=self.folder,
            env=self.env,
            text=True,
            timeout=PATIENCE,
        )
        now, fitted = map(float, re.search(r"^tidying +(\S+) +(\S+)$", text, re.M).groups())
        self.assertTrue(now < 0 < fitted, text)
        self.assertRegex(text, r"Fitted to all.*\n.* 6 +1\.000")
        self.assertIn(f"[FEATURE_TIDYING] = {fitted:.2f},", (self.folder / "t.c").read_text())

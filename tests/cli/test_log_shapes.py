"""One failure gives one answer, however it was saved."""
import gzip
import random

from support.case import Case
from support.samples import CAUSE, CAUSE_LINE, FAILING_LOG, PASSING_LOG, STEPS
from support.savings import HEADERS, WAYS, save, tarred, zipped

TROUBLES = [
    ["src/till.c:31:9: error: 'total' undeclared", "   31 |   return total;"],
    ["Traceback (most recent call last):", '  File "a.py", line 3, in f', "KeyError: 'café'"],
    ["make: *** [Makefile:12: all] Error 2"],
    ["warning: the cache is cold"],
    ["settings = {", "  retries: 3,", "}"],
    ["lease renewed by the standby"],
    [""],
]


def random_failure(rng):
    passed = rng.choices(STEPS, k=40)
    failed = list(passed)
    for place, trouble in zip(range(35, 0, -10), rng.sample(TROUBLES, 4)):
        failed[place:place] = trouble
    return failed, passed


class Shapes(Case):
    def answer(self, failed, passed):
        answer = self.json(
            "log", self.write("bad", failed), "--passed", self.write("ok", passed), "--top", 0
        )
        return (
            [(line["line"], line["message"], line["score"]) for line in answer["lines"]],
            [segment["lines"] for segment in answer["segments"]],
            [crash["cause"] for crash in answer["crashes"]],
        )

    def first(self, *args, **options):
        line = self.json("log", *args, **options)["lines"][0]
        return line["file"], line["line"], line["message"]

    def test_each_way_of_saving_keeps_the_answer(self):
        failed = FAILING_LOG + sum(TROUBLES, []) + STEPS
        expected = self.answer(failed, PASSING_LOG)
        self.assertEqual(expected[0][0][1], TROUBLES[0][0])
        for kind, ways in WAYS.items():
            for way in ways:
                with self.subTest(kind=kind, way=way):
                    saved = [save(lines, **{kind: way}) for lines in (failed, PASSING_LOG)]
                    self.assertEqual(self.answer(*saved), expected)

    def test_random_failures_saved_in_random_ways_keep_their_answers(self):
        for seed in range(30):
            rng = random.Random(seed)
            logs = random_failure(rng)
            ways = [{kind: rng.choice(list(ways)) for kind, ways in WAYS.items()} for _ in logs]
            with self.subTest(seed=seed, ways=ways):
                saved = [save(lines, **way) for lines, way in zip(logs, ways)]
                self.assertEqual(self.answer(*saved), self.answer(*logs))

    def test_damage_in_one_line_leaves_the_others(self):
        self.write("ok", save(PASSING_LOG, "json lines"))
        for damage in (b'{"ts": "2026-03', b"\xff\xfe\xc3", b"a\0\0b", b"x" * 2_000_000):
            with self.subTest(damage=damage[:20]):
                lines = save(FAILING_LOG * 3, "json lines").split(b"\n")
                self.write("bad", b"\n".join([lines[0], damage, *lines[2:]]))
                self.assertEqual(self.first("bad", "--passed", "ok"), ("bad", CAUSE_LINE, CAUSE))

    def test_runs_may_differ_in_workspace_and_temporary_names(self):
        def run(workspace, temporary):
            return [f"entering {workspace}/src", f"wrote /tmp/{temporary}", "done"]

        self.write("bad", run("/home/runner/work/shop", "ccXqzt.s"))
        self.write("ok", run("/var/lib/jenkins/nightly", "ccBmwe.s"))
        self.assertEqual(self.json("log", "bad", "--passed", "ok", "--order", "time")["lines"], [])

    def test_a_folder_or_an_archive_of_steps_is_one_run(self):
        def steps(lines):
            return {"1_Set up.txt": save(lines[:10]), "2_Build.txt": save(lines[10:])}

        for name, lines in (("bad", FAILING_LOG), ("ok", PASSING_LOG)):
            self.write(f"{name}.zip", zipped(steps(lines)))
            self.write(f"{name}.tgz", tarred(steps(lines)))
            for step, data in steps(lines).items():
                self.write(f"{name}/{step}", data)
        for suffix in ("", ".zip", ".tgz"):
            file, *rest = self.first(f"bad{suffix}", "--passed", f"ok{suffix}")
            self.assertRegex(file, rf"^bad{suffix}.2_Build.txt$")
            self.assertEqual(rest, [CAUSE_LINE - 10, CAUSE])

    def test_a_job_s_whole_log_yields_to_its_steps(self):
        log = save(FAILING_LOG)
        self.write("bad", zipped({"0_build.txt": log, "build/2_Make.txt": log, "1_lint.txt": log}))
        files = {line["file"] for line in self.json("log", "bad", "--top", 0)["lines"]}
        self.assertEqual(files, {"bad/build/2_Make.txt", "bad/1_lint.txt"})

    def test_nodes_merge_by_time(self):
        line = HEADERS["log4j"]
        self.write("a", [line(1, "alpha woke"), line(9, "delta slept")])
        self.write("b", [line(3, "bravo spoke"), line(5, "charlie left")])
        answer = self.json("log", "a", "b", "--passed", self.write("ok", STEPS), "--order", "time")
        self.assertEqual([line["message"][0] for line in answer["lines"]], list("abcd"))

    def test_threads_are_found_in_headers(self):
        self.write("bad", [f"09:00:0{n}.000 [pool-{n % 2}] INFO  Till - opened" for n in range(4)])
        answer = self.json("log", "bad", "--passed", self.write("ok", STEPS), "--order", "time")
        self.assertEqual([segment["lines"] for segment in answer["segments"]], [[1, 3], [2, 4]])

    def test_a_short_gzip_that_breaks_off_keeps_its_last_lines(self):
        self.write("bad.gz", gzip.compress(save(FAILING_LOG))[:-9])
        self.assertEqual(self.first("bad.gz"), ("bad.gz", CAUSE_LINE, CAUSE))

    def test_a_tar_that_breaks_off_keeps_its_last_lines(self):
        tar = gzip.decompress(tarred({"log": save(PASSING_LOG * 20 + [CAUSE, "cut short"])}))
        self.write("bad.tgz", gzip.compress(tar[: tar.index(b"short")])[:-8])
        self.assertEqual(self.first("bad.tgz"), ("bad.tgz/log", 801, CAUSE))

    def test_a_block_that_breaks_off_before_it_gives_any_text_is_refused(self):
        for kind in ("zstd", "bzip2"):
            self.write("bad", save(FAILING_LOG, container=kind)[:-20])
            self.assert_refused(["log", "bad"], "bad is truncated")

    def test_a_short_xz_that_breaks_off_keeps_its_last_lines(self):
        self.write("bad", save(FAILING_LOG, container="xz")[:-20])
        self.assertEqual(self.first("bad"), ("bad", CAUSE_LINE, CAUSE))

    def test_a_pipe_needs_no_dash(self):
        self.text("log", self.write("old", ["error: an earlier failure"]))
        self.assertEqual(self.first(stdin=save(FAILING_LOG))[1:], (CAUSE_LINE, CAUSE))

    def test_text_names_the_member_of_an_archive(self):
        self.write("bad.zip", zipped({"make.txt": save(FAILING_LOG), "core": bytes(range(32))}))
        done = self.run_culprit("log", "bad.zip")
        self.assertIn("bad.zip/make.txt", done.stdout)
        self.assertIn("bad.zip/core is a binary file", done.stderr)

    def test_a_session_keeps_a_log_whose_lines_end_in_carriage_returns(self):
        log = "\r".join(FAILING_LOG).encode()
        for args, stdin in (([self.write("bad", log)], b""), (["-"], log)):
            self.assertEqual(self.first(*args, stdin=stdin)[1:], (CAUSE_LINE, CAUSE))
            self.assertEqual(self.first("--top", 3)[1:], (CAUSE_LINE, CAUSE))

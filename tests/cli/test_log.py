import gzip

from support.case import Case
from support.samples import CAUSE, CAUSE_LINE, FAILING_LOG, PASSING_LOG


class Log(Case):
    def rank(self, failed, passed, *args):
        return self.json(
            "log", self.write("bad", failed), *args, "--passed", self.write("ok", passed)
        )

    def lines(self, *args):
        return [entry["line"] for entry in self.rank(*args)["lines"]]

    def test_the_paper_s_orders_hold_the_rank_one_lines(self):
        for order in ("context", "time"):
            answer = self.rank(FAILING_LOG, PASSING_LOG, "--order", order)
            [entry] = answer["lines"]
            self.assertEqual(
                (entry["file"], entry["line"], entry["text"], entry["susp"]),
                ("bad", CAUSE_LINE, CAUSE, 1),
            )
            [segment] = answer["segments"]
            count = len(segment["lines"])
            self.assertIn(CAUSE_LINE, segment["lines"])
            self.assertAlmostEqual(segment["context"], 1 - (1 + (count - 1) / 2) / count)

    def test_cause_holds_every_line(self):
        lines = self.lines(FAILING_LOG, PASSING_LOG, "--top", 0)
        self.assertEqual(lines[0], CAUSE_LINE)
        self.assertEqual(sorted(lines), list(range(1, len(FAILING_LOG) + 1)))

    def test_context_puts_a_lone_new_line_before_a_flood(self):
        flood = ["tracing buffer state", "pool has spare room left", "heartbeat"] * 20
        failed = flood + FAILING_LOG
        self.assertEqual(self.lines(failed, PASSING_LOG, "--order", "time")[0], 1)
        self.assertIn(
            len(flood) + CAUSE_LINE, self.lines(failed, PASSING_LOG, "--order", "context")[:4]
        )

    def test_susp_divides_by_the_number_of_logs(self):
        self.write("ok2", ["linking"] * 7)
        answer = self.json(
            "log",
            self.write("bad", ["linking"] * 2),
            "--passed",
            self.write("ok", ["linking"]),
            "ok2",
        )
        self.assertAlmostEqual(answer["lines"][0]["susp"], 2 / (2 + 8 / 2))

    def test_identical_logs_have_no_rank_one_line(self):
        self.assertEqual(self.lines(PASSING_LOG, PASSING_LOG, "--order", "context"), [])

    def test_a_mask_hides_what_varies(self):
        failed, passed = ["alpha beta", "done"], ["gamma delta", "done"]
        self.assertEqual(self.lines(failed, passed, "--order", "time"), [1])
        self.assertEqual(self.lines(failed, passed, "--order", "time", "--mask", r"\w+a\b"), [])

    def test_each_thread_is_a_sequence_of_its_own(self):
        failed = ["<red> opening", "<blue> opening", "<red> closing down", "<blue> closing down"]
        segments = self.rank(failed, ["other"], "--order", "time", "--thread", r"^<(\w+)> ")[
            "segments"
        ]
        self.assertEqual([segment["lines"] for segment in segments], [[1, 3], [2, 4]])

    def test_compressed_and_piped_logs_keep_their_line_numbers(self):
        packed = gzip.compress("\r\n".join(["", ""] + FAILING_LOG).encode())
        answer = self.json("log", "-", "--passed", self.write("ok", PASSING_LOG), stdin=packed)
        self.assertEqual(
            (answer["lines"][0]["line"], answer["lines"][0]["text"]), (CAUSE_LINE + 2, CAUSE)
        )

    def test_templates_group_lines_and_leave_blanks_out(self):
        self.write("log", ["sent 12 bytes to alice", "", "sent 7 bytes to bob", "closed"])
        answer = self.json("templates", "log")
        self.assertEqual(
            answer["templates"],
            [dict(id=1, text="sent <*> bytes to <*>", count=2), dict(id=2, text="closed", count=1)],
        )
        self.assertEqual(answer["lines"], [1, None, 1, 2])

    def test_no_control_reaches_the_output(self):
        self.write("bad", b"\x1b[31mred\x1b[0m \x07bell \xc2\x9bcsi\n")
        for name in ("text", "json", "csv", "markdown"):
            self.assertNotRegex(self.text("log", "bad", "--format", name), "[\x07\x1b\x9b]")

    def test_bad_input_gets_one_line(self):
        self.assert_refused(["log", self.write("bad", "")], "bad is empty")
        self.assert_refused(["log", self.write("bad", bytes(range(256)) * 9)], "bad is a binary")
        self.assert_refused(["log", self.write("bad", "x\n"), "--passed", "absent"], "absent")
        self.assert_refused(
            ["log", self.write("bad", "a" * 60 + "!\n"), "--mask", "(a|aa)+$"],
            "bad:1",
            "backtracks",
        )

    def test_a_truncated_archive_is_read_up_to_the_break_and_says_so(self):
        packed = gzip.compress("".join(f"step {n * 7919} done\n" for n in range(90_000)).encode())
        done = self.run_culprit("log", self.write("bad.gz", packed[: len(packed) // 2]))
        self.assertRegex(done.stderr, r"\Aculprit: bad.gz is truncated.*\n\Z")
        self.assertIn("step", done.stdout)

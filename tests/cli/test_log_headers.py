"""Headers that only some lines of a log have, and what is read from them."""
import json

from support.case import Case
from support.samples import STEPS

# All say "quiet words", so only a header can make one sound like an error.
ALARMING = [
    "##[error]quiet words",
    "::error file=a.c,line=2::quiet words",
    "ERRO[0008] quiet words",
    "FATA[2024-03-09T14:02:11+01:00] quiet words",
    "ERROR:shop.till:quiet words",
    "14:02:11|till|ERROR|quiet words",
    "2024-03-09 14:02:11 ERROR [pool-1] org.shop.Till: quiet words",
    "2024-03-09 14:02:11,120 - till - ERROR - quiet words",
    r'level=error msg="\x1b[1mquiet words"',
    json.dumps({"level": 50, "msg": "quiet words"}),
    json.dumps({"PRIORITY": "3", "MESSAGE": list(b"\x1b[1mquiet words")}),
]
CALM = [
    "##[group]quiet words",
    "INFO[0000] quiet words",
    "4021:M 09 Mar 2024 14:02:11.120 quiet words",
    "Sat Mar 09 14:02:11 2024 quiet words",
    "240309 140211 13 INFO org.shop.Till: quiet words",
    "2024-03-09 14:02:11 UTC quiet words",
    json.dumps({"level": 30, "msg": "quiet words"}),
]


class Headers(Case):
    def test_a_header_gives_its_level_and_leaves_the_message(self):
        for line in ALARMING + CALM:
            with self.subTest(line=line):
                [read] = self.json("log", self.write("bad", [line]), "--no-session")["lines"]
                self.assertEqual(read["message"], "quiet words")
                self.assertEqual(read["stands_out"], line in ALARMING)

    def test_a_record_without_a_message_is_data(self):
        line = '{"level": "info", "total": 3}'
        self.assertEqual(self.json("log", self.write("bad", [line]))["lines"][0]["message"], line)

    def test_times_in_other_zones_and_units_merge(self):
        self.write("a", ["2024-03-09T15:00:03+01:00 charlie left"])
        self.write("b", ["2024-03-09 09:00:01 -0500 alpha woke"])
        self.write("c", [json.dumps({"time": 1709992802000, "msg": "bravo spoke"})])
        self.write("d", ["\x1b_bk;t=1709992802500\adelta built"])
        self.write("ok", STEPS)
        answer = self.json("log", "a", "b", "c", "d", "--passed", "ok", "--order", "time")
        self.assertEqual([line["file"] for line in answer["lines"]], ["b", "c", "d", "a"])

    def test_a_thread_may_be_named_amid_the_line(self):
        self.write("bad", [f"opened by {name} today" for name in ("ann", "bob") * 2])
        self.write("ok", STEPS)
        answer = self.json("log", "bad", "--passed", "ok", "--thread", r"by (\w+)")
        self.assertEqual([segment["lines"] for segment in answer["segments"]], [[1, 3], [2, 4]])

    def test_a_message_at_another_level_is_another_line(self):
        usual = [json.dumps({"level": "info", "msg": "handled request"})] * 9
        self.write("ok", usual)
        self.write("bad", usual[:4] + [usual[0].replace("info", "error")] + usual[:4])
        for order in ("cause", "context", "time"):
            lines = self.json("log", "bad", "--passed", "ok", "--order", order)["lines"]
            self.assertEqual([line["line"] for line in lines if line["stands_out"]], [5])

    def test_named_fields_are_read_and_kept_with_the_result(self):
        self.write("a", [json.dumps({"at": 1709992803, "sev": "E", "data": {"say": "late"}})])
        self.write("b", ["at=1709992801 sev=I data.say=early"])
        fields = ["--field", "message=data.say", "--field", "level=sev", "--field", "time=at"]
        lines = self.json("log", "a", "b", *fields)["lines"]
        self.assertEqual(
            [(line["message"], line["stands_out"]) for line in lines],
            [("late", True), ("early", False)],
        )
        lines = self.json("log", "--order", "time")["lines"]
        self.assertEqual([line["message"] for line in lines], ["early", "late"])

    def test_a_field_that_no_record_has_and_an_unsure_order_are_told(self):
        self.write("a", ["2024-03-09T15:00:03Z alpha woke"])
        self.write("b", ["bravo spoke"])
        done = self.run_culprit("log", "a", "b", "--field", "level=sev", "--format", "json")
        self.assertIn("has the key 'sev'", done.stderr)
        self.assertIn("not certain: b has no time stamps", done.stderr)
        [doubt] = json.loads(done.stdout)["time_doubts"]
        self.assertEqual((doubt["file"], doubt["kind"]), ("b", "no-stamps"))

    def test_a_record_that_cri_split_is_whole_at_its_last_part(self):
        parts = ['P {"level":"error","ms', 'P g":"quiet ', 'F words"}', "F next"]
        self.write("bad", [f"2024-03-09T15:00:03Z stdout {part}\r" for part in parts])
        lines = {line["line"]: line for line in self.json("log", "bad")["lines"]}
        self.assertEqual((lines[3]["message"], lines[3]["stands_out"]), ("quiet words", True))
        self.assertEqual(lines[4]["message"], "next")

"""Dumps, reports, lists of fixes and messages past their limits, with little memory and time."""
import json

from support.caps import CappedCase

MEGABYTE = 1 << 20
GOOD = '{"number": 2, "title": "Kept"}\n'
MANY_VALUES = "[" + "{}," * 2_100_000 + "0]"
DEEP = "[" * 100_000 + "]" * 100_000


class Limits(CappedCase):
    def assert_one_skipped(self, content, words):
        done = self.run_culprit("index", self.write("dump", content), "--format", "json", status=1)
        (row,) = json.loads(done.stdout)["imports"]
        self.assertEqual((row["added"] + row["unchanged"], row["skipped"]), (1, 1))
        self.assertIn(words, done.stderr)

    def test_an_issue_with_too_much_structure_is_skipped(self):
        for value, words in (MANY_VALUES, "4 million values"), (DEEP, "depth"):
            self.assert_one_skipped(f'{GOOD}{{"number": 1, "title": "T", "x": {value}}}', words)

    def test_a_row_of_countless_cells_is_skipped(self):
        self.assert_one_skipped(["Summary,Key", "A,T-1", "a," * 4 * MEGABYTE], "of 2 cells")

    def test_a_header_is_sought_only_so_far(self):
        for lines in ["Summary,Key" + ",x" * 50_000], ["Title"] * 21 + ["Summary,Key", "A,T-1"]:
            self.assert_refused(["index", self.write("dump", lines)], "is not a file of issues")

    def test_a_record_is_not_read_again_at_each_bracket(self):
        padding, repeats = " " * MEGABYTE, 100_000
        late_title = f'{{"body": "{padding}", "title": "T"' + ', "items": []' * repeats + "}"
        flat = f'{{{padding}\n"number": 3, "title": "T", "x": [\n' + "{},\n" * repeats + "0]}"
        for record in late_title, flat:
            self.assertEqual(
                self.json("index", self.write("dump", record))["imports"][0]["added"], 1
            )

    def test_a_list_of_fixes_is_refused(self):
        self.repo().commit({"f": "1"})
        for content, words in [
            ("a\n" * 500_001, "more than 500000 fixes"),
            (json.dumps([0] * 500_001), "more than 500000 fixes"),
            (MANY_VALUES, "4 million values"),
            (DEEP, "depth"),
        ]:
            self.assert_refused(["trace", "--fixes", self.write("list", content)], words)

    def test_a_query_is_refused(self):
        long = " " * 16 * MEGABYTE + "{}"
        for content, words in (MANY_VALUES, "million"), (DEEP, "depth"), (long, "16 MB"):
            self.assert_refused(["eval", "similar", self.write("q", content)], "q:1", words)

    def test_only_the_start_of_a_report_is_searched(self):
        self.text("index", self.write("dump", '{"number": 1, "title": "Early and late"}'))
        self.write("report", "Early\n" + ("Shadow byte legend (" * 100 + "\n") * 1000 + "late")
        self.assertEqual(self.json("similar", "report")["query"]["words"], ["Early"])

    def test_only_the_first_hashes_of_a_message_are_looked_up(self):
        hashes = " ".join(f"a{number:011x}" for number in range(9000))
        self.repo().commit({"f": "1"}, f"Fix\n\nFixes: {hashes}")
        self.assertEqual(len(self.json("fixes")[0]["unresolved"]), 1000)

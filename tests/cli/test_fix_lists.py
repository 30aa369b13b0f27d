"""A list of fixes, or an oracle, as people save it."""
import json

from support.case import Case


class Lists(Case):
    def setUp(self):
        super().setUp()
        git = self.repo()
        self.old = git.commit({"f": ["a", "b"]})
        self.bug = git.commit({"f": ["a", "c"]})
        self.fix = git.commit({"f": ["d"]}, f"Fix\n\nFixes: {self.bug}, {self.old}")

    def traced(self, content, **options):
        name = self.write("../list", content)
        return self.json("trace", "--fixes", name, "--algorithm", "b", **options)

    def test_one_revision_a_line(self):
        for text in [
            f"{self.fix}\r{self.bug} Add c\r",
            f"Fix_Commit_Hash\n {self.fix.upper()}\u00a0\n\n\u00a0{self.bug}",
            f'"{self.fix}";;\r\n;;\r\n,"{self.bug}"\r\n',
        ]:
            for encoding in "utf-8-sig", "utf-16":
                fixes = [entry["fix_commit_hash"] for entry in self.traced(text.encode(encoding))]
                self.assertEqual(fixes, [self.fix, self.bug])

    def test_a_second_revision_is_not_dropped_with_a_comma(self):
        (entry,) = self.traced(f"{self.fix},{self.bug}", status=1)
        self.assertIn("unknown revision", entry["error"])

    def test_a_table_keeps_its_other_columns(self):
        for mark in ",;\t":
            rows = [
                "Fixes of March",
                "",
                "Id|FIX_COMMIT_HASH |Earliest issue date",
                f"7|{self.fix}|",
            ]
            rows += [f"8|{self.fix}|1999-01-01"]
            any_time, early = self.traced([row.replace("|", mark) for row in rows])
            self.assertEqual((any_time["id"], early["id"]), ("7", "8"))
            self.assertEqual(any_time["inducing_commit_hash"], [self.bug, self.old])
            self.assertEqual(early["inducing_commit_hash"], [])

    def test_a_mined_oracle_is_the_same_as_json_and_as_csv(self):
        results = [
            self.json("eval", "trace", "-", stdin=self.text("fixes", "--format", form).encode())
            for form in ("json", "csv")
        ]
        self.assertEqual(results[0], results[1])
        self.assertEqual(results[0]["origins"], 2)

    def test_what_cannot_be_read_is_named(self):
        for content, words in [
            (
                ["id,fix_commit_hash", "1,HEAD,HEAD~"],
                "list:2: the row cannot be read: it has 3 of 2",
            ),
            (["id,fix_commit_hash"], "list is empty"),
            (["```json", '[{"fix_commit_hash": "HEAD"}]', "```"], "list:2: JSON starts here"),
            (json.dumps({"fix_commit_hash": "HEAD"}), "put it in a list"),
        ]:
            self.assert_refused(["trace", "--fixes", self.write("list", content)], words)
        (entry,) = self.traced(["fix_commit_hash,earliest_issue_date", "HEAD,1/2/2024"], status=1)
        self.assertIn("'1/2/2024' is not a date", entry["error"])

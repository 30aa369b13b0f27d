"""culprit eval similar."""
import json

from support.case import Case


class EvalSimilar(Case):
    def queries(self, *rows):
        return self.write("queries.jsonl", [json.dumps(row) for row in rows])

    def test_the_measures_are_means_in_which_an_empty_result_is_zero(self):
        repo = self.repo()
        both = repo.commit({"a": "1"}, "Stop the checksum overflow")
        one = repo.commit({"a": "2"}, "Document the checksum")
        queries = self.queries(
            {"title": "checksum overflow", "relevant": [f" {both.upper()} "]},
            {"title": "checksum overflow", "body": None, "relevant": [one, "0" * 40]},
            {"title": "zebra", "relevant": [both]},
        )
        answer = self.json("eval", "similar", queries)
        self.assertEqual([row["rank"] for row in answer["queries"]], [1, 2, None])
        self.assertAlmostEqual(answer["mrr"], (1 + 1 / 2) / 3)
        at = {row["k"]: row for row in answer["cutoffs"]}
        self.assertAlmostEqual(at[1]["precision"], 1 / 3)
        self.assertAlmostEqual(at[5]["precision"], (1 / 5 + 1 / 5) / 3)
        self.assertAlmostEqual(at[5]["recall"], (1 + 1 / 2) / 3)
        self.assertAlmostEqual(at[5]["hit"], 2 / 3)
        self.assertIn("MRR 0.500", self.text("eval", "similar", queries))

    def test_a_report_in_the_corpus_does_not_find_itself(self):
        own, other = (f"https://tracker.invalid/a/b/issues/{number}" for number in (1, 2))
        issues = [
            {"number": 1, "title": "checksum overflow", "html_url": own, "state": "open"},
            {"number": 2, "title": "checksum is wrong", "html_url": other, "state": "closed"},
        ]
        self.text(
            "index", self.write("dump.jsonl", list(map(json.dumps, issues))), "--corpus", "c.db"
        )
        queries = self.queries({**issues[0], "relevant": [other]})
        self.assertEqual(self.json("eval", "similar", queries, "--corpus", "c.db")["mrr"], 1)

    def test_a_broken_query_is_refused_with_its_line(self):
        good = {"title": "x", "relevant": ["0" * 40]}
        for row, fault in (
            ([], "not a JSON object"),
            ({"relevant": ["y"]}, "neither title nor body"),
            ({"title": "x"}, "no relevant bug"),
            ({"title": "x", "relevant": [1]}, "other than a string"),
            ({"title": "x", "relevant": ["1a2b3c4"]}, "nor a whole hash"),
        ):
            with self.subTest(fault):
                self.assert_refused(
                    ["eval", "similar", self.queries(good, row)], "queries.jsonl:2", fault
                )
        self.assert_refused(["eval", "similar", self.queries()], "holds no query")

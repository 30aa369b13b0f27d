"""eval suspects, on a table of ranks and on a folder of recordings."""
import csv
import json

from support.case import Case
from support.samples import STACKS

TABLE = """bug,functions,ochiai,ochiai-c
a,100,1,1
b,100,2.5,1
c,50,21,6
d,100,41,10
e,100,3,11
"""


class Table(Case):
    def evaluate(self, table, *args):
        return self.json("eval", "suspects", self.write("t.csv", table), *args)

    def test_a_formula_has_its_means_and_top_n(self):
        row = self.evaluate(TABLE)["formulas"][0]
        self.assertAlmostEqual(row.pop("mean_rank"), 68.5 / 5)
        self.assertAlmostEqual(row.pop("relative_rank"), (0 + 1.5 + 40 + 40 + 2) / 5)
        tops = dict(top1=1, top3=3, top5=3, top10=3, other=2)
        self.assertEqual(row, dict(formula="ochiai", median_rank=3, max_rank=41, **tops))

    def test_a_frequency_formula_is_compared_with_its_hit_based_form(self):
        (pair,) = self.evaluate(TABLE)["comparisons"]
        self.assertEqual((pair["formula"], pair["against"]), ("ochiai-c", "ochiai"))
        self.assertEqual((pair["wins"], pair["draws"], pair["losses"]), (3, 1, 1))
        # The loss is the second smallest of four, and three of 16 subsets sum to at most 2.
        self.assertEqual((pair["w"], pair["p"]), (2, 2 * 3 / 16))
        self.assertEqual((pair["hopeless"], pair["enabled"], pair["enabled_change"]), (2, 2, -23))
        self.assertAlmostEqual(pair["enabled_relative_change"], -100 * 46 / 62)

    def test_a_table_reads_the_same_however_it_was_saved(self):
        expected = self.evaluate(TABLE)
        continental = TABLE.replace(",", ";").replace(".", ",")
        for table in (
            TABLE.replace("\n", "\r\n").encode("utf-8-sig"),
            TABLE.replace("\n", "\r"),
            TABLE.replace(",", "\t").encode("utf-16"),
            TABLE.replace(",", " , ").replace("2.5", '"2,5"'),
            TABLE.replace("ochiai-c", "OCHIAI^C").replace("bug", '"Bug ID"'),
            TABLE.replace("\n", ",,\n") + ",,,\n\n",
            TABLE + "Mean,,13.7,5.8\n",
            "Ranks, Ochiai, and more\nMarch\n\n" + TABLE,
            "Our ranks;;;\n;;;\n" + continental,
        ):
            with self.subTest(table):
                self.assertEqual(self.evaluate(table), expected)

    def test_formula_chooses_columns_and_another_tool_may_have_one(self):
        table = "bug,jaccard,ochiai,mine,remark\n1,2,3,4,hard\n"

        def names(*args):
            return [row["formula"] for row in self.evaluate(table, *args)["formulas"]]

        self.assertEqual(names(), ["jaccard", "ochiai", "mine"])
        self.assertEqual(names("--formula", "ochiai", "--formula", "ochiai"), ["ochiai"])
        self.assert_refused(["eval", "suspects", "t.csv", "--formula", "dstar"], "no column")

    def test_a_bad_table_gets_one_line_with_the_place(self):
        for table, *words in [
            (TABLE.replace("21", "n/a"), "t.csv:4: ", "ochiai has 'n/a'"),
            (TABLE.replace("21", "0"), "t.csv:4: ", "not a rank"),
            (TABLE.replace("21", '"1,500"'), "t.csv:4: ", "not a rank"),
            (TABLE.replace("21", "51"), "t.csv:4: ", "only 50"),
            (TABLE.replace("2.5", "2,5"), "t.csv:3: ", "5 cells"),
            (TABLE.replace(",11", ""), "t.csv:6: ", "ochiai-c has ''"),
            (TABLE + "A,9,1,1\n", "t.csv:7: ", "has a row already"),
            (TABLE.replace("ochiai-c", "Ochiai"), "columns 3 and 4"),
            (TABLE.replace("50", "many"), "t.csv:4: ", "not a number of functions"),
            ("bug,functions\na,9\n", "no cell is a rank"),
            ("bug,ochiai\n", "no bug"),
            ("1,2,3\n", "header"),
        ]:
            with self.subTest(words):
                self.assert_refused(["eval", "suspects", self.write("t.csv", table)], *words)

    def test_every_format_has_both_kinds_of_row(self):
        args = "eval", "suspects", self.write("t.csv", TABLE), "--format"
        self.assertRegex(self.text(*args, "text"), r"\nochiai-c +ochiai +3 +1 +1 .* 0\.375\n")
        self.assertIn("| `ochiai` | 13.70 | 16.70% |", self.text(*args, "markdown"))
        rows = list(csv.DictReader(self.text(*args, "csv").splitlines()))
        self.assertEqual([(r["top1"], r["wins"]) for r in rows], [("1", ""), ("2", ""), ("", "3")])


class Folder(Case):
    def bugs(self, *faults):
        self.write("bugs/s", STACKS)
        self.write("bugs/bugs.json", json.dumps([dict(file="s", faulty=f) for f in faults]))
        return "eval", "suspects", "bugs"

    def test_a_bug_has_the_rank_of_its_best_faulty_function(self):
        # Both failing tests run main and parse, which Russell-Rao therefore ties.
        args = self.bugs(["p.c:next", "a.c:main"], ["p.c:next"])
        answer = self.json(*args, "--formula", "russell-rao", "--formula", "jaccard")
        self.assertEqual(
            [(case["functions"], case["ranks"]) for case in answer["cases"]],
            [(3, {"russell-rao": 1.5, "jaccard": 2}), (3, {"russell-rao": 3, "jaccard": 3})],
        )
        self.assertEqual([pair["wins"] for pair in answer["comparisons"]], [1])

    def test_all_the_formulas_fit_80_columns(self):
        text = self.text(*self.bugs(["p.c:parse"]))
        self.assertRegex(text, r"\nauto +dstar ")
        self.assertLessEqual(max(map(len, text.splitlines())), 80)

    def test_a_bug_that_cannot_be_ranked_is_named_and_the_others_count(self):
        answer = self.json(*self.bugs(["p.c:parse"], ["p.c:absent"]), status=1)
        self.assertEqual(answer["bugs"], 1)
        self.assertIn("no test ran a faulty function", answer["errors"][0]["error"])

    def test_a_bad_list_gets_one_line(self):
        args = self.bugs()
        self.assert_refused(args, "lists no bug")
        self.write("bugs/bugs.json", '[{"file": "s"}]')
        self.assert_refused(args, "bug 1 is not like")
        self.write("bugs/bugs.json", "[\n{")
        self.assert_refused(args, "bugs.json:2: ")
        self.assert_refused(["eval", "suspects", "."], "has no bugs.json")
